"""An axis' range and ticks, settled once so that all three languages draw the same ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt

from chartloom.chart import Axis
from chartloom.chart.dates import date_at
from chartloom.code.axis_names import axis_name
from chartloom.code.drawing.rulers import ruler_for
from chartloom.code.scripts.spelling import decimals_of, number, shown

_PLAIN = (1e-4, 1e15)  # ticks between these are written out in full
_LETTER = 0.62  # the width of one, in ems


@dataclass(frozen=True)
class Scale:
    kind: str  # category, linear, log or date
    title: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    step: float = 0  # where the ticks are its multiples, and the library can write their labels
    grouped: bool = False  # thousands are set apart
    every: int = 1  # of categories, how many share one label
    slanted: bool = False

    @property
    def decimals(self) -> int:
        return decimals_of([self.step])

    @property
    def floor(self) -> float:
        """Where bars and areas start."""
        return self.low if self.kind == "log" else 0

    def literal(self, value: float) -> str:
        return date_at(value).isoformat() if self.kind == "date" else number(value)


def number_scale(axis: Axis, values: Sequence[float], margin: float = 0.0, *, are_values: bool = True) -> Scale:
    """The axis' own limits stand if they hold the values. `margin` is room beyond them, as a share of their range."""
    if axis.scale == "category" or (axis.scale == "log" and min(values) <= 0):
        axis = replace(axis, scale="linear")
    low, high = min(values), max(values)
    if axis.limits and not min(axis.limits) <= low <= high <= max(axis.limits):
        axis = replace(axis, limits=None)
    room = (high - low) * margin if axis.scale != "log" else 0
    reach = [max(low - room, 0) if low >= 0 else low - room, min(high + room, 0) if high <= 0 else high + room]
    if not are_values and not axis.limits and axis.scale == "linear" and low < high:
        axis = replace(axis, limits=(low - room, high + room))  # positions need not end at a tick
    ruler = ruler_for(axis, reach)
    ticks = ruler.ticks or tuple((end, number(end)) for end in (ruler.low, ruler.high))
    scale = Scale(axis.scale, shown(axis_name(axis)), _tidy(ruler.low, ruler.high), _tidy(ruler.high, ruler.low), ticks)
    if axis.scale == "date":
        return replace(scale, low=ruler.low, high=ruler.high)
    step = float(number(ticks[1][0] - ticks[0][0])) if len(ticks) > 1 and not ruler.log else 0
    if not are_values and 0 < step < 1 <= high - low and all(value == int(value) for value in values):
        step = 1  # years have no halves
    largest = max(abs(ruler.low), abs(ruler.high))
    if step >= _PLAIN[0] and largest < _PLAIN[1]:
        return replace(scale, step=step, grouped=largest >= (1000 if are_values else 10_000))
    return replace(scale, ticks=tuple((float(number(at)), f"{at:,.12g}") for at, _ in ticks))


def category_scale(axis: Axis, labels: Sequence[str], ems: float, *, down: bool, inset: float) -> Scale:
    """`ems` is the axis' length. `inset` is the room before the first category and after the last, in categories."""
    each = ems / len(labels)
    widest = _LETTER * max(len(label.rstrip()) for label in labels) + 0.6
    slanted = not down and widest > each
    every = ceil((1.1 if down else 1.1 * sqrt(2) if slanted else widest) / each)
    ticks = tuple(enumerate(labels))[::every]
    title = shown(axis_name(axis))
    return Scale("category", title, -inset, len(labels) - 1 + inset, ticks, every=every, slanted=slanted)


def with_zeros_level(left: Scale, right: Scale) -> tuple[Scale, Scale]:
    """Marks that rise from zero on the second axis must share the first axis' baseline."""
    if "log" in (left.kind, right.kind) or left.low * right.high == right.low * left.high:
        return left, right
    signed = min(left.low, right.low) < 0

    def level(scale: Scale) -> Scale:
        far = max(abs(scale.low), abs(scale.high))
        return replace(number_scale(Axis(), [-far if signed else 0, far]), title=scale.title)

    return level(left), level(right)


def _tidy(end: float, other: float) -> float:
    """A measured limit has digits that mean nothing. It is rounded outwards, to a thousandth of the range."""
    for digits in range(1, 13):
        rounded = float(f"{end:.{digits}g}")
        outwards = (rounded - end) * (1 if end > other else -1)
        if -1e-12 * abs(end) <= outwards <= abs(end - other) / 1000 and rounded * end >= 0:
            return rounded
    return end
