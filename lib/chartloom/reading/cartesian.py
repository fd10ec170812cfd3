"""Reads a plot that has axes, or printed values in their place."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import median

from rapidfuzz import fuzz

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.reading import checks
from chartloom.reading.doubts import REAL, SLIGHT, Doubt, quoted
from chartloom.reading.hidden import add_unseen_bars, widen_hidden_edges
from chartloom.reading.layout.categories import find_labels
from chartloom.reading.layout.legends import Legend, LegendEntry, is_unmistakable
from chartloom.reading.layout.plots import Plot
from chartloom.reading.layout.rulers import Ruler
from chartloom.reading.layout.scales import Scale
from chartloom.reading.layout.titles import axis_title, wording
from chartloom.reading.marks.inventory import Marks, find_marks
from chartloom.reading.marks.traces import Trace
from chartloom.reading.naming import key_distance, name_from_labels, name_from_legend, regroup_unnamed
from chartloom.reading.placing import Placement, place_marks
from chartloom.reading.precision import position_error, tidy
from chartloom.reading.reading import Reading
from chartloom.reading.second_axis import assign_rulers
from chartloom.reading.values import adopt_printed, implied_scale, measure, measure_lengths, nearby_numbers
from chartloom.chart.numbers import round_to
from chartloom.scene import Box, Scene, Shape, Text


def read_plot(scene: Scene, plot: Plot, legends: Sequence[Legend], own: Sequence[Legend], taken: Collection[Text | Shape]) -> Reading | None:
    """`legends` are those that may name its series, nearest first, and `own` those that belong to no other plot."""
    pixel, em = scene.pixel, plot.em
    marks = find_marks(scene, plot, taken)
    if not marks.traces:
        return checks.unreadable(plot, marks, pixel, "no bars, lines or markers could be told apart")
    dim = marks.value_dim
    rulers = plot.along(dim)
    around = plot.reach.grown(30 * em)
    spoken = {text for ruler in rulers for text in ruler.texts if text not in ruler.strays}
    texts = [text for text in scene.texts if around.holds(*text.box.center) and text not in taken and text not in spoken]
    inner = [text for text in texts if text not in plot.texts]

    legend, traces, unmatched = _match_legend(marks.traces, legends, own, pixel)
    scale: Scale | None = None
    data = [datum for trace in traces for datum in trace.data]
    if not rulers:
        baseline = marks.bars.baseline if marks.bars else None
        candidates = nearby_numbers(data, inner, dim, ".")
        scale = implied_scale(candidates, baseline, dim, max(2 * pixel, 0.1 * em))
        if scale is None:
            return checks.unreadable(plot, marks, pixel, "it has no value axis, and no printed values that fit its marks")
    # Values printed outside their bars would pass for category labels.
    _measure(traces, marks, rulers, scale, em, pixel)
    adopt_printed(nearby_numbers([d for t in traces if t.mark == "bar" for d in t.data], inner, dim, rulers[0].decimal if rulers else "."))
    printed = {datum.label for datum in data}
    placement = place_marks(traces, plot, 1 - dim, [text for text in texts if text not in printed], pixel)
    labels = [part for label in placement.labels for part in label.parts]
    inner = [text for text in inner if text not in labels]
    traces = [trace for trace in regroup_unnamed([trace for trace in traces if trace.data])]
    if not traces:
        return checks.unreadable(plot, marks, pixel, "its marks do not line up with any labels")

    titles = {ruler: axis_title(inner, plot.box, ruler.box, dim, em) for ruler in rulers if ruler not in plot.borrowed}
    x_title = axis_title(inner, plot.box, Box.around(text.box for text in labels), 1 - dim, em) if labels else []
    inner = [text for text in inner if text not in x_title and all(text not in title for title in titles.values())]
    names = [] if legend else name_from_labels(traces, [text for text in inner if text not in printed], plot.box, em, dim)
    doubts = assign_rulers(traces, rulers, titles, inner, dim, em, pixel)
    _measure(traces, marks, rulers, scale, em, pixel)
    data = [datum for trace in traces for datum in trace.data]
    for datum in data:
        datum.printed = datum.label = None
    figures = [text for text in inner if text not in names]
    unseen = []
    if pixel and marks.bars and not placement.ruler:
        if legend and all(trace.mark == "bar" and trace.name for trace in traces):
            order = [entry.name for entry in legend.entries]
            traces += [Trace("bar", entry.look, [], entry.name) for entry in unmatched if entry.patch]
            traces.sort(key=lambda trace: order.index(trace.name) if trace.name in order else len(order))
        unseen = add_unseen_bars(traces, marks.bars, placement.labels, rulers[0].scale if rulers else scale, pixel)
        widen_hidden_edges(traces, figures, dim, pixel)
    conflicts = adopt_printed(nearby_numbers([*data, *unseen], figures, dim, rulers[0].decimal if rulers else "."))
    for trace in traces:  # a bar too small to see counts only where its value is printed
        trace.data = [datum for datum in trace.data if datum.printed or datum not in unseen]
    traces = [trace for trace in traces if trace.data]
    unmatched = [entry for entry in unmatched if entry.name not in {trace.name for trace in traces}]
    data = [datum for trace in traces for datum in trace.data]
    conflicts = [conflict for conflict in conflicts if conflict.datum not in unseen]
    if empty := [label.text for label in placement.labels if placement.scale == "category" and label.text not in {datum.x for datum in data}]:
        doubts.append(Doubt(REAL if pixel else SLIGHT, f"no mark was found for {quoted(empty)}"))

    chart = _chart(traces, marks, placement, rulers, scale, {r: wording(title) for r, title in titles.items()}, wording(x_title))
    words = [*plot.texts, *labels, *names, *x_title, *(text for title in titles.values() for text in title)]
    words += [datum.label for datum in data if datum.label]
    box = Box.around([plot.box, *(text.box for text in words), *(shape.box for shape in marks.shapes[:5000])])
    if legend in own and legend is not None:
        box = Box.around([box, legend.box])
    doubts += placement.doubts + checks.all_doubts(plot, marks, traces, rulers, placement.ruler, unmatched, conflicts, bool(legend), pixel)
    if legend is None and checks.has_unread_legend(scene, plot, marks, taken):
        doubts.append(Doubt(REAL, "there seems to be a legend that could not be read"))
    return Reading(chart.kind, plot.box, box, em, pixel, chart, traces, doubts, {*words, *marks.shapes, *marks.guides})


def _match_legend(traces: list[Trace], legends: Sequence[Legend], own: Sequence[Legend], pixel: float) -> tuple[Legend | None, list[Trace], list[LegendEntry]]:
    """A plot's own legends act as one. A panel without any may share its neighbour's."""
    options = [list(own)] + [[legend] for legend in legends if legend not in own]
    for option in options:
        entries = [entry for legend in option for entry in legend.entries]
        named, unmatched = name_from_legend(traces, entries, pixel)
        if len(unmatched) < len(entries) and (option[0] in own or all(trace.name for trace in named)):
            matched = [legend for legend in option if any(entry not in unmatched for entry in legend.entries)]
            missing = [entry for legend in matched for entry in legend.entries if entry in unmatched]
            return matched[0], named, missing if option[0] in own else []
    return None, traces, [entry for legend in own for entry in legend.entries if is_unmistakable(legend)]


def _measure(traces: Sequence[Trace], marks: Marks, rulers: Sequence[Ruler], implied: Scale | None, em: float, pixel: float) -> None:
    for trace in traces:
        ruler = trace.ruler or next(iter(rulers), None)
        error = position_error(ruler, em, pixel)
        baseline = marks.bars.baseline if marks.bars and trace.mark in ("bar", "histogram") else None
        if ruler is not None:
            at_zero = baseline is not None and ruler.scale.kind == "linear" and abs(baseline - ruler.scale.origin) < 0.8 * em
            surer = at_zero and not (pixel and ruler.snapped)
            measure(trace, ruler.scale, error, baseline if surer else None, ruler.mirrored)
        elif implied is not None and baseline is not None:
            measure_lengths(trace, implied, max(error, 0.04 * em), baseline)
        elif implied is not None:
            measure(trace, implied, max(error, 0.04 * em), None)


def _chart(traces: Sequence[Trace], marks: Marks, placement: Placement, rulers: Sequence[Ruler], implied: Scale | None, titles: dict[Ruler, str], x_title: str) -> Chart:
    dim = marks.value_dim
    stacked = any(datum.start is not None for trace in traces if trace.mark in ("bar", "histogram") for datum in trace.data)
    second = next((ruler for ruler in rulers[1:] if any(trace.ruler is ruler for trace in traces)), None)
    series = []
    for trace in traces:
        trace.stacked |= stacked and trace.mark in ("bar", "histogram")
        if trace.mark != "line":
            trace.data.sort(key=lambda datum: datum.place if placement.ruler is None else datum.x_value or 0)
        ruler = trace.ruler or next(iter(rulers), None)
        points = _points(trace, ruler.scale if ruler else implied, dim)
        series.append(Series(trace.name, trace.mark, points, trace.look.paint.color, second is not None and trace.ruler is second, trace.stacked))
    units = Counter(datum.printed.unit for trace in traces for datum in trace.data if datum.printed and datum.printed.unit)

    def axis(ruler: Ruler, title: str) -> Axis:
        low, high = sorted((ruler.ticks[0].value, ruler.ticks[-1].value))
        return Axis(ruler.scale.kind, title, ruler.unit, (low, high))

    y_axis = axis(rulers[0], titles.get(rulers[0], "")) if rulers else Axis()
    return Chart(
        tuple(series),
        x_axis=axis(placement.ruler, x_title) if placement.ruler else Axis("category", x_title),
        y_axis=replace(y_axis, unit=y_axis.unit or next(iter(units), "")),
        y2_axis=axis(second, titles.get(second, "")) if second else None,
        horizontal=dim == 0,
    )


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
