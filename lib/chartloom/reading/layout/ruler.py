"""A numeric or date axis: its labels, their places and the scale that they fit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from chartloom.chart.numbers import DecimalMark, parse_number
from chartloom.reading.layout.scales import Scale, fit_scale
from chartloom.scene import Box, Text

_LOOK_ALIKES = str.maketrans("OoОDlI|SZ", "000011152")


class Tick(NamedTuple):
    text: Text
    value: float
    position: float


@dataclass(frozen=True, eq=False)
class Ruler:
    dim: int
    ticks: tuple[Tick, ...]  # by position
    scale: Scale
    decimal: DecimalMark = "."
    strays: tuple[Text, ...] = ()  # labels among the ticks that do not fit the scale
    mirrored: bool = False  # values grow on both sides of zero, as in a population pyramid
    snapped: int = 0  # how many ticks were placed by a tick mark or grid line
    side: int = 0  # +1 where the plot lies right of or below the labels, -1 left of or above them
    notes: tuple[Text, ...] = field(default=())  # a multiplier such as 1e6

    @cached_property
    def box(self) -> Box:
        return Box.around(tick.text.box for tick in self.ticks)

    @cached_property
    def em(self) -> float:
        return median(tick.text.size for tick in self.ticks)

    @cached_property
    def step(self) -> float:
        return median(b.position - a.position for a, b in pairwise(self.ticks))

    @property
    def span(self) -> tuple[float, float]:
        return self.ticks[0].position, self.ticks[-1].position

    @property
    def texts(self) -> list[Text]:
        return [tick.text for tick in self.ticks] + list(self.strays) + list(self.notes)

    @property
    def misfit(self) -> float:
        """The root mean square distance of the ticks from the scale."""
        errors = [(self.scale.position_of(tick.value) - tick.position) ** 2 for tick in self.ticks]
        return float((sum(errors) / len(errors)) ** 0.5)

    @property
    def is_regular(self) -> bool:
        """Whether the labels are evenly spaced, but for a few that are missing, as a column of figures seldom is."""
        steps = [(b.position - a.position) / self.step for a, b in pairwise(self.ticks)]
        even = sum(abs(step - 1) < 0.12 for step in steps) >= 0.6 * len(steps) or (
            self.scale.kind == "log"
            and all(f"{tick.value:e}".startswith(("1.000", "2.000", "5.000")) for tick in self.ticks)
        )
        return len(self.ticks) > 2 and even and len(self.strays) <= max(len(self.ticks) / 3, len(self.ticks) > 3)

    @property
    def unit(self) -> str:
        numbers = [parse_number(tick.text.content, self.decimal) for tick in self.ticks]
        return next(
            (unit for unit, _ in Counter(number.unit for number in numbers if number).most_common() if unit), ""
        )

    def refitted(self, ticks: Sequence[Tick]) -> Ruler:
        """This ruler with its scale fitted to some of its ticks, and all of them moved onto it."""
        scale = fit_scale(self.scale.kind, [tick.value for tick in ticks], [tick.position for tick in ticks])
        if scale is None:
            return self
        exact = {tick.text: tick for tick in ticks}
        moved = [exact.get(tick.text) or tick._replace(position=scale.position_of(tick.value)) for tick in self.ticks]
        return replace(self, scale=scale, ticks=tuple(sorted(moved, key=lambda tick: tick.position)))


def tick_value(text: Text, decimal: DecimalMark = ".") -> float | None:
    number = parse_number(text.content, decimal)
    if text.confidence < 1 and (bare := re.fullmatch(r"([-−]?0)(\d{2,})", text.content)) and int(bare[2]):
        number = parse_number(f"{bare[1]}.{bare[2]}")  # no axis prints 035, so the point was lost
    if text.confidence < 1 and (number is None or number.unit in ("O", "o")):
        plain = re.sub(r"^[-−—–.]{2,}", "-", text.content.replace(" ", "")).rstrip("-−_.:,")
        if plain in ("O", "o") or re.fullmatch(r"[Oo][k%M]", plain) or sum(map(str.isdigit, plain)) >= len(plain) / 2:
            number = parse_number(plain.translate(_LOOK_ALIKES) or "?", decimal)
    return number.value if number else None
