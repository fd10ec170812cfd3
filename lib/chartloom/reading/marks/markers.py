"""Point markers, whether drawn as one shape or as crossing strokes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from chartloom.reading.geometry import area_and_centroid
from chartloom.reading.looks import Look
from chartloom.scene import Box, Line, Polygon, Rect, Shape

THICKEST_LINE = 0.7  # text heights: a thicker one is more likely markers that run together
_LARGEST = 2.6  # text heights; round bubbles may be larger
_ROUND = 0.785  # the share of its box that a disc fills
_ELONGATED = 2.2
_EQUILATERAL = 0.866  # the height of such a triangle, to its side
_PALE = 245
_LARGEST_SPOT = 30  # pixels


@dataclass(frozen=True, eq=False, slots=True)
class Marker:
    x: float
    y: float
    box: Box
    look: Look
    shapes: tuple[Shape, ...]


@dataclass(frozen=True, eq=False)
class Spotted(Polygon):
    """The box of a marker that the network found in a picture."""

    form: tuple[float, ...] = ()


def find_markers(shapes: Sequence[Shape], em: float, pixel: float) -> list[Marker]:
    """Where the network has looked, only what it found is a marker, and bubbles too large for it."""
    spotted = [shape for shape in shapes if isinstance(shape, Spotted)]
    if not spotted:
        return _shaped_markers(shapes, em, pixel)
    large = [s for s in shapes if min(s.box.width, s.box.height) > _LARGEST_SPOT * pixel and not isinstance(s, Spotted)]
    return [
        *(Marker(*s.box.center, s.box, Look(s.paint, s.form, diluted=True), (s,)) for s in spotted),
        *_shaped_markers(large, em, pixel),
    ]


def _shaped_markers(shapes: Sequence[Shape], em: float, pixel: float) -> list[Marker]:
    markers: dict[tuple[int, int], list[Marker]] = defaultdict(list)
    strokes: dict[tuple[int, int], list[Shape]] = defaultdict(list)
    outlines: dict[tuple[int, float, float, float], tuple[float, float, float]] = {}
    for shape in shapes:
        box = shape.box
        long, short = max(box.width, box.height), min(box.width, box.height)
        cell = round(box.mid(0) * 20 / em), round(box.mid(1) * 20 / em)
        if isinstance(shape, Line):
            if len(shape.points) == 2 and long <= 2.5 * _LARGEST * em and not pixel:
                strokes[cell].append(shape)
        elif long > (0.2 * em if isinstance(shape, Rect) else 0) and (
            long <= _ELONGATED * short or (pixel and long <= 1.5 * em)
        ):
            fullness, across, down = 1.0, 0.0, 0.0
            if isinstance(shape, Polygon) and box.area > 0:
                # A scatter repeats one outline many times.
                key = (
                    len(shape.points),
                    round(box.width, 2),
                    round(box.height, 2),
                    round(shape.points[0, 1] - box.top, 2),
                )
                if pixel or key not in outlines:
                    area, (x, y) = area_and_centroid(shape.points)
                    outlines[key] = area / box.area, (x - box.mid(0)) / long, (y - box.mid(1)) / long
                fullness, across, down = outlines[key]
            if long <= _LARGEST * em or (abs(fullness - _ROUND) < 0.04 and long < 1.1 * short):
                markers[cell].append(_marker(shape, fullness, across, down, pixel))
    found = [marker for stack in markers.values() for marker in _topmost(stack)]
    for cell, crossing in strokes.items():
        sizes = [max(stroke.box.width, stroke.box.height) for stroke in crossing]
        if (
            len({stroke.points[0].round(2).tobytes() for stroke in crossing if isinstance(stroke, Line)}) > 1
            and len(crossing) <= 8
        ):
            box = Box.around(stroke.box for stroke in crossing)
            slanted = min(crossing[0].box.width, crossing[0].box.height) > 0.3 * sizes[0]
            if max(sizes) > min(1.2 * min(sizes), _LARGEST * em):  # error bars that cross at a point with no marker
                found += (
                    []
                    if slanted or cell in markers
                    else [Marker(*box.center, Box.at(*box.center), Look(crossing[0].paint), ())]
                )
                continue
            found.append(Marker(*box.center, box, Look(crossing[0].paint, (0.1, 0.5 * slanted, 0, 0)), tuple(crossing)))
    return found


def _marker(shape: Rect | Polygon, fullness: float, across: float, down: float, pixel: float) -> Marker:
    paint, box = shape.paint, shape.box
    hollow = paint.fill is None or (min(paint.fill) >= _PALE and paint.stroke is not None)
    if hollow and paint.fill:
        paint = type(paint)(None, paint.stroke, paint.width, paint.opacity)
    x, y = box.center
    long, short = max(box.width, box.height), min(box.width, box.height)
    corners = len(shape.points) if isinstance(shape, Polygon) and not pixel else 0
    if corners in (5, 10) or (corners == 3 and abs(short / long - _EQUILATERAL) < 0.02):
        x, y = x + across * long, y + down * long  # regular shapes are centred on their mass
    form = (round(2 * fullness, 1), round(3 * across, 1), round(3 * down, 1), 0.6 * hollow)
    return Marker(
        x, y, box, Look(paint, form, diluted=bool(pixel) and min(box.width, box.height) < 5 * pixel), (shape,)
    )


def _topmost(stack: list[Marker]) -> list[Marker]:
    """A marker drawn as a fill and then a ring, or over a white halo, is one marker."""
    if len(stack) == 1:
        return stack
    solid = [m for m in stack if m.look.paint.fill and min(m.look.paint.fill) < _PALE]
    if not solid or len(solid) == len(stack):
        return stack
    rest = tuple(shape for marker in stack if marker not in solid for shape in marker.shapes)
    return [Marker(m.x, m.y, m.box, m.look, m.shapes + rest) for m in solid]
