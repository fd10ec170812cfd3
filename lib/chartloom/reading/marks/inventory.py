"""Sorts a plot's ink into series of bars, lines, areas and markers, and notes what is left over."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.plot import Plot
from chartloom.reading.looks import Look, is_grey
from chartloom.reading.marks.bars import Bars, find_bars
from chartloom.reading.marks.boxes import find_boxes
from chartloom.reading.marks.curves import find_areas, find_lines, put_markers_on_lines, scatter_traces
from chartloom.reading.marks.edges import put_markers_on_areas, sharpen_edges
from chartloom.reading.marks.furniture import Ink, sort_ink
from chartloom.reading.marks.markers import Marker, Spotted, find_markers
from chartloom.reading.marks.remains import covered, is_astray, outlines_and_grid
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.marks.whiskers import attach_whiskers
from chartloom.reading.naming import bar_traces, merge_alike, merged
from chartloom.scene import Box, Line, Scene, Shape, Text

_CLOUD = 12  # markers
_BAND = 175  # the darkest channel of a translucent band


@dataclass
class Marks:
    value_dim: int
    traces: list[Trace]
    bars: Bars | None
    shapes: list[Shape]  # all the data ink
    guides: list[Shape]
    unexplained: list[Shape]


def find_marks(scene: Scene, plot: Plot, taken: Collection[Text | Shape]) -> Marks:
    em, pixel = plot.em, scene.pixel
    ink = sort_ink(scene, plot, taken)
    if pixel:
        ink = ink._replace(
            data=[shape for shape in ink.data if isinstance(shape, Spotted) or not is_astray(shape, plot)]
        )
    if boxes := find_boxes(ink.data, em, pixel):
        return _box_plot(*boxes, ink, plot, pixel)
    bars = find_bars(ink.data, plot, pixel)
    spotted = sum(isinstance(shape, Spotted) for shape in ink.data)
    is_cloud = spotted > _CLOUD
    if bars and is_cloud and sum(bar.datum.box.area for bar in bars.bars if not bar.floating) < 0.02 * plot.box.area:
        bars = None  # thick ticks or dashes
    if bars and pixel:  # the axis line hides the foot of each bar
        axes = [s.box.mid(bars.value_dim) for s in ink.guides if s.box.size(bars.value_dim) < pixel]
        bars.baseline = min(
            (at for at in axes if abs(at - bars.baseline) < 2.5 * pixel),
            key=lambda at: abs(at - bars.baseline),
            default=bars.baseline,
        )
    dim = bars.value_dim if bars else int(bool(plot.along(1)) or not plot.along(0) or _runs_across(ink.data, plot))
    used = {shape for bar in bars.bars for shape in (bar.shape, *bar.parts)} if bars else set()

    def rest() -> list[Shape]:
        return [shape for shape in ink.data if shape not in used]

    traces = bar_traces(bars, pixel) if bars else []
    used |= attach_whiskers([datum for trace in traces for datum in trace.data], rest(), em, dim, pixel)
    if pixel and bars:
        used |= outlines_and_grid(rest(), [bar.datum.box for bar in bars.bars], plot)
    markers = find_markers(rest(), em, pixel)
    used.update(shape for marker in markers for shape in marker.shapes)
    dots = [_datum(marker, dim) for marker in markers]
    spots = [marker.box.grown(0.3 * marker.box.width) for marker in markers[:3000]]
    used |= attach_whiskers(dots, rest(), em, dim, pixel)
    lines, strokes = find_lines(rest(), plot, dim, pixel)
    used |= strokes
    if is_cloud:
        lines = [line for line in lines if not _is_reference(line, plot, dim) and not _is_in_cloud(line, markers, plot)]
    markers = put_markers_on_lines(lines, _without_arrowheads(markers, dots, em), em, dim, pixel)
    guides = list(ink.guides)
    for line in [line for line in lines if pixel and _is_reference(line, plot, dim)]:
        lines.remove(line)
        assert line.path is not None
        guides.append(Line(line.path, line.look.paint))
    areas, fills = find_areas(rest(), lines, plot, dim, pixel)
    used |= fills
    if pixel and dim == 1:
        sharpen_edges(areas, scene)
    markers = put_markers_on_areas(areas, markers, dim, pixel)
    used |= attach_whiskers([datum for line in lines for datum in line.data], rest(), em, dim, pixel)
    scatters = merge_alike(scatter_traces(markers, dim), pixel)
    spreads = {(dot.place, dot.end): dot.spread for dot in dots if dot.spread}
    for trace in (*lines, *scatters) if spreads else ():
        for datum in trace.data:
            datum.spread = datum.spread or next(
                (s for (p, e), s in spreads.items() if abs(p - datum.place) + abs(e - datum.end) < 0.1 * em), None
            )
    unexplained = rest()
    if pixel and lines:  # pieces of the pale bands around lines
        unexplained = [shape for shape in unexplained if not (shape.paint.fill and min(shape.paint.fill) > _BAND)]
        scatters = [trace for trace in scatters if min(trace.look.paint.color) <= _BAND]
    dashes = [
        shape for shape in unexplained if isinstance(shape, Line) and max(shape.box.width, shape.box.height) < 2 * em
    ]
    if (
        not (traces or areas or lines) and len(dashes) > max(2, len(markers)) and not spotted
    ):  # markers shaped like a dash
        marks = [
            Marker(*shape.box.center, shape.box, Look(shape.paint, diluted=bool(pixel)), (shape,)) for shape in dashes
        ]
        scatters += merge_alike(scatter_traces(marks, dim), pixel)
        unexplained = [shape for shape in unexplained if shape not in dashes]
    if pixel and (traces or areas or lines):
        # Specks beside solid marks are remains of labels and edges far more often than data.
        solid = sum(len(trace.data) or 8 for trace in (*traces, *areas, *lines))
        specks = [trace for trace in scatters if len(trace.data) < max(3, 0.3 * solid / len([*traces, *areas, *lines]))]
        scatters = [trace for trace in scatters if trace not in specks]
        dropped = {datum.box for trace in specks for datum in trace.data}
        unexplained += [marker.shapes[0] for marker in markers if marker.box in dropped]
    if pixel:
        idle = outlines_and_grid(unexplained, [], plot) | covered(
            [s for s in unexplained if isinstance(s, Line)], spots
        )
        idle |= covered(unexplained, [text.box.grown(0.7 * text.size) for text in scene.texts])
        unexplained = [shape for shape in unexplained if shape not in idle]
    return Marks(dim, [*traces, *areas, *lines, *scatters], bars, ink.data, guides, unexplained)


def _box_plot(dim: int, traces: list[Trace], used: set[Shape], ink: Ink, plot: Plot, pixel: float) -> Marks:
    markers = find_markers([shape for shape in ink.data if shape not in used], plot.em, pixel)
    used.update(shape for marker in markers for shape in marker.shapes)
    if markers:
        traces.append(replace(merged(scatter_traces(markers, dim)), name="Outliers"))
    return Marks(dim, traces, None, ink.data, ink.guides, [shape for shape in ink.data if shape not in used])


def _runs_across(shapes: Sequence[Shape], plot: Plot) -> bool:
    """A line from side to side has its values up the page, even where only the horizontal axis is numbered."""
    lines = [
        shape.box
        for shape in shapes
        if isinstance(shape, Line) and shape.box.height > plot.em and len(shape.points) > 2
    ]
    return bool(lines) and Box.around(lines).width > max(0.6 * plot.box.width, Box.around(lines).height)


def _is_reference(line: Trace, plot: Plot, dim: int) -> bool:
    """A level line with no markers is a grid or reference line, if it is grey, on a tick or right across the plot."""
    assert line.path is not None
    low, high = np.quantile(line.path[:, dim], (0.03, 0.97))
    if high - low > 2.5 or line.dotted:
        return False
    on_tick = any(abs(tick.position - low) < 2.5 for ruler in plot.along(dim) for tick in ruler.ticks)
    return (
        on_tick
        or is_grey(line.look.paint.color)
        or float(np.ptp(line.path[:, 1 - dim])) > 0.96 * plot.box.size(1 - dim)
    )


def _is_in_cloud(line: Trace, markers: Sequence[Marker], plot: Plot) -> bool:
    """Markers that run together are traced as a short line too."""
    assert line.path is not None
    if np.ptp(line.path[:, 0]) > 0.6 * plot.box.width:
        return False
    index = BoxIndex([marker.box.grown(0.6 * max(marker.box.width, marker.box.height)) for marker in markers])
    some = line.path[:: 1 + len(line.path) // 40].tolist()
    return sum(bool(index.meeting(Box.at(x, y))) for x, y in some) > 0.75 * len(some)


def _datum(marker: Marker, dim: int) -> Datum:
    datum = Datum.at(marker.x, marker.y, dim)
    datum.box = marker.box
    return datum


def _without_arrowheads(markers: list[Marker], dots: list[Datum], em: float) -> list[Marker]:
    """An arrowhead at the tip of an error bar marks a limit, not a point."""
    tips = [(tip, dot) for dot in dots for tip in dot.tips if not dot.box.grown(0.05 * em).contains(tip)]
    if not tips:
        return markers
    index = BoxIndex([tip for tip, _ in tips])
    return [
        marker
        for marker in markers
        if not (
            marker.look.form
            and marker.look.form[0] < 1.2
            and max(map(abs, marker.look.form[1:3])) > 0.2
            and any(
                abs(tips[i][1].box.area - marker.box.area) > 1e-3 for i in index.meeting(marker.box.grown(0.1 * em))
            )
        )
    ]
