"""A legend entry: a name, and the key beside it that looks like its series."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import Look
from chartloom.reading.marks.markers import find_markers
from chartloom.scene import Box, Line, Paint, Rect, Shape, Text

_TILE = 225  # the darkest channel of a key's background

# In text heights.
_KEY_GAP = 2.3
_KEY_WIDTH = 7.0
_KEY_HEIGHT = 2.7


@dataclass(frozen=True, eq=False)
class LegendEntry:
    texts: tuple[Text, ...]
    shapes: tuple[Shape, ...]
    look: Look
    patch: bool  # its key is a filled swatch with no line
    after: bool = False  # its key follows the name

    @property
    def name(self) -> str:
        return " ".join(text.content for text in self.texts)

    @cached_property
    def key(self) -> Box:
        return Box.around(shape.box for shape in self.shapes)

    @cached_property
    def box(self) -> Box:
        return Box.around([self.key, *(text.box for text in self.texts)])


def entry_of(
    text: Text, after: bool, shapes: Sequence[Shape], index: BoxIndex, texts: BoxIndex, pixel: float
) -> LegendEntry | None:
    em, box = text.size, text.box
    sign, edge = (1, box.right) if after else (-1, box.left)

    def depth(shape: Shape) -> float:
        return sign * ((shape.box.left if after else shape.box.right) - edge)

    zone = box.grown(0, 0.4 * em).spanning(0, *sorted((edge, edge + sign * (_KEY_GAP + _KEY_WIDTH) * em)))
    near = [
        shape
        for shape in (shapes[i] for i in index.meeting(zone))
        if depth(shape) > -0.15 * em
        and shape.box.width <= _KEY_WIDTH * em
        and shape.box.height <= _KEY_HEIGHT * em
        and -0.55 * em <= shape.box.mid(1) - box.mid(1) <= 0.75 * em
    ]
    level = [shape for shape in near if abs(shape.box.mid(1) - box.mid(1)) <= 0.45 * em] or near
    first = min(level, key=depth, default=None)
    if first is None or depth(first) > _KEY_GAP * em:
        return None
    parts, key = [first], first.box
    for shape in sorted(near, key=depth):
        if (
            shape is not first
            and not (pixel and _is_side_of_frame(shape, key, em))
            and shape.box.distance(key) <= (0.5 if pixel else 0.3) * em
            # Data may pass close by, but not level with the key.
            and abs(shape.box.mid(1) - first.box.mid(1))
            < (0.3 if pixel and shape.box.overlap(key, 0) < 2 else 0.6) * em
        ):
            parts.append(shape)
            key = Box.around([key, shape.box])
    between = Box(min(edge, key.right), key.mid(1), max(edge, key.left), key.mid(1)).grown(-0.2 * em, 0)
    if (
        key.width > _KEY_WIDTH * em
        or max(key.width, key.height) < (0.4 if pixel else 0.25) * em
        or (between.width > 0 and texts.meeting(between))
    ):
        return None
    look, patch = _look_of(parts, em, pixel)
    return LegendEntry((text,), tuple(parts), look, patch, after)


def _is_side_of_frame(shape: Shape, key: Box, em: float) -> bool:
    return shape.box.width < 0.2 * em and shape.box.height > em and shape.box.overlap(key, 0) < -0.15 * em


def _look_of(parts: list[Shape], em: float, pixel: float) -> tuple[Look, bool]:
    parts = [part for part in parts if not _is_tile(part, parts, em)] or parts
    strokes = [s for s in parts if (isinstance(s, Line) or straight_dim(s, em) == 0) and s.box.width > s.box.height]
    stroke = max(strokes, key=lambda shape: shape.box.width, default=None)
    markers = find_markers(parts, em, pixel)
    marker = max(markers, key=lambda marker: marker.box.area, default=None)
    if stroke is not None and (marker is None or stroke not in marker.shapes):
        paint = stroke.paint if isinstance(stroke, Line) else Paint(stroke=stroke.paint.color)
        if pixel and marker is not None and marker.look.paint.fill:
            paint = replace(paint, stroke=marker.look.paint.fill)
        return Look(paint, marker.look.form if marker else (), stroked=True, diluted=bool(pixel)), False
    filled = [shape for shape in parts if shape.paint.fill]
    swatch = max(reversed(filled or parts), key=lambda shape: round(shape.box.area / em**2, 1))
    if marker is not None and swatch in marker.shapes:
        return marker.look, bool(filled)
    return Look(swatch.paint), bool(filled)


def _is_tile(shape: Shape, parts: Sequence[Shape], em: float) -> bool:
    """The pale square that a key is often drawn on."""
    if not isinstance(shape, Rect) or not shape.paint.fill or min(shape.paint.fill) <= _TILE:
        return False
    on_it = [part for part in parts if part is not shape and shape.box.grown(0.1 * em).contains(part.box)]
    return any(part.paint.fill or not (shape.paint.texture or isinstance(part, Rect)) for part in on_it)
