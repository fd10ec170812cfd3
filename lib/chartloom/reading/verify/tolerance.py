"""How near a value must be to its mark. A table that was read by eye gets the slack of a careful reader, no more."""

from __future__ import annotations

from dataclasses import dataclass
from math import floor, log10
from typing import Self

from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.reading import Reading
from chartloom.reading.values import AGREEMENT

_OF_ITSELF, _OF_LARGEST = 0.02, 0.01
OF_AXIS = 0.02  # caps those two, which would let anything pass on an axis from 98 to 102
_HALF_STEP = 0.51


@dataclass(frozen=True)
class Tolerance:
    by_eye: bool
    is_log: bool
    largest: float
    span: float  # of the value axis; in decades where it is logarithmic

    @classmethod
    def of(cls, trace: Trace, source: Reading, by_eye: bool) -> Self:
        assert source.chart is not None
        second = {own for own, series in zip(source.traces, source.chart.series, strict=False) if series.secondary}
        axis = (trace in second and source.chart.y2_axis) or source.chart.y_axis
        values = [datum.measured for own in source.traces if (own in second) == (trace in second) for datum in own.data]
        ends = [*values, *(axis.limits or [0.0])]
        is_log = axis.scale == "log" and min(ends) > 0
        span = log10(max(ends) / min(ends)) if is_log else max(ends) - min(ends)
        return cls(by_eye, is_log, max(map(abs, values), default=0.0), span or 1.0)

    def lands(self, value: float, datum: Datum) -> bool:
        """A printed value must be copied or rounded, since there is nothing to estimate."""
        if datum.printed and self.by_eye:
            printed, step = datum.printed.value, datum.printed.step
            is_rounded = any(abs(value - printed) <= _HALF_STEP * grid for grid in _grids(value))
            return abs(value - printed) <= max(_HALF_STEP * step, is_rounded * self._eye(printed))
        return self.is_near(value, datum)

    def is_near(self, value: float, datum: Datum) -> bool:
        measuring = AGREEMENT * datum.error + (_HALF_STEP * datum.printed.step if datum.printed else 0.0)
        return abs(value - datum.measured) <= max(measuring, self.by_eye * self._eye(datum.measured))

    def _eye(self, value: float) -> float:
        if self.is_log:
            return abs(value) * (10 ** (OF_AXIS * self.span / 2) - 1)
        return min(max(_OF_ITSELF * abs(value), _OF_LARGEST * self.largest), OF_AXIS * self.span)


def _grids(value: float) -> list[float]:
    """The powers of ten that a value could have been rounded to."""
    top = floor(log10(abs(value))) if value else 0
    grids = [10.0**power for power in range(top, max(top - 8, -300), -1)]
    return [grid for grid in grids if abs(value / grid - round(value / grid)) < 1e-6]
