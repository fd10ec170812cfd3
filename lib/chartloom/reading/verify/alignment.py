"""Pairs a table's series with the traces that were measured, whichever way round the table is laid out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from chartloom.chart import Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.reading.grouping import cheapest_pairs
from chartloom.reading.marks.traces import Trace
from chartloom.reading.reading import Reading
from chartloom.reading.verify.names import name_distance
from chartloom.reading.verify.pairing import Pairing, pair
from chartloom.reading.verify.tolerance import Tolerance


@dataclass(frozen=True)
class Alignment:
    chart: Chart  # laid out as the traces are
    traces: Sequence[Trace]
    pairs: Sequence[Pairing]

    @property
    def faults(self) -> int:
        """Points that land on no mark, and marks that no point means."""
        everything = sum(len(series.points) for series in self.chart.series) + sum(len(t.data) for t in self.traces)
        return everything + sum(one.faults - len(one.series.points) - len(one.trace.data) for one in self.pairs)


def align(chart: Chart, source: Reading) -> Alignment:
    assert source.chart is not None
    by_eye, best = chart is not source.chart, None
    for view, traces in _views(chart, source.traces):
        alignment = _aligned(view, traces, source, by_eye)
        if best is None or alignment.faults < best.faults:
            best = alignment
        if not best.faults or not by_eye:
            break
    assert best is not None
    return best


def _views(chart: Chart, traces: Sequence[Trace]) -> Iterator[tuple[Chart, Sequence[Trace]]]:
    yield chart, traces
    points = [point for series in chart.series for point in series.points]
    if len(traces) == 1 < len(chart.series):  # each bar, or each cluster, was made a series for its colour
        yield replace(chart, series=(replace(chart.series[0], name="", points=tuple(points)),)), traces
    data = [datum for trace in traces for datum in trace.data]
    if len(chart.series) == 1 < len(traces) and len({datum.x for datum in data}) == len(data):
        yield chart, [replace(traces[0], name="", data=data)]
    if len({point.x for point in points}) == len(traces) and all(series.name for series in chart.series):
        yield _transposed(chart), traces


def _transposed(chart: Chart) -> Chart:
    columns: dict[str, list[Point]] = defaultdict(list)
    for series in chart.series:
        for point in series.points:
            columns[point.x].append(replace(point, x=series.name, x_value=position_of(series.name)))
    first = chart.series[0]
    turned = (Series(name, first.mark, tuple(points), stacked=first.stacked) for name, points in columns.items())
    return replace(chart, series=tuple(turned))


def _aligned(chart: Chart, traces: Sequence[Trace], source: Reading, by_eye: bool) -> Alignment:
    assert source.chart is not None
    x_axis = source.chart.x_axis

    @cache
    def tolerance(j: int) -> Tolerance:
        return Tolerance.of(traces[j], source, by_eye)

    @cache
    def paired(i: int, j: int) -> Pairing:
        return pair(chart.series[i], traces[j], x_axis, tolerance(j))

    def cost(i: int, j: int) -> float:
        series, trace = chart.series[i], traces[j]
        wrong = paired(i, j).faults / max(len(series.points), len(trace.data), 1)
        return wrong + 0.9 * name_distance(series.name, trace.name) + 1e-6 * abs(i - j)

    order = [(index, index) for index in range(len(traces))]
    if len(chart.series) != len(traces) or any(cost(i, j) for i, j in order):  # the usual order spares the search
        order = cheapest_pairs((cost(i, j), i, j) for i in range(len(chart.series)) for j in range(len(traces)))
    return Alignment(chart, traces, [paired(i, j) for i, j in sorted(order)])
