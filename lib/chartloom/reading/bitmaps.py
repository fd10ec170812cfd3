"""The bitmaps on a page: small ones are marks in a drawing, and large ones may be charts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from chartloom.chart.numbers import parse_number
from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.titles import find_caption, wording
from chartloom.reading.ocr.detector import Image, glyph_boxes
from chartloom.reading.pictures import measure_picture, moved
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Paint, Rect, Scene

Bitmap = tuple[Box, float]  # its place, and its own pixels per scene unit
Render = Callable[[Box, float], Image]

_SMALLEST_CHART = 50.0  # scene units on the shorter side
_MOST_MARKS = 2000
_MOST_PIXELS = 9_000_000
_FEWEST_GLYPHS = 6


def with_bitmap_marks(scene: Scene, bitmaps: Sequence[Bitmap], render: Render) -> Scene:
    """Some programs draw shaded markers and bars as little pictures."""
    small = [box for box, _ in bitmaps if 0 < min(box.width, box.height) < _SMALLEST_CHART]
    if not 2 < len(small) <= _MOST_MARKS or not scene.texts:
        return scene
    around = Box.around(small)
    scale = min(3.0, (_MOST_PIXELS / around.area) ** 0.5)
    pixels = render(around, scale)
    marks = []
    for box in small:
        x, y = (min(int((box.mid(dim) - around.low(dim)) * scale), pixels.shape[1 - dim] - 1) for dim in (0, 1))
        red, green, blue = pixels[y, x].tolist()
        marks.append(Rect(box, Paint(fill=(red, green, blue))))
    return replace(scene, elements=(*scene.elements, *marks))


def read_bitmaps(
    scene: Scene, bitmaps: Sequence[Bitmap], render: Render, drawn: Sequence[Reading]
) -> Iterator[Reading]:
    for box, native in bitmaps:
        if min(box.width, box.height) < _SMALLEST_CHART:
            continue
        box, labelled = _with_labels(box, scene)
        scale = min(max(native, 2.0 if labelled else 0.5), (_MOST_PIXELS / box.area) ** 0.5)
        pixels = render(box, scale)
        within = [reading for reading in drawn if reading.plot.shared_area(box) > 0.5 * reading.plot.area]
        if not (labelled and not within) and not _has_own_text(pixels, scene, box, scale):
            continue  # a background or a decoration
        for reading in measure_picture(pixels):
            reading = moved(reading, np.array([(1 / scale, 0, box.left), (0, 1 / scale, box.top)]))
            if all(other.box.shared_area(reading.box) < 0.3 * reading.box.area for other in drawn):
                reading.caption = wording(find_caption(scene.texts, reading.box, reading.em / scale)) or reading.caption
                yield reading


def _with_labels(box: Box, scene: Scene) -> tuple[Box, bool]:
    """A plot may be a bitmap while its tick labels are text."""
    labels = [
        t.box
        for t in scene.texts
        if t.box.distance(box) < 1.5 * t.size and not box.contains(t.box) and parse_number(t.content)
    ]
    if len(labels) < 4:
        return box, False
    return Box.around([box, *labels]).grown(3 * labels[0].height).intersection(scene.box) or box, True


def _has_own_text(pixels: Image, scene: Scene, box: Box, scale: float) -> bool:
    """Whether there is print that the page's own text and small shapes do not account for."""
    known = BoxIndex([e.box for e in scene.elements if min(e.box.width, e.box.height) < _SMALLEST_CHART])
    own = 0
    for left, top, width, height, _ in glyph_boxes(pixels).tolist():
        if 3 <= height <= 40 * scale and width <= 3 * height:
            own += not known.meeting(
                Box.at(box.left + (left + width / 2) / scale, box.top + (top + height / 2) / scale).grown(1.5)
            )
            if own >= _FEWEST_GLYPHS:
                return True
    return False
