"""Looks for signs that a plot was misread."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from chartloom.chart.numbers import format_number, round_to
from chartloom.reading.doubts import GRAVE, REAL, SLIGHT, Doubt, quoted
from chartloom.reading.geometry import length
from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.keys import LegendEntry
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.ruler import Ruler, tick_value
from chartloom.reading.looks import MATCH, SAME, Look
from chartloom.reading.marks.inventory import Marks
from chartloom.reading.marks.markers import THICKEST_LINE, Spotted
from chartloom.reading.marks.traces import Trace
from chartloom.reading.reading import Reading
from chartloom.reading.values import Printed
from chartloom.scene import Box, Line, Scene, Shape, Text

_SURE_TEXT = 0.95
_MOST_ENTANGLED = 0.25  # of the points
_RUNS_ON = 0.2  # of an axis: more than any margin
_COARSEST = 0.01  # of the largest value: the error beyond which measuring is not good enough


def unreadable(plot: Plot, marks: Marks, pixel: float, reason: str) -> Reading | None:
    """A chart that cannot be read, where its axes leave no doubt that it is one."""
    own = [ruler for ruler in plot.rulers if ruler not in plot.borrowed]
    ticked = any(ruler.snapped >= 3 and plot.ruled for ruler in own)
    crossed = len({ruler.dim for ruler in own if len(ruler.ticks) >= 3}) == 2 and plot.ruled
    inked = sum(max(shape.box.width, shape.box.height) for shape in marks.shapes) > 0.3 * plot.box.width
    if not inked or not (ticked or crossed):
        return None
    kind = marks.traces[0].mark if marks.traces else ""
    box = Box.around([plot.box, *(text.box for text in plot.texts)])
    return Reading(kind, plot.box, box, plot.em, pixel, doubts=[Doubt(1.0, reason)], parts={*plot.texts, *marks.shapes})


def has_unread_legend(scene: Scene, plot: Plot, marks: Marks, taken: Collection[Text | Shape]) -> bool:
    """Whether swatches in the colours of several series lie about unclaimed."""
    zone, own = plot.box.grown(12 * plot.em), {*marks.shapes, *marks.guides}
    swatches = [
        Look(s.paint)
        for s in scene.shapes
        if s not in own
        and s not in taken
        and s.paint.fill
        and zone.contains(s.box)
        and 0.4 * plot.em < s.box.height < 1.6 * plot.em
    ]
    return (
        sum(any(look.distance(trace.look) < SAME for look in swatches) for trace in marks.traces[:20] if not trace.name)
        > 1
    )


def all_doubts(
    plot: Plot,
    marks: Marks,
    traces: Sequence[Trace],
    rulers: Sequence[Ruler],
    unmatched: Sequence[LegendEntry],
    conflicts: Sequence[Printed],
    has_legend: bool,
    pixel: float,
) -> list[Doubt]:
    return [
        *(doubt for ruler in rulers for doubt in _axis_doubts(ruler, traces, pixel)),
        *_legend_doubts(traces, unmatched, marks.guides, has_legend),
        *_label_doubts(conflicts, traces),
        *_mark_doubts(traces, marks, plot, pixel),
        *(_sunken_doubts(traces, plot, marks.value_dim, pixel) if pixel else ()),
        *_leftover_doubts(marks.unexplained, plot),
    ]


def _is_slip(text: Text, expected: float) -> bool:
    """Whether OCR may have made `text` of the right number, by losing or adding a sign, a point or its end digits."""
    read, wanted = re.sub(r"\D", "", text.content), f"{abs(expected):.6e}".replace(".", "")
    if text.confidence == 1 or text.confidence < _SURE_TEXT:
        return text.confidence < 1
    shifts = [(read[skip:], wanted) for skip in (0, 1, 2)] + [(read, wanted[skip:]) for skip in (1, 2)]
    return (
        any(
            len(a) > 1 and abs(int(a[:2]) - int(b[:2])) <= 1 and (len(a) > 2 or (a is read and b is wanted))
            for a, b in shifts
        )
        or len(read) < 2
    )


def _axis_doubts(ruler: Ruler, traces: Sequence[Trace], pixel: float) -> Iterator[Doubt]:
    name = "vertical" if ruler.dim else "horizontal"
    data = [datum for trace in traces for datum in trace.data]
    confirmed = sum(datum.printed is not None for datum in data) >= max(2, len(data) / 2)
    off = [
        text.content
        for text in ruler.strays
        if (value := tick_value(text, ruler.decimal)) is not None
        and abs(ruler.scale.position_of(value) - text.box.mid(ruler.dim)) > ruler.em + text.box.size(ruler.dim) / 2
    ]
    if off and not confirmed:
        slips = all(
            _is_slip(text, ruler.scale.value_at(text.box.mid(ruler.dim)))
            for text in ruler.strays
            if text.content in off
        )
        outvoted = slips and len(ruler.ticks) >= 3 * len(off)
        yield Doubt(
            SLIGHT if outvoted else GRAVE,
            f"{quoted(off)} on the {name} axis does not fit its scale: the axis may be broken",
        )
    if len(ruler.ticks) < 3 and not confirmed:
        yield Doubt(REAL if pixel else SLIGHT, f"the {name} axis has only two labels, so its scale is unchecked")
    if ruler.mirrored and pixel and not confirmed:
        yield Doubt(REAL, f"the {name} axis counts up on both sides of zero: check the signs")


def _legend_doubts(
    traces: Sequence[Trace], unmatched: Sequence[LegendEntry], guides: Sequence[Shape], has_legend: bool
) -> Iterator[Doubt]:
    looks = {Look(shape.paint, stroked=isinstance(shape, Line)) for shape in guides}
    absent = [entry.name for entry in unmatched if all(look.distance(entry.look) > MATCH / 4 for look in looks)]
    if absent:
        yield Doubt(GRAVE, f"no series was found for the legend entry {quoted(absent)}")
    unnamed = [trace for trace in traces if not trace.name]
    # The points of a cloud are right whatever their colours mean.
    is_cloud = not has_legend and all(trace.mark == "scatter" and trace.data[0].x_value is not None for trace in traces)
    if unnamed and len(traces) > 1:
        yield Doubt(
            SLIGHT if is_cloud else REAL,
            f"{len(unnamed)} of {len(traces)} series {'are not in the legend' if has_legend else 'have no name'}",
        )
    names = [trace.name for trace in traces if trace.name]
    if len(set(names)) < len(names):
        yield Doubt(REAL, "two series have the same name")
    twins = [
        a.name
        for i, a in enumerate(traces)
        for b in traces[:i]
        if a.mark == b.mark and a.name and a.look.distance(b.look) < 3
    ]
    if twins and has_legend:
        yield Doubt(REAL, f"{quoted(twins)} looks like another series, so they may be swapped")


def _label_doubts(conflicts: Sequence[Printed], traces: Sequence[Trace]) -> Iterator[Doubt]:
    totals: Counter[str | None] = Counter()
    for trace in traces:
        for datum in trace.data if trace.stacked else ():
            totals[datum.x] += datum.value  # type: ignore[assignment]
    wrong = [
        p for p in conflicts if abs(totals[p.datum.x] - p.number.value) > 0.02 * abs(p.number.value) + p.number.step
    ]
    if wrong:
        first = wrong[0]
        measured = format_number(round_to(first.datum.measured, first.datum.error))
        more = f", and {len(wrong) - 1} more differ" if len(wrong) > 1 else ""
        agreeing = sum(datum.printed is not None for trace in traces for datum in trace.data)
        # A misread label among many that agree leaves the measured value standing.
        slip = all(_is_slip(p.text, p.datum.measured) for p in wrong) and agreeing >= 3 * len(wrong)
        yield Doubt(
            SLIGHT if slip else REAL,
            f"the label {quoted([first.text.content])} is on a mark that measures {measured}{more}",
        )


def _mark_doubts(traces: Sequence[Trace], marks: Marks, plot: Plot, pixel: float) -> Iterator[Doubt]:
    data = [datum for trace in traces for datum in trace.data]
    if marks.bars and any(bar.floating for bar in marks.bars.bars):
        yield Doubt(REAL, "some bars rest on nothing: their lengths are given")
    largest = max(abs(datum.value) for datum in data)
    if any(not datum.printed and datum.error > max(_COARSEST * largest, 0.02 * abs(datum.value)) for datum in data):
        yield Doubt(REAL, "the chart is too small to measure within 1% of its largest value")
    if any(trace.undersampled for trace in traces):
        yield Doubt(REAL, "a line bends between its labels or markers, so it may have other points than were read")
    layers = [trace for trace in traces if trace.mark == "area" and trace.stacked and trace.traced]
    if layers and all(
        trace.edge and 765 - sum(trace.look.paint.color) < 0.62 * (765 - sum(trace.edge.paint.color))
        for trace in layers
    ):
        yield Doubt(REAL, "the areas are see-through, so they may overlap: they were read as stacked")
    dots = [datum.box for trace in traces if trace.mark == "scatter" for datum in trace.data]
    if pixel and dots and not any(isinstance(shape, Spotted) for shape in marks.shapes):
        yield from _marker_doubts(dots, len(marks.unexplained), pixel)
    if pixel and any(trace.mark == "line" and trace.look.paint.width > THICKEST_LINE * plot.em for trace in traces):
        yield Doubt(REAL, "a line is so thick that it may be a chain of markers, with others hidden under them")
    if pixel and (close := _entangled(traces, pixel)):
        weight = REAL if len(close) > _MOST_ENTANGLED * len(data) else SLIGHT
        yield Doubt(
            weight, f"markers of different lines overlap at {quoted(sorted(set(close)))}, so they may be misplaced"
        )
    if hidden := [datum.x or "" for datum in data if datum.guessed and not datum.printed]:
        yield Doubt(REAL, f"a line is hidden at {quoted(hidden)}, so its value there is interpolated")
    if pixel:
        counts = [
            len(trace.data)
            for trace in traces
            if trace.mark in ("bar", "histogram")
            or trace.gridded
            or (trace.mark == "scatter" and not plot.along(1 - marks.value_dim))
            or (trace.mark == "line" and len(trace.data) < 30)
        ]
        if counts and min(counts) < max(counts) and sum(counts) != len({datum.x for datum in data}):
            yield Doubt(REAL, "some series have fewer marks than others: small or hidden ones may be missing")


def _entangled(traces: Sequence[Trace], pixel: float) -> list[str]:
    """The x of each unlabelled point of a marked line that is partly under another line's."""
    points = [datum for trace in traces if trace.mark == "line" and trace.dotted for datum in trace.data]
    ends: dict[str | None, list[float]] = defaultdict(list)
    for datum in points:
        ends[datum.x].append(datum.end)
    return [
        datum.x or ""
        for datum in points
        if not datum.printed and any(0 < abs(end - datum.end) < 6 * pixel for end in ends[datum.x])
    ]


def _marker_doubts(dots: Sequence[Box], left_out: int, pixel: float) -> Iterator[Doubt]:
    """A picture's scatter has no labels or neighbours to show that a point is missing or made up."""
    index = BoxIndex(dots)
    if crowded := sum(len(index.meeting(box.grown(-0.2 * box.width, -0.2 * box.height))) > 1 for box in dots):
        yield Doubt(
            REAL if crowded > 0.15 * len(dots) else SLIGHT,
            f"{crowded} markers overlap, so others may be hidden under them",
        )
    if sum(len(index.meeting(box.grown(3 * pixel))) > 1 for box in dots) > len(dots) / 2:
        yield Doubt(REAL, "most markers nearly touch another, so they may be pieces of larger ones")
    if sum(min(box.width, box.height) < 2.5 * pixel for box in dots) > len(dots) / 2:
        yield Doubt(REAL, "the markers are as thin as a hair, so fainter ones may be missing")
    if left_out > 0.15 * len(dots) + 1:
        yield Doubt(REAL, f"{left_out} small marks could not be told from specks, and are left out")


def _sunken_doubts(traces: Sequence[Trace], plot: Plot, dim: int, pixel: float) -> Iterator[Doubt]:
    """An axis that runs on where the data has sunk into it was probably drawn for values too small to see."""
    floor, across = plot.box.bottom if dim else plot.box.left, 1 - dim
    for ruler in plot.along(dim)[:1]:
        floor = (
            ruler.scale.origin if ruler.scale.kind == "linear" and abs(ruler.scale.origin - floor) < plot.em else floor
        )
    data = [datum for trace in traces if trace.mark in ("line", "histogram") for datum in trace.data]
    if not data or not plot.along(across):
        return
    for pick, edge in ((min, plot.box.low(across)), (max, plot.box.high(across))):
        outer = pick(data, key=lambda datum: datum.place)
        if sum(abs(datum.place - outer.place) < 3 * pixel for datum in data) > 1 and not outer.box.area:
            continue  # lines that start from one point
        sunken = abs(outer.end - floor) < max(5 * pixel, 0.03 * plot.box.size(dim))
        if sunken and abs(outer.place - edge) > _RUNS_ON * plot.box.size(across) + outer.box.size(across) / 2:
            yield Doubt(REAL, f"the data sinks into the axis at {quoted([outer.x or ''])}, and may go on unseen")
            return


def _leftover_doubts(shapes: Sequence[Shape], plot: Plot) -> Iterator[Doubt]:
    def extent(shape: Shape) -> float:
        return length(shape.points) if isinstance(shape, Line) else (shape.box.area**0.5) * 2

    sizes = [(extent(shape), shape) for shape in shapes if extent(shape) > 0.7 * plot.em]
    total = sum(size for size, _ in sizes)
    if total > 1.5 * plot.em:
        box = max(sizes, key=lambda pair: pair[0])[1].box
        across, down = ((box.mid(dim) - plot.box.low(dim)) / plot.box.size(dim) for dim in (0, 1))
        row, column = (min(max(int(3 * share), 0), 2) for share in (down, across))
        where = f"{('upper', 'middle', 'lower')[row]} {('left', 'centre', 'right')[column]}"
        weight = GRAVE if total > plot.box.width else REAL if total > 4 * plot.em else SLIGHT
        yield Doubt(weight, f"ink in the {where} of the plot belongs to no series")
