"""Turns measured traces into a Chart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.numbers import round_to
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.scales import Scale
from chartloom.reading.marks.traces import Trace
from chartloom.reading.precision import tidy


def assemble(
    traces: Sequence[Trace],
    dim: int,
    x_ruler: Ruler | None,
    rulers: Sequence[Ruler],
    implied: Scale | None,
    titles: dict[Ruler, str],
    x_title: str,
) -> Chart:
    """`dim` is the direction of the values, and `implied` their scale where there is no ruler."""
    bars = [trace for trace in traces if trace.mark in ("bar", "histogram")]
    stacked = len(bars) > 1 and any(datum.start is not None for trace in bars for datum in trace.data)
    second = next((ruler for ruler in rulers[1:] if any(trace.ruler is ruler for trace in traces)), None)
    series = []
    for trace in traces:
        trace.stacked |= stacked and trace in bars
        if trace.mark != "line":
            trace.data.sort(key=lambda datum: datum.place if x_ruler is None else datum.x_value or 0)
        ruler = trace.ruler or next(iter(rulers), None)
        points = _points(trace, ruler.scale if ruler else implied, dim)
        secondary = second is not None and trace.ruler is second
        series.append(Series(trace.name, trace.mark, points, trace.look.paint.color, secondary, trace.stacked))
    units = Counter(
        datum.printed.unit for trace in traces for datum in trace.data if datum.printed and datum.printed.unit
    )
    y_axis = _axis(rulers[0], titles.get(rulers[0], "")) if rulers else Axis()
    return Chart(
        tuple(series),
        x_axis=_axis(x_ruler, x_title) if x_ruler else Axis("category", x_title),
        y_axis=replace(y_axis, unit=y_axis.unit or max(units, key=units.__getitem__, default="")),
        y2_axis=_axis(second, titles.get(second, "")) if second else None,
        horizontal=dim == 0,
    )


def _axis(ruler: Ruler, title: str) -> Axis:
    low, high = sorted((ruler.ticks[0].value, ruler.ticks[-1].value))
    return Axis(ruler.scale.kind, title, ruler.unit, (low, high))


def _points(trace: Trace, scale: Scale | None, dim: int) -> tuple[Point, ...]:
    measured = tidy([datum.measured for datum in trace.data], [datum.error for datum in trace.data])
    points = []
    for datum, value in zip(trace.data, measured, strict=True):
        low = high = None
        if datum.spread and scale:
            offset = datum.measured - scale.value_at(datum.end)
            low, high = sorted(round_to(scale.value_at(end) + offset, datum.error) for end in datum.spread)
        at = (datum.place, datum.end) if dim else (datum.end, datum.place)
        y = datum.printed.value if datum.printed else value
        points.append(Point(datum.x or "", y, datum.x_value, low, high, datum.printed is not None, at))
    return tuple(points)
