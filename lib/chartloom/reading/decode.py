"""Scene to charts: one decoder for drawings and for what was traced from pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from chartloom.reading.broken_axes import with_breaks_joined
from chartloom.reading.bubbles import find_bubbles
from chartloom.reading.cartesian import read_plot
from chartloom.reading.doubts import REAL, Doubt, quoted
from chartloom.reading.grouping import chains
from chartloom.reading.heat_maps import find_heat_maps
from chartloom.reading.layout.bare_plots import find_bare_plots
from chartloom.reading.layout.gutters import with_panels_parted
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.layout.legends import Legend, choose_legends, is_unmistakable, legend_candidates
from chartloom.reading.layout.panels import find_plots
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import find_rules
from chartloom.reading.layout.titles import chart_title, find_caption, wording
from chartloom.reading.lookalikes import is_lookalike
from chartloom.reading.marks.ribbons import with_ribbons_as_lines
from chartloom.reading.marks.slices import find_pies
from chartloom.reading.odd_pies import find_odd_pies
from chartloom.reading.pies import read_pie
from chartloom.reading.radars import find_radars
from chartloom.reading.reading import Reading
from chartloom.reading.solids import SOLID, has_solid_bars
from chartloom.scene import Box, Scene, Shape, Text

_OVERLAP = 0.3  # of the smaller plot, from which two are the same chart


def decode(scene: Scene) -> list[Reading]:
    """Every chart in the scene, from top to bottom."""
    if not scene.texts or not scene.shapes:
        return []
    em = median(text.size for text in scene.texts)
    scene = with_panels_parted(scene, em) if scene.pixel else with_ribbons_as_lines(scene, em)
    bubbles = find_bubbles(scene, em)
    source, scene = scene, bubbles.scene
    candidates = legend_candidates(scene)
    keyed = {text for legend in candidates if is_unmistakable(legend) for text in legend.texts}
    rulers = find_rulers([text for text in scene.texts if text not in keyed])
    plots = find_plots(scene, rulers, find_rules(scene, em)) if rulers else []
    pies = find_pies(scene.shapes, em, scene.pixel)
    founded = [plot for plot in plots if plot.ruled or len(plot.rulers) > 1 or len(plot.rulers[0].ticks) > 3]
    founded = [plot for plot in founded if not any(pie.box.shared_area(plot.box) > 0.5 * pie.box.area for pie in pies)]
    ticks = {tick.text for plot in founded for ruler in plot.rulers for tick in ruler.ticks}
    areas = [plot.box for plot in founded if len(plot.rulers) > 1 or plot.rulers[0].snapped or plot is founded[0]]
    legends = choose_legends(candidates, ticks, areas, scene)
    taken: set[Text | Shape] = {part for legend in legends for part in (*legend.texts, *legend.shapes)}
    readings: list[Reading] = []

    def accept(reading: Reading | None, plot: Plot | None = None) -> None:
        if reading is not None and not is_lookalike(reading, plot, scene):
            readings.append(reading)
            taken.update(reading.parts)

    def consider(plot: Plot) -> None:
        if not any(_overlaps(plot.box, reading.plot) for reading in readings) and not any(
            t.text in taken for r in plot.rulers if r not in plot.borrowed for t in r.ticks
        ):
            rivals = [area for area in areas if not _overlaps(area, plot.box)] + [reading.plot for reading in readings]
            near = _near(legends, plot.box)
            own = [
                legend
                for legend in near
                if all(legend.box.distance(plot.box) <= legend.box.distance(rival) for rival in rivals)
            ]
            elsewhere = {text for other in founded if other.box in rivals for text in other.texts} - set(plot.texts)
            accept(read_plot(scene, plot, near, own, taken | elsewhere | _headings(scene, rivals)), plot)

    radars = list(find_radars(scene, candidates, em))
    for reading in (*find_heat_maps(scene, em), *(radar for radar in radars if radar.chart)):
        accept(reading)
    for pie in pies:
        if not any(_overlaps(pie.box, reading.plot) for reading in readings):
            accept(read_pie(scene, pie, _near(legends, pie.box), taken))
    for radar in radars:  # the rings and seams of a pie can pass for a web
        if not any(_overlaps(radar.plot, reading.plot) for reading in readings):
            accept(radar)
    for plot in plots:
        consider(plot)
    for plot in find_bare_plots(scene, taken):
        consider(plot)
    for odd_pie in find_odd_pies(scene, {part for reading in readings for part in reading.parts}):
        if not any(_overlaps(odd_pie.plot, reading.plot) for reading in readings):
            accept(odd_pie)
    readings = with_breaks_joined(readings, rulers)
    for ruler in rulers:
        if ruler.is_regular and len(ruler.ticks) > 3 and not taken.intersection(ruler.texts):
            for reading in readings:
                if (
                    ruler.box.distance(reading.plot) < 2 * ruler.em
                    and ruler.box.overlap(reading.plot, ruler.dim) > reading.plot.size(ruler.dim) / 2
                ):
                    reading.doubts.append(
                        Doubt(REAL, f"the axis with {quoted([ruler.ticks[0].text.content])} was not used")
                    )
    free = [text for text in scene.texts if text not in taken]
    for reading in readings:
        bubbles.add_sizes(reading)
        if reading.kind in ("bar", "combo", "") and has_solid_bars(scene.shapes, reading.plot, reading.em, scene.pixel):
            reading.doubts.insert(0, SOLID)
        _add_titles(reading, free, readings)
    for reading in readings:
        reading.box = reading.box.grown(0.6 * reading.em)
        reading.scene = source.within(reading.box)
    rows = chains(readings, lambda reading: reading.plot.mid(1), lambda reading: reading.plot.height / 2)
    return [reading for row in rows for reading in sorted(row, key=lambda reading: reading.plot.left)]


def _headings(scene: Scene, panels: Sequence[Box]) -> set[Text]:
    """The titles of other panels, which may lie right under this one's labels."""
    return {
        text
        for panel in panels
        for text in scene.texts
        if 0 <= panel.top - text.box.bottom < 0.9 * text.size
        and abs(text.box.mid(0) - panel.mid(0)) < text.size
        and len(text.content) > 4
    }


def _near(legends: Sequence[Legend], plot: Box) -> list[Legend]:
    reach = 2.5 * max(plot.width, plot.height)
    return sorted(
        (legend for legend in legends if legend.box.distance(plot) <= reach),
        key=lambda legend: legend.box.distance(plot),
    )


def _overlaps(first: Box, second: Box) -> bool:
    return first.shared_area(second) > _OVERLAP * min(first.area, second.area)


def _add_titles(reading: Reading, texts: Sequence[Text], readings: Sequence[Reading]) -> None:
    others = [other.box for other in readings if other is not reading]
    texts = [text for text in texts if not any(box.holds(*text.box.center) for box in others)]
    caption = find_caption(texts, reading.box, reading.em)
    texts = [text for text in texts if text not in caption]
    # A rule above the title can pass for the top of the plot, so the last try starts from the highest label or mark.
    contents = [part.box.top for part in reading.parts if isinstance(part, Text)]
    contents += [datum.box.top for trace in reading.traces for datum in trace.data]
    tops = (reading.plot.top, reading.box.top, min(contents, default=reading.plot.top))
    titles = (chart_title(texts, reading.box.spanning(1, top, reading.box.bottom), reading.em) for top in tops)
    title = next(filter(None, titles), [])
    reading.caption = wording(caption)
    reading.box = Box.around([reading.box, *(text.box for text in title)])
    if reading.chart:
        reading.chart = replace(reading.chart, title=wording(title))
