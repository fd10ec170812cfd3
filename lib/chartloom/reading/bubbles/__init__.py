"""Bubble charts. They are read as scatters, between a step that prepares the scene and one that adds the sizes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from math import tau

import numpy as np

from chartloom.chart import Point
from chartloom.chart.bubble import Bubble
from chartloom.chart.numbers import round_to
from chartloom.reading.bubbles.discs import are_varied, round_shapes
from chartloom.reading.bubbles.size_legends import SizeLegend, find_size_legends
from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.geometry import outline
from chartloom.reading.looks import MATCH, Look, is_grey, tint_distance
from chartloom.reading.marks.markers import Spotted
from chartloom.reading.marks.traces import Datum
from chartloom.reading.raster import Raster, apart
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Element, Paint, Polygon, Rect, Scene, Shape, Text

_TRACED_ERROR, _DRAWN_ERROR = 0.22, 0.004  # of a width: in pixels, and in text heights
_LEAST_BUBBLE = 1.2  # text heights: the largest mark of a picture that is searched for bubbles
_TOO_SMALL = 7  # pixels across, below which a mark has no rim to fit
_TURNS = np.linspace(0, tau, 32, endpoint=False)
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_DISC = (1.6, 0.0, 0.0, 0.0)  # as the form of a Look


@dataclass
class Bubbles:
    scene: Scene  # with whole discs for traced scraps, and without its size legends
    discs: set[Box] = field(default_factory=set)
    mottled: set[Box] = field(default_factory=set)
    legends: list[SizeLegend] = field(default_factory=list)

    def add_sizes(self, reading: Reading) -> None:
        """Without a size legend there is no scale, so the sizes stay unknown."""
        if reading.chart is None or not self.discs:
            return
        dots = [datum for trace in reading.traces if trace.mark == "scatter" for datum in trace.data]
        error = _TRACED_ERROR * reading.pixel or _DRAWN_ERROR * reading.em
        near = [one for one in self.legends if one.box.distance(reading.plot) < 2.5 * reading.plot.width]
        legend = min(near, key=lambda one: one.box.distance(reading.plot), default=None)
        widths = [dot.box.width for dot in dots if dot.box in self.discs]
        if len(widths) <= len(dots) / 2 or not (legend or are_varied(widths, 3 * error)):
            return
        unfitted = [
            dot for dot in dots if dot.box not in self.discs and (legend or dot.box.width > _TOO_SMALL * reading.pixel)
        ]
        if unfitted or any(dot.box in self.mottled for dot in dots):
            reading.doubts.append(Doubt(REAL, "some bubbles are partly hidden, or are not plain discs"))
        sizes = self._sizes(reading, legend, dots, error) if legend else {}
        series = list(reading.chart.series)
        for index, trace in enumerate(reading.traces):
            if trace.mark == "scatter":
                pairs = zip(series[index].points, trace.data, strict=True)
                points = tuple(_sized(point, sizes[dot]) if sizes else point for point, dot in pairs)
                trace.mark, series[index] = "bubble", replace(series[index], mark="bubble", points=points)
        reading.chart = replace(reading.chart, series=tuple(series))
        reading.kind = reading.chart.kind

    def _sizes(self, reading: Reading, nearest: SizeLegend, dots: list[Datum], error: float) -> dict[Datum, float]:
        """Series may each have a legend in their own colour, and then a scale of their own."""
        widths = np.array([dot.box.width for dot in dots])
        sizes: dict[Datum, float] = {}
        together = [one for one in self.legends if one.box.distance(nearest.box) < 8 * reading.em]
        for trace in (trace for trace in reading.traces if trace.mark == "scatter"):
            legend = min(together, key=lambda one: Look(one.keys[0].paint).distance(trace.look))
            values, errors, doubts = legend.measure(widths, error)
            every = dict(zip(dots, map(round_to, values.tolist(), errors.tolist()), strict=True))
            sizes |= {dot: every[dot] for dot in trace.data}
            reading.doubts += [doubt for doubt in doubts if doubt not in reading.doubts]
            reading.box = Box.around([reading.box, legend.box])
        return sizes


def _sized(point: Point, size: float) -> Bubble:
    return Bubble(**{part.name: getattr(point, part.name) for part in fields(Point)}, size=size)


def find_bubbles(scene: Scene, em: float) -> Bubbles:
    widths = [
        s.box.width for s in scene.shapes if isinstance(s, Polygon) and abs(s.box.width - s.box.height) < 0.3 * em
    ]
    if len({round(width / em, 1) for width in widths}) < 3:  # spares a large scatter the test for roundness
        return Bubbles(scene)
    discs = round_shapes(scene.shapes, em, 0.06 if scene.pixel else 0.03)
    found = _with_whole_discs(scene, discs, em) if scene.pixel else _with_equal_discs(scene, discs, em)
    discs = [shape for shape in found.scene.shapes if isinstance(shape, Polygon) and shape.box in found.discs]
    found.legends = list(find_size_legends(discs, found.scene.texts)) if len(discs) > 3 else []
    gone = {part for legend in found.legends for part in _parts_of(legend, found.scene)}
    if gone:
        found.scene = replace(found.scene, elements=tuple(e for e in found.scene.elements if e not in gone))
    return found


def _parts_of(legend: SizeLegend, scene: Scene) -> list[Element]:
    """With its heading, and the frame or tiles that it lies on."""
    box, em = legend.box, legend.labels[0].size
    above = [t for t in scene.texts if 0 < box.top - t.box.mid(1) < 4 * em and t.box.overlap(box, 0) > 0]
    heading = sorted(above, key=lambda text: -text.box.bottom)[:1]
    zone = Box.around([box, *(text.box for text in heading)]).grown(3 * em)
    under = [
        shape
        for shape in scene.shapes
        if zone.contains(shape.box)
        and is_grey(shape.paint.color)
        and (not isinstance(shape, Polygon) or any(shape.box.grown(1).contains(key.box) for key in legend.keys))
        and (shape.box.shared_area(box) or max(shape.box.overlap(box, dim) / box.size(dim) for dim in (0, 1)) > 0.9)
    ]
    return [*legend.keys, *legend.labels, *heading, *under]


def _with_equal_discs(scene: Scene, discs: Sequence[Polygon], em: float) -> Bubbles:
    """Small circles are flattened in fewer steps than large ones, and would pass for another marker."""
    if not discs or not are_varied([disc.box.width for disc in discs], 3 * _DRAWN_ERROR * em):
        return Bubbles(scene)
    equal: dict[Element, Element] = {
        disc: Polygon(disc.box.center + max(disc.box.width, disc.box.height) / 2 * _RING, disc.paint) for disc in discs
    }
    elements = tuple(equal.get(element, element) for element in scene.elements)
    return Bubbles(replace(scene, elements=elements), {disc.box for disc in equal.values()})


def _with_whole_discs(scene: Scene, traced: Sequence[Polygon], em: float) -> Bubbles:
    widths = [disc.box.width for disc in traced if disc.paint.fill]
    is_likely = len(widths) > 2 and max(widths) > _LEAST_BUBBLE * em and are_varied(widths, 0.7)
    if not is_likely or (raster := Raster.of(scene, scene.box, em)) is None:
        return Bubbles(scene)
    from chartloom.reading.bubbles.circles import find_circles

    words = [text for text in scene.texts if not _is_a_disc(text, raster)]
    circles = find_circles(raster, [text.box.grown(1.5) for text in words], min(max(widths) + em, 8 * em))
    if len(circles) < 3 or not are_varied([2 * circle.radius for circle in circles], 0.5):
        return Bubbles(scene)
    discs = [Spotted(circle.centre + circle.radius * _RING, Paint(fill=circle.color), form=_DISC) for circle in circles]
    centres, radii = np.array([circle.centre for circle in circles]), np.array([circle.radius for circle in circles])

    def is_scrap(shape: Shape) -> bool:
        points = outline(shape)
        if isinstance(shape, Rect):  # its corners stick out of the disc that it was taken for
            points = (points + points.mean(axis=0)) / 2
        points = points[:: 1 + len(points) // 200]
        return bool(((np.linalg.norm(points[:, None] - centres, axis=2) - radii).min(axis=1) < 2.5).mean() > 0.95)

    def as_dot(shape: Shape) -> Shape:
        """A bubble too small to have a rim is taken as it was traced."""
        short, long = sorted((shape.box.width, shape.box.height))
        color = min((circle.color for circle in circles), key=lambda color: tint_distance(color, shape.paint.color))
        is_dot = shape.paint.fill and long <= min(_TOO_SMALL, 1.6 * short) and not isinstance(shape, Spotted)
        if not is_dot or tint_distance(color, shape.paint.color) > MATCH:
            return shape
        return Spotted(shape.box.center + (short + long) / 4 * _RING, Paint(fill=color), form=_DISC)

    rest = {shape: as_dot(shape) for shape in scene.shapes if not is_scrap(shape)}
    dots = [dot for shape, dot in rest.items() if dot is not shape]
    if len(dots) > len(discs):
        return Bubbles(scene)  # a cloud of specks, which the marker network finds better
    elements = (*rest.values(), *discs, *words)
    mottled = {disc.box for disc, circle in zip(discs, circles, strict=True) if not circle.is_plain}
    return Bubbles(replace(scene, elements=elements), {disc.box for disc in (*discs, *dots)}, mottled)


def _is_a_disc(text: Text, raster: Raster) -> bool:
    """OCR takes a small bubble for an O, which would be hollow."""
    middle = raster.color_in(Box.at(*text.box.center).grown(1))
    return text.content in "oO0Q" and bool(apart(middle, raster.color_in(text.box.grown(text.size))) > 30)
