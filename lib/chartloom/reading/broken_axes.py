"""A value axis with a gap in it is drawn as two plots, one just beyond the other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from chartloom.reading.doubts import GRAVE, REAL, Doubt
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.marks.traces import Trace
from chartloom.reading.reading import Reading
from chartloom.scene import Box

# In text heights.
_WIDEST_GAP = 2.5
_AT_EDGE = 0.5


def with_breaks_joined(readings: Sequence[Reading], rulers: Sequence[Ruler]) -> list[Reading]:
    joined: set[Reading] = set()
    for lower in readings:
        if lower.chart is None or lower.chart.y_axis.limits is None or not _is_cut_off(lower):
            continue
        dim, top = int(not lower.chart.horizontal), lower.chart.y_axis.limits[1]
        beyond = [
            ruler
            for ruler in rulers
            if ruler.dim == dim
            and min(tick.value for tick in ruler.ticks) > top
            and (ruler.box.mid(dim) < lower.plot.top if dim else ruler.box.mid(dim) > lower.plot.right)
            and ruler.box.distance(lower.plot) < _WIDEST_GAP * lower.em + abs(ruler.step)
        ]
        uppers = [
            other
            for other in readings
            if other is not lower
            and any(ruler.ticks[0].text in other.parts for ruler in beyond)
            and other.plot.distance(lower.plot) < _WIDEST_GAP * lower.em
        ]
        if uppers and _join(lower, uppers[0], dim):
            joined.add(uppers[0])
            lower.doubts.append(Doubt(REAL, f"the value axis is broken above {top:g}: check the values beyond the gap"))
        elif beyond:
            for part in (lower, *uppers):
                part.doubts.append(Doubt(GRAVE, f"the value axis is broken above {top:g}, and marks are cut off there"))
    return [reading for reading in readings if reading not in joined]


def _is_cut_off(reading: Reading) -> bool:
    assert reading.chart is not None
    dim = int(not reading.chart.horizontal)
    edge = reading.plot.top if dim else reading.plot.right

    def reach(trace: Trace) -> float:
        ends = [datum.end for datum in trace.data] + (trace.path[:, dim].tolist() if trace.path is not None else [])
        return max(edge - end if dim else end - edge for end in ends)

    return any(reach(trace) > -_AT_EDGE * reading.em for trace in reading.traces if trace.data)


def _join(lower: Reading, upper: Reading, dim: int) -> bool:
    """Each bar that is cut off takes the value of its other part. False, and no change, unless all of them pair up."""
    if lower.chart is None or upper.chart is None or {lower.kind, upper.kind} != {"bar"}:
        return False
    edge = lower.plot.top if dim else lower.plot.right
    tops = [
        pair
        for t, s in zip(upper.traces, upper.chart.series, strict=True)
        for pair in zip(t.data, s.points, strict=True)
    ]
    cut = [datum for trace in lower.traces for datum in trace.data if abs(datum.end - edge) < _AT_EDGE * lower.em]
    partners = {datum: pair for datum in cut for pair in tops if abs(pair[0].place - datum.place) < lower.em / 2}
    if not len(cut) == len(partners) == len(tops) or any(trace.stacked for trace in lower.traces):
        return False
    series = []
    for trace, own in zip(lower.traces, lower.chart.series, strict=True):
        points = list(own.points)
        for index, datum in enumerate(trace.data):
            if datum in partners:
                mark, point = partners[datum]
                trace.data[index] = replace(mark, x=datum.x, x_value=datum.x_value)
                points[index] = replace(point, x=points[index].x, x_value=points[index].x_value)
        series.append(replace(own, points=tuple(points)))
    lower.chart = replace(lower.chart, series=tuple(series))
    lower.plot, lower.box = Box.around([lower.plot, upper.plot]), Box.around([lower.box, upper.box])
    lower.parts |= upper.parts
    return True
