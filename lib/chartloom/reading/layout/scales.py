"""The map between positions on the page and values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import log10
from typing import Literal

ScaleKind = Literal["linear", "log", "date"]


@dataclass(frozen=True)
class Scale:
    """position = origin + slope × value, with the value's logarithm on a log scale and fractional years for dates."""

    kind: ScaleKind
    origin: float
    slope: float

    def value_at(self, position: float) -> float:
        warped = (position - self.origin) / self.slope
        return 10 ** min(warped, 300) if self.kind == "log" else warped

    def position_of(self, value: float) -> float:
        return self.origin + self.slope * (log10(max(value, 1e-300)) if self.kind == "log" else value)

    def worth(self, position: float, distance: float) -> float:
        """What a small `distance` at `position` amounts to in values."""
        return abs(self.value_at(position + distance / 2) - self.value_at(position - distance / 2))


def fit_scale(kind: ScaleKind, values: Sequence[float], positions: Sequence[float]) -> Scale | None:
    """The least-squares scale, or None where the ticks define none."""
    if kind == "log" and min(values) <= 0:
        return None
    warped = [log10(value) for value in values] if kind == "log" else values
    if len(warped) == 2:  # the search for axes tries thousands of pairs
        rise = warped[1] - warped[0]
        slope = (positions[1] - positions[0]) / rise if 0 < rise * rise < float("inf") else 0
        return Scale(kind, positions[0] - slope * warped[0], slope) if slope else None
    mean, middle = sum(warped) / len(warped), sum(positions) / len(positions)
    spread = sum((value - mean) * (value - mean) for value in warped)
    if not 0 < spread < float("inf") or max(warped) == min(warped):
        return None
    slope = sum((value - mean) * (place - middle) for value, place in zip(warped, positions, strict=True)) / spread
    return Scale(kind, middle - slope * mean, slope) if slope else None
