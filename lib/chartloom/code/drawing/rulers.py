"""An axis' range and round ticks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor, log10

from chartloom.chart import Axis
from chartloom.chart.dates import date_at, fractional_year
from chartloom.chart.numbers import format_number

_TICKS = 7  # at most this many steps
_HUGE = 1e300  # beyond it, a range's length would overflow


@dataclass(frozen=True)
class Ruler:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    log: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1. What lies beyond an end is cut off there."""
        value = min(max(value, self.low), self.high)
        if self.log:
            return (log10(value) - log10(self.low)) / (log10(self.high) - log10(self.low))
        return (value - self.low) / (self.high - self.low)


def category_ruler(labels: Sequence[str]) -> Ruler:
    return Ruler(-0.5, len(labels) - 0.5, tuple(enumerate(labels)))


def ruler_for(axis: Axis, values: Sequence[float]) -> Ruler:
    log = axis.scale == "log" and max(values) > 0
    usable = [value for value in values if value > 0] if log else values
    limits = sorted(axis.limits or (0, 0))
    fixed = limits[0] < limits[1] and (limits[0] > 0 or not log)
    low, high = (min(max(end, -_HUGE), _HUGE) for end in (limits if fixed else (min(usable), max(usable))))
    if log:
        low = max(low, 1 / _HUGE)
        high = max(high, low * 1.001) if fixed else max(high, low)
        first = floor(log10(low))
        last = max(ceil(log10(high)), first + 1)
        low, high = (low, high) if fixed else (10.0**first, 10.0**last)
        powers = (10.0**power for power in range(first, last + 1, ceil((last - first) / _TICKS)))
        return Ruler(low, high, tuple((tick, format_number(tick)) for tick in powers if low <= tick <= high), True)
    if high - low <= max(abs(high) * 1e-12, 1 / _HUGE):
        margin = abs(high) / 1e5 + 0.001 if axis.scale == "date" else max(abs(high) / 10, 1)
        low, high = low - margin, high + margin
    if axis.scale == "date":
        return Ruler(low, high, tuple(tick for tick in _date_ticks(low, high) if low <= tick[0] <= high))
    step = _round_step((high - low) / _TICKS)
    if not fixed:
        low, high = floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step
    counts = range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)
    return Ruler(low, high, tuple((count * step, format_number(count * step)) for count in counts))


def _round_step(least: float) -> float:
    power = 10.0 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= least)


def _date_ticks(low: float, high: float) -> list[tuple[float, str]]:
    first, last = date_at(low), date_at(high)
    if high - low > 4:
        step = ceil(_round_step((high - low) / _TICKS))
        return [(year, str(year)) for year in range(first.year // step * step, last.year + 1, step)]
    if (last - first).days > 90:
        step = next(months for months in (1, 2, 3, 6, 12) if (high - low) * 12 / months <= _TICKS)
        starts = (date(year, month, 1) for year in range(first.year, last.year + 1) for month in range(1, 13, step))
        return [(fractional_year(day), day.isoformat()[:7]) for day in starts]
    numbers = range(first.toordinal(), last.toordinal() + 1, (last - first).days // _TICKS + 1)
    return [(fractional_year(day), day.isoformat()) for day in map(date.fromordinal, numbers)]
