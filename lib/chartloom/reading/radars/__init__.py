"""Reads radar charts. Each spoke is an x, clockwise from the top."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.chart.numbers import parse_number
from chartloom.reading.doubts import GRAVE, REAL, Doubt, quoted
from chartloom.reading.grouping import cheapest_pairs
from chartloom.reading.layout.legends import Legend, choose_legends
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.titles import wording
from chartloom.reading.looks import MATCH, SAME, Look
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.precision import position_error, tidy
from chartloom.reading.radars.labels import find_names, find_scale, scale_places
from chartloom.reading.radars.outlines import Outline, drawn_outlines
from chartloom.reading.radars.webs import Web, drawn_webs
from chartloom.reading.raster import Raster
from chartloom.reading.reading import Reading
from chartloom.reading.values import AGREEMENT
from chartloom.scene import Box, Paint, Scene, Text

_VALUE_REACH = 2.0  # text heights from a corner to its printed value


def find_radars(scene: Scene, candidates: Sequence[Legend], em: float) -> Iterator[Reading]:
    if not scene.pixel:
        webs = list(drawn_webs(scene.shapes, em))
    elif raster := Raster.of(scene, scene.box, em):
        from chartloom.reading.radars.traced_webs import traced_webs

        webs = list(traced_webs(raster, scene.texts, em))
    else:
        return
    for web in webs:
        if reading := _read(scene, web, candidates, em):
            yield reading


def _read(scene: Scene, web: Web, candidates: Sequence[Legend], em: float) -> Reading | None:
    beside = [
        one for one in candidates if all(np.hypot(*(e.key.center - web.centre)) > web.radius + em for e in one.entries)
    ]
    legends = [
        one for one in choose_legends(beside, (), [web.box], scene) if one.box.distance(web.box) < 5 * web.radius
    ]
    legend = min(legends, key=lambda one: (len(one.entries) < 2, one.box.distance(web.box)), default=None)
    texts = [text for text in scene.texts if not (legend and text in legend.texts)]
    ruler, doubts = find_scale(web, texts, scene.pixel) or (None, [])
    texts = [text for text in texts if not (ruler and text in ruler.texts)]
    places = scale_places(web, ruler) if ruler and scene.pixel else []
    slips = [text for text in texts if any(place.holds(*text.box.center) for place in places)]
    if ruler and len(slips) < len(ruler.ticks):  # the others outvote them
        texts = [text for text in texts if text not in slips]
    lines = find_names(web, texts, em)
    if len(lines) < 0.6 * len(web.angles):
        return None  # a wheel, a compass or a logo
    names = [wording(lines.get(spoke, [])) or str(spoke + 1) for spoke in range(len(web.angles))]
    inner = [text for text in texts if np.hypot(*(text.box.center - web.centre)) < web.radius + 2 * em]
    inner = [text for text in inner if not any(text in own for own in lines.values())]
    printed = [*inner, *slips, *(text for own in lines.values() for text in own), *(ruler.texts if ruler else ())]
    shapes = [shape for shape in scene.shapes if web.box.grown(em).contains(shape.box)]
    box = Box.around([web.box, *(text.box for text in printed)])
    reading = Reading("radar", web.box, box, em, scene.pixel, doubts=doubts, parts={*printed, *shapes})
    if scene.pixel:
        outlines, has_leftovers = _traced(scene, web, legend, ruler, em)
    else:
        outlines, has_leftovers = drawn_outlines(web, shapes, em)
        _name_outlines(outlines, legend)
    if not outlines or sum(name.endswith("°") for name in names) > len(names) / 2:
        reason = "it is a polar chart whose marks are not outlines with a corner on each named spoke"
        return replace(reading, doubts=[Doubt(1.0, reason)]) if ruler else None
    if ruler is None:
        return replace(
            reading, doubts=[Doubt(1.0, "it is a radar chart with no numbers on its rings that could be read")]
        )
    if legend and any(outline.name for outline in outlines):
        reading.box = Box.around([box, legend.box])
        reading.parts.update(legend.texts, legend.shapes)
    if len(lines) < len(names) or len(set(names)) < len(names):
        doubts.append(Doubt(GRAVE, "not every spoke has a name of its own"))
    if has_leftovers:
        doubts.append(Doubt(GRAVE, "ink on the web belongs to no series"))
    doubts += _series_doubts(outlines, legend, names)
    _measure(reading, web, ruler, outlines, names, inner)
    return reading


def _traced(
    scene: Scene, web: Web, legend: Legend | None, ruler: Ruler | None, em: float
) -> tuple[list[Outline], bool]:
    from chartloom.reading.radars.traced_outlines import traced_outlines

    raster = Raster.of(scene, web.box.grown(em), em)
    assert raster is not None
    covered = [text.box.grown(2) for text in scene.texts if text.box.shared_area(web.box)]
    covered += scale_places(web, ruler) if ruler else []
    entries = legend.entries if legend else ()
    found, has_leftovers = traced_outlines(raster, web, [entry.look.paint.color for entry in entries], covered, em)
    for outline, entry in zip(found, entries, strict=False):
        if outline is not None:
            outline.name = entry.name
    return list(filter(None, found)), has_leftovers


def _name_outlines(outlines: list[Outline], legend: Legend | None) -> None:
    def plain(look: Look) -> Look:
        return Look(Paint(stroke=look.paint.color, dashes=look.paint.dashes), stroked=look.stroked)

    entries = legend.entries if legend else ()
    costs = [
        (plain(one.look).distance(plain(e.look)), i, j) for i, one in enumerate(outlines) for j, e in enumerate(entries)
    ]
    pairs = dict(cheapest_pairs(cost for cost in costs if cost[0] <= MATCH))
    for i, j in pairs.items():
        outlines[i].name = entries[j].name
    outlines[:] = [outlines[i] for i in sorted(range(len(outlines)), key=lambda i: pairs.get(i, len(entries)))]


def _series_doubts(outlines: Sequence[Outline], legend: Legend | None, names: Sequence[str]) -> Iterator[Doubt]:
    found = [outline.name for outline in outlines]
    if legend and (absent := [entry.name for entry in legend.entries if entry.name not in found]):
        yield Doubt(GRAVE, f"no series was found for the legend entry {quoted(absent)}")
    if len(found) > 1 and not all(found):
        yield Doubt(REAL, f"{found.count('')} of {len(found)} series have no name")
    if twins := [a.name for i, a in enumerate(outlines) for b in outlines[:i] if a.look.distance(b.look) < SAME]:
        yield Doubt(REAL, f"{quoted(twins)} looks like another series, so they may be swapped")
    if hidden := sorted({names[spoke] for outline in outlines for spoke in outline.unseen}):
        yield Doubt(REAL, f"a line is hidden near {quoted(hidden)}")


def _measure(
    reading: Reading, web: Web, ruler: Ruler, outlines: Sequence[Outline], names: Sequence[str], inner: Sequence[Text]
) -> None:
    scale = ruler.scale
    error = scale.worth(0, position_error(ruler, reading.em, reading.pixel) * (1 if reading.pixel else 2))
    for outline in outlines:
        corners = web.at(web.angles, outline.radii).tolist()
        data = [
            Datum(x, y, Box.at(x, y), x=name, x_value=position_of(name), measured=scale.value_at(radius), error=error)
            for name, (x, y), radius in zip(names, corners, outline.radii.tolist(), strict=True)
        ]
        reading.traces.append(Trace("radar", outline.look, data, outline.name))
    data = [datum for trace in reading.traces for datum in trace.data]
    figures = [(text, number) for text in inner if (number := parse_number(text.content))]
    pairs = cheapest_pairs(
        (away, i, j)
        for i, datum in enumerate(data)
        for j, (text, number) in enumerate(figures)
        if (away := text.box.distance(datum.box)) < _VALUE_REACH * text.size
        and abs(number.value - datum.measured) <= AGREEMENT * error + number.step / 2
    )
    for i, j in pairs if len(pairs) > len(names) / 2 else ():
        data[i].label, data[i].printed = figures[j]
    labels = {datum.label for datum in data}
    # Spokes with scales of their own, or a scale that is not linear, show as numbers that nothing explains.
    loose = [text.content for text, _ in figures if text not in labels]
    if len(loose) > (reading.pixel > 0 and len(ruler.ticks) > 2):
        reading.doubts.append(Doubt(REAL, f"the number {quoted(loose)} fits neither the scale nor a corner"))
    if error > 0.01 * max(abs(datum.value) for datum in data) and not all(datum.printed for datum in data):
        reading.doubts.append(Doubt(REAL, "the chart is too small to measure within 1% of its largest value"))
    series = tuple(Series(t.name, "radar", _points(t.data), t.look.paint.color) for t in reading.traces)
    limits = scale.value_at(0), scale.value_at(web.radius)
    reading.chart = Chart(series, y_axis=Axis(unit=ruler.unit, limits=(min(limits), max(limits))))


def _points(data: Sequence[Datum]) -> tuple[Point, ...]:
    values = tidy([datum.measured for datum in data], [datum.error for datum in data])
    return tuple(
        Point(d.x or "", d.printed.value if d.printed else y, d.x_value, printed=bool(d.printed), at=d.box.center)
        for d, y in zip(data, values, strict=True)
    )
