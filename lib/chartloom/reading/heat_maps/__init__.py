"""Reads heat maps. Each row is a series, and each column an x."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.chart.numbers import round_to
from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.geometry import Floats
from chartloom.reading.heat_maps.cell_values import Cell, colored_values, figures_in, printed_values
from chartloom.reading.heat_maps.cells import ON_BAR, Grid, fit_grid, painted_areas, tiled_grids
from chartloom.reading.heat_maps.color_bars import ColorBar, find_color_bars
from chartloom.reading.heat_maps.headings import find_headings
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.layout.ruler import tick_value
from chartloom.reading.layout.titles import axis_title, wording
from chartloom.reading.looks import Look
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.raster import Raster, apart
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Paint, Scene, Text

_SURROUNDINGS = 25  # text heights around a map, within which its bar and labels lie
_SOLID = 0.95  # of its box: a map with no cells fills it, and one of countries does not
_MOST_CELLS = 20_000


def find_heat_maps(scene: Scene, em: float) -> list[Reading]:
    tiled = list(tiled_grids(scene, em))
    # A drawing is only rendered where it may hold one: the bar is a bitmap, or the cells are rectangles.
    signs = [scene.box] if scene.pixel else [*scene.bitmaps, *(grid.box for grid in tiled)]
    zone = Box.around(signs).grown(_SURROUNDINGS * em) if signs else None
    texts = [text for text in scene.texts if zone and zone.contains(text.box)]
    is_numbered = sum(any(map(str.isdigit, text.content)) and len(text.content) < 12 for text in texts) > 1
    raster = Raster.of(scene, zone, em) if zone and is_numbered else None
    readings = list(_by_color(scene, raster, texts)) if raster else []
    for grid in tiled:
        if not any(reading.box.shared_area(grid.box) > 0.5 * grid.box.area for reading in readings):
            readings.append(_by_print(scene, grid, em))
    return readings


def _by_color(scene: Scene, raster: Raster, texts: Sequence[Text]) -> Iterator[Reading]:
    bars = find_color_bars(raster, find_rulers(texts), texts)
    options = []
    for bar in bars:
        paper = raster.color_in(bar.ruler.ticks[0].text.box.grown(0.25 * bar.ruler.em))
        for box, filled in painted_areas(raster, bar, paper):
            if not any(other.box.shared_area(box) > 0.2 * box.area for other in bars):
                options.append((bar.box.distance(box), box, filled, bar, paper))
    done: list[Box] = []
    for _, box, filled, bar, paper in sorted(options, key=lambda option: option[0]):
        if any(box.shared_area(other) for other in done):
            continue
        grid, em = fit_grid(raster, box, texts), bar.ruler.em
        if grid is not None and np.prod(grid.counts) <= _MOST_CELLS and _varies_both_ways(grid, raster, paper):
            data, doubts = colored_values(grid, figures_in(grid, texts), raster, bar, paper)
            if (
                sum(
                    other[1].shared_area(box) > 0.5 * box.area and other[0] < 1.5 * bar.box.distance(box)
                    for other in options
                )
                > 1
            ):
                doubts.append(Doubt(REAL, "two colour bars are about as near, so check that the right one was used"))
            yield _reading(scene, grid, data, doubts, bar, em)
        elif filled > _SOLID and _varies_both_ways(Grid(box, (12, 12)), raster, paper):
            yield _unreadable(scene, box, em, "it is a heat map whose colours do not form equal cells", bar)
        else:
            continue
        done.append(box)


def _varies_both_ways(grid: Grid, raster: Raster, paper: Floats) -> bool:
    """Bars that are shaded by their value have a colour bar too."""
    colors = grid.colors(raster)[0]
    is_painted = apart(colors, paper) > ON_BAR / 2
    changes = [
        (apart(own[1:], own[:-1]) > 2)[painted[1:] & painted[:-1]]
        for own, painted in ((colors, is_painted), (colors.swapaxes(0, 1), is_painted.T))
    ]
    return all(not len(change) or change.mean() > 0.1 for change in changes)


def _by_print(scene: Scene, grid: Grid, em: float) -> Reading:
    data = printed_values(grid, figures_in(grid, scene.texts))
    if len(data) < 0.5 * np.prod(grid.counts):
        return _unreadable(scene, grid.box, em, "it is a heat map with no printed values, and no colour bar was read")
    doubt = Doubt(REAL, "no colour bar was read, so the printed values are unchecked")
    return _reading(scene, grid, data, [doubt], None, em)


def _unreadable(scene: Scene, plot: Box, em: float, reason: str, bar: ColorBar | None = None) -> Reading:
    zones = [plot.grown(4 * em), bar.box.grown(4 * em)] if bar else [plot.grown(7 * em)]
    parts = {element for element in scene.elements if any(zone.contains(element.box) for zone in zones)}
    box = Box.around([plot, *(part.box for part in parts)])
    return Reading("heatmap", plot, box, em, scene.pixel, doubts=[Doubt(1.0, reason)], parts=parts)


def _reading(
    scene: Scene, grid: Grid, data: dict[Cell, Datum], doubts: list[Doubt], bar: ColorBar | None, em: float
) -> Reading:
    if not data:
        return _unreadable(scene, grid.box, em, "it is a heat map whose cells do not have the colours of its bar", bar)
    used = {text for text in scene.texts if grid.box.holds(*text.box.center)}
    if bar:
        used.update(
            text
            for text in scene.texts
            if bar.ruler.box.grown(0.3 * em).holds(*text.box.center) and tick_value(text) is not None
        )
        used.update(bar.ruler.texts)

    def claim(texts: list[Text]) -> list[Text]:
        used.update(texts)
        return texts

    def free() -> list[Text]:
        return [text for text in scene.texts if text not in used]

    columns, rows = (find_headings(grid, dim, free(), em) for dim in (0, 1))
    claim(columns.texts + rows.texts)
    x_title, _ = (
        claim(axis_title(free(), grid.box, Box.around(text.box for text in own.texts), dim, em) if own.texts else [])
        for dim, own in enumerate((columns, rows))
    )
    y_title = claim(axis_title(free(), bar.box, bar.ruler.box, bar.ruler.dim, em)) if bar else []
    traces = [Trace("heatmap", Look(Paint()), [], name) for name in rows.names]
    for (row, column), datum in sorted(data.items()):
        datum.x = columns.names[column]
        datum.x_value = position_of(datum.x)
        traces[row].data.append(datum)
    traces = [trace for trace in traces if trace.data]
    unit = next((datum.printed.unit for datum in data.values() if datum.printed), "") or (bar.ruler.unit if bar else "")
    chart = Chart(
        tuple(Series(trace.name, "heatmap", tuple(map(_point, trace.data))) for trace in traces),
        x_axis=Axis("category", wording(x_title)),
        y_axis=Axis(bar.ruler.scale.kind if bar else "linear", wording(y_title), unit),
    )
    areas = [grid.box.grown(1.2 * em), *([bar.box.grown(1.2 * em)] if bar else [])]
    parts = {*used, *(shape for shape in scene.shapes if any(area.contains(shape.box) for area in areas))}
    box = Box.around([grid.box, *(part.box for part in parts)])
    return Reading(
        "heatmap", grid.box, box, em, scene.pixel, chart, traces, doubts + columns.doubts + rows.doubts, parts
    )


def _point(datum: Datum) -> Point:
    y = datum.printed.value if datum.printed else round_to(datum.measured, datum.error)
    return Point(datum.x or "", y, datum.x_value, printed=datum.printed is not None, at=datum.box.center)
