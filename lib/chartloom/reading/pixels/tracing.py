"""A picture to a Scene: its text, then its fills, its rules, and last its lines and markers."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np
from scipy.spatial import KDTree

from chartloom.reading.channels import largest_channel
from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import MATCH, tint_distance
from chartloom.reading.ocr.detector import Image
from chartloom.reading.ocr.words import Word
from chartloom.reading.pixels.erasing import erase
from chartloom.reading.pixels.error_bars import take_whiskers
from chartloom.reading.pixels.fills import find_fills
from chartloom.reading.pixels.inks import separate_inks
from chartloom.reading.pixels.outlined import find_outlined
from chartloom.reading.pixels.paper import evened
from chartloom.reading.pixels.regions import square
from chartloom.reading.pixels.straight import BY_FILL, BY_TEXT, Ink, take_rules
from chartloom.reading.pixels.strokes import trace_ink
from chartloom.scene import Box, Line, Polygon, Rect, Scene, Shape

_MOTTLED = 3.0  # levels of noise that stay in the fills of a scan, however clean its paper has become
_FAINT, _VISIBLE = 7, 22  # levels of contrast: of a grid line, and of data


def noise_level(pixels: Image) -> float:
    """How much pixels that ought to be flat differ from their neighbours, in levels. 0 for a clean rendering."""
    spread = largest_channel(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(2)))
    near_edges = (cv2.dilate(spread, square(9)) > 60) & (cv2.dilate(spread, square(3)) < 30)
    return float(np.quantile(spread[near_edges][::3], 0.6)) if near_edges.any() else 0.0


def trace(pixels: Image, words: Sequence[Word], is_scan: bool = False) -> Scene:
    rows, columns = pixels.shape[:2]
    em = median(word.text.size for word in words)
    noise = min(max(noise_level(pixels), _MOTTLED * is_scan), 6.0)
    clean = erase(pixels, words)
    if noise > 1:
        clean = cv2.bilateralFilter(clean, 5, 12 * noise, 2)
    clean = evened(clean) if is_scan else clean
    fills = find_fills(clean, em, noise)
    fills.shapes += find_outlined(clean, fills, [word.text.box for word in words], em)
    # Pixels between two fills are blends of them, not ink.
    reach = square(5 if noise > 1 else 3)
    darker, lighter = (
        cv2.subtract(cv2.erode(fills.ground, reach), clean),
        cv2.subtract(clean, cv2.dilate(fills.ground, reach)),
    )
    contrast = largest_channel(cv2.max(darker, lighter))
    contrast[cv2.dilate(fills.patterned, square(5)) > 0] = 0
    hidden = cv2.dilate(fills.solid, square(3))
    # Paper that shows between two fills is no stroke either.
    paper = np.tile(np.array(fills.paper, np.uint8), (rows, columns, 1))
    low, high = cv2.min(cv2.erode(fills.ground, reach), paper), cv2.max(cv2.dilate(fills.ground, reach), paper)
    beyond = largest_channel(cv2.max(cv2.subtract(low, clean), cv2.subtract(clean, high)))
    contrast = np.where(
        cv2.morphologyEx(hidden, cv2.MORPH_CLOSE, square(3)) > 0, np.minimum(contrast, beyond), contrast
    )
    for word in words:
        left, top, right, bottom = (max(round(edge), 0) for edge in word.text.box.grown(0.3 * word.text.size))
        place = slice(top, bottom), slice(left, right)
        if word.text.angle % 90 == 0:
            if fills.solid[place].sum() > 0.4 * (right - left) * (bottom - top):
                contrast[place] = 0  # what is left of a halo
            hidden[place] = np.where(hidden[place] == BY_FILL, BY_FILL, BY_TEXT)
    ink = Ink(clean, fills.ground, contrast, hidden)
    visible = _VISIBLE + 3 * noise
    long_rules = take_rules(ink, em, _FAINT + noise)
    _drop_outlines(ink, fills.solid, fills.shapes, em)
    rules = long_rules + take_whiskers(ink, em, visible)
    strokes = [shape for color, mask in separate_inks(ink, visible, noise) for shape in trace_ink(mask, ink, color, em)]
    shapes = _without_remains([*fills.shapes, *rules, *_without_rims(_off_rules(strokes, long_rules))], words)
    return Scene(Box(0, 0, columns, rows), (*shapes, *(word.text for word in words)), pixel=1.0)


def _off_rules(shapes: Sequence[Shape], rules: Sequence[Line]) -> list[Shape]:
    """Without the specks that removing a grid leaves where its lines cross."""
    index = BoxIndex([rule.box.grown(rule.paint.width + 2.5) for rule in rules])

    def is_speck(shape: Shape) -> bool:
        near = [
            rules[i]
            for i in index.meeting(shape.box)
            if rules[i].box.grown(rules[i].paint.width + 1.6).contains(shape.box)
        ]
        return (
            max(shape.box.width, shape.box.height) <= 6
            and any(tint_distance(rule.paint.color, shape.paint.color) < MATCH for rule in near)
            and len(near) > 1
        )

    return [shape for shape in shapes if not is_speck(shape)]


def _without_rims(shapes: Sequence[Shape]) -> list[Shape]:
    """A marker with an outline in another shade is traced twice: keep one, with the fill."""
    markers = [shape for shape in shapes if isinstance(shape, Polygon)]
    if len(markers) < 2:
        return list(shapes)
    dropped: set[Shape] = set()
    for i, j in KDTree([marker.box.center for marker in markers]).query_pairs(1.6):
        inner, outer = sorted((markers[i], markers[j]), key=lambda marker: marker.box.area)
        if inner.paint.color != outer.paint.color or inner.box.area < 0.8 * outer.box.area:
            dropped.add(inner if inner.box.area < 0.3 * outer.box.area else outer)
    return [shape for shape in shapes if shape not in dropped]


def _without_remains(shapes: Sequence[Shape], words: Sequence[Word]) -> list[Shape]:
    """Dull specks where a label was are what erasing left of it."""
    boxes = [word.text.box.grown(0.4 * word.text.size) for word in words if word.text.angle % 90 == 0]
    index = BoxIndex(boxes)

    def is_remains(shape: Shape) -> bool:
        dull = max(shape.paint.color) - min(shape.paint.color) < 60 and straight_dim(shape, 1) is None
        return dull and any(
            boxes[i].contains(shape.box)
            and shape.box.shared_area(boxes[i].grown(-0.25 * boxes[i].height)) > 0
            and shape.box.area < 0.3 * boxes[i].area
            for i in index.meeting(shape.box)
        )

    return [shape for shape in shapes if not is_remains(shape)]


def _drop_outlines(ink: Ink, solid: Image, shapes: Sequence[Shape], em: float) -> None:
    """The borders of bars, and the seams between them, are no strokes of their own."""
    edges: Image = np.zeros(solid.shape, np.uint8)
    for shape in shapes:
        if isinstance(shape, Rect) and max(shape.box.width, shape.box.height) >= 0.7 * em:
            left, top, right, bottom = (round(edge - 0.5) for edge in shape.box)
            cv2.rectangle(edges, (left, top), (right, bottom), 1, 3)
    edges = cv2.dilate(edges, square(1 + 2 * (em > 14)))
    beyond = ink.contrast * (edges == 0)
    # What crosses an edge is still strong on both sides of it.
    crossing = cv2.morphologyEx(beyond, cv2.MORPH_CLOSE, square(9))
    np.minimum(ink.contrast, np.where(edges > 0, crossing, 255), out=ink.contrast)
