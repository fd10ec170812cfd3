"""Pairs the points of one series with the marks of one trace."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from chartloom.chart import Axis, Point, Series
from chartloom.reading.grouping import cheapest_pairs
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.verify.names import SAME_NAME, name_distance
from chartloom.reading.verify.plane import Plane, near_pairs, off_curve
from chartloom.reading.verify.tolerance import OF_AXIS, Tolerance

_MOST_COMPARISONS = 250_000  # of labels that are not spelt alike
_DENSE = 24  # categories, from which a line is read as a curve
_SAME_PLACE = 0.005  # of the x axis
_NEARBY = 3  # tolerances, within which a scattered point still means its mark


@dataclass
class Pairing:
    series: Series
    trace: Trace
    marks: dict[int, Datum] = field(default_factory=dict)  # by index, the mark that a point means, right or wrong
    off: list[Point] = field(default_factory=list)  # those that land on no mark
    missing: list[Datum] = field(default_factory=list)  # the marks that no point means
    by_order: bool = False  # the values fit one by one, but no label does
    as_curve: bool = False  # the points are samples of the trace, and not its own

    @property
    def faults(self) -> int:
        return len(self.off) + len(self.missing) + self.by_order


def pair(series: Series, trace: Trace, x_axis: Axis, tolerance: Tolerance) -> Pairing:
    """The kindest of the fair ways to compare them."""
    ways = [_by_label(series, trace, tolerance)]
    if ways[0].faults and tolerance.by_eye and series.points and trace.data:
        is_placed = all(one.x_value is not None for group in (series.points, trace.data) for one in group)
        is_measured = not any(datum.printed for datum in trace.data)
        is_continuous = x_axis.scale != "category" or len(trace.data) >= _DENSE
        if is_placed and x_axis.scale != "category":
            ways.append(_by_position(series, trace, Plane(trace, x_axis, tolerance), tolerance))
        if is_placed and is_measured and is_continuous and trace.mark in ("line", "area") and len(series.points) > 1:
            ways.append(_as_curve(series, trace, Plane(trace, x_axis, tolerance)))
        has_no_places = x_axis.scale == "category" or not is_placed
        if has_no_places and not ways[0].marks and len(series.points) == len(trace.data):
            ways.append(replace(_judged(series, trace, dict(enumerate(trace.data)), tolerance), by_order=True))
    return min(ways, key=lambda way: way.faults)


def _by_label(series: Series, trace: Trace, tolerance: Tolerance) -> Pairing:
    free: dict[str, list[Datum]] = defaultdict(list)
    for datum in trace.data:
        free[datum.x or ""].append(datum)
    marks: dict[int, Datum] = {}
    for needs_landing in (True, False):  # a label may occur twice
        for index, point in enumerate(series.points):
            for datum in free.get(point.x, ()) if index not in marks else ():
                if not needs_landing or tolerance.is_near(point.y, datum):
                    marks[index] = datum
                    free[point.x].remove(datum)
                    break
    points = [index for index in range(len(series.points)) if index not in marks]
    data = [datum for group in free.values() for datum in group]
    if len(points) * len(data) <= _MOST_COMPARISONS:
        costs = ((name_distance(series.points[i].x, d.x or ""), i, j) for i in points for j, d in enumerate(data))
        marks |= {i: data[j] for i, j in cheapest_pairs(cost for cost in costs if cost[0] <= SAME_NAME)}
    return _judged(series, trace, marks, tolerance)


def _judged(series: Series, trace: Trace, marks: dict[int, Datum], tolerance: Tolerance) -> Pairing:
    factor = _pie_factor(series, trace, tolerance.by_eye)

    def lands(point: Point, datum: Datum | None) -> bool:
        if datum is None:
            return False
        return tolerance.lands(point.y, datum) or (factor != 1 and tolerance.is_near(point.y * factor, datum))

    off = [point for index, point in enumerate(series.points) if not lands(point, marks.get(index))]
    return Pairing(series, trace, marks, off, _unmeant(trace, marks))


def _unmeant(trace: Trace, marks: dict[int, Datum]) -> list[Datum]:
    meant = set(marks.values())
    return [datum for datum in trace.data if datum not in meant]


def _pie_factor(series: Series, trace: Trace, by_eye: bool) -> float:
    """A pie may be given as its values or as their shares, but not as other values where it prints its own."""
    total = sum(point.y for point in series.points)
    if trace.mark != "pie" or not total:
        return 1.0
    factor = sum(datum.measured for datum in trace.data) / total
    prints_values = any(datum.printed and datum.printed.unit != "%" for datum in trace.data)
    gives_shares = any(abs(total / whole - 1) < 0.03 for whole in (1, 100))
    is_fair = abs(factor - 1) > 0.05 and (gives_shares or not prints_values)
    return factor if is_fair or not by_eye else 1.0


def _by_position(series: Series, trace: Trace, plane: Plane, tolerance: Tolerance) -> Pairing:
    points = plane.place([(point.x_value, point.y) for point in series.points])
    data = plane.place([(datum.x_value, datum.measured) for datum in trace.data])
    if trace.mark not in ("scatter", "bubble"):
        pairs = near_pairs(points * (1, 0), data * (1, 0), _SAME_PLACE)
        return _judged(series, trace, {i: trace.data[j] for i, j in pairs}, tolerance)
    marks = {i: trace.data[j] for i, j in near_pairs(points, data, OF_AXIS)}
    off = [index for index in range(len(points)) if index not in marks]
    if off and (left := _unmeant(trace, marks)):
        places = plane.place([(datum.x_value, datum.measured) for datum in left])
        marks |= {off[i]: left[j] for i, j in near_pairs(points[off], places, _NEARBY * OF_AXIS)}
    return Pairing(series, trace, marks, [series.points[index] for index in off], _unmeant(trace, marks))


def _as_curve(series: Series, trace: Trace, plane: Plane) -> Pairing:
    """Each line must lie on the other, so a sample that skips a peak or an end is caught."""
    points = plane.place([(point.x_value, point.y) for point in series.points])
    data = plane.place([(datum.x_value, datum.measured) for datum in trace.data])
    off = [point for point, is_off in zip(series.points, off_curve(points, data), strict=True) if is_off]
    missing = [datum for datum, is_off in zip(trace.data, off_curve(data, points), strict=True) if is_off]
    return Pairing(series, trace, {}, off, missing, as_curve=True)
