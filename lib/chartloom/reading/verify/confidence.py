"""Turns doubts into the probability that a chart is right in every value."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log, prod

from chartloom.reading.doubts import Doubt

_UNDOUBTED = 0.97
# The shift and slope of a line in log odds, as benchmarks/reliability.py fits them.
_DRAWINGS, _PICTURES = (0.0, 1.0), (0.0, 1.0)


def chance_of_right(doubts: Sequence[Doubt], conflicts: Sequence[Doubt], is_picture: bool) -> float:
    """`doubts` are about the reading of the source, and `conflicts` are where the chart differs from that reading."""
    plain = max(_UNDOUBTED * prod(1 - doubt.weight for doubt in doubts), 1e-4)
    shift, slope = _PICTURES if is_picture else _DRAWINGS
    calibrated = 1 / (1 + exp(-shift - slope * log(plain / (1 - plain))))
    return round(calibrated * prod(1 - conflict.weight for conflict in conflicts), 3)
