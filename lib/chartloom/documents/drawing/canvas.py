"""Collects painted paths as shapes, so that one picture gives one Scene however its author drew it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.documents.drawing.clipping import clip_shape
from chartloom.documents.drawing.ruling import is_only_ruling
from chartloom.documents.drawing.subpaths import SAME_PLACE, Subpath, encloses, is_rectangle, signed_area
from chartloom.scene import Box, Element, Line, Paint, Polygon, Rect, Scene, Shape

HOLE_REACH = 6  # a hole is looked for in the largest subpath and this many neighbours, which keeps the cost linear


class Canvas:
    def __init__(self, box: Box) -> None:
        self.box = box
        self._painted: list[tuple[Shape, Box]] = []  # each with its clip
        self._last_path = 0  # where the shapes of the latest path start

    def __len__(self) -> int:
        return len(self._painted)

    def is_only_ruled(self) -> bool:
        return is_only_ruling(shape for shape, _ in self._painted)

    def add_path(self, subpaths: Sequence[Subpath], paint: Paint, clip: Box, even_odd: bool = False) -> None:
        if paint.fill is not None and len(subpaths) > 1:
            outlines = [_shape(outer, paint, holes) for outer, holes in _with_holes(subpaths, even_odd)]
        else:
            outlines = [_shape(path, paint, ()) for path in subpaths]
        shapes = [shape for shape in outlines if shape]
        if len(shapes) == 2 and (whole := _rectangle_of(*shapes)):
            shapes = [whole]
        elif len(shapes) == 1 and self._painted and (whole := _rectangle_of(self._painted[-1][0], shapes[0])):
            self._painted[-1] = whole, clip
            return
        if shapes and not self._repaint(shapes):
            self._last_path = len(self._painted)
            self._painted += [(shape, clip) for shape in shapes]

    def _repaint(self, shapes: list[Shape]) -> bool:
        """Folds a stroke into the fill of the same geometry that came just before it, or a fill into the stroke."""
        if len(self._painted) - self._last_path != len(shapes):
            return False
        merged: list[tuple[Shape, Box]] = []
        for (before, clip), shape in zip(self._painted[self._last_path :], shapes, strict=True):
            if (before.paint.fill is None) == (shape.paint.fill is None):
                return False
            filled, stroked = (before, shape) if shape.paint.fill is None else (shape, before)
            if filled.paint.stroke is not None or not _same_outline(filled, stroked):
                return False
            pen = stroked.paint
            paint = replace(filled.paint, stroke=pen.stroke, width=pen.width, dashes=pen.dashes)
            merged.append((replace(filled, paint=paint), clip))
        self._painted[self._last_path :] = merged
        return True

    def scene(self, inserts: Sequence[tuple[int, Element]] = (), without: frozenset[int] = frozenset()) -> Scene:
        """Each of `inserts` is painted where the canvas had the given length; `without` are places left out."""
        elements: list[Element] = []
        chain: list[Line] = []
        chain_clip = self.box
        waiting = sorted(inserts, key=lambda entry: entry[0])[::-1]

        def end_chain() -> None:
            for line in _joined(chain):
                elements.extend([line] if chain_clip.contains(line.box) else clip_shape(line, chain_clip))
            chain.clear()

        for place, (element, clip) in enumerate(self._painted):
            if chain and not (isinstance(element, Line) and clip == chain_clip and _continues(chain[-1], element)):
                end_chain()
            while waiting and waiting[-1][0] <= place:
                elements.append(waiting.pop()[1])
            if place in without:
                continue
            if isinstance(element, Line):
                chain.append(element)
                chain_clip = clip
            elif clip.contains(element.box):
                elements.append(element)
            else:
                elements += clip_shape(element, clip)
        end_chain()
        return Scene(self.box, (*elements, *(element for _, element in reversed(waiting))))


def _shape(path: Subpath, paint: Paint, holes: Sequence[Subpath]) -> Shape | None:
    count = len(path.xs)
    shape: Line | Polygon
    if count > 2 and (path.closed or paint.fill is not None):
        if not holes and is_rectangle(path) and (path.closed or paint.stroke is None or path.box.area):
            return Rect(path.box, paint)
        if path.closed or path.box.area:
            shape = Polygon(path.points, paint, path.anchors, tuple(hole.points for hole in holes))
            vars(shape)["box"] = path.box  # fills the cached property, which is slow to work out for few points
            return shape
    if count < 2 or paint.stroke is None:
        return None
    shape = Line(path.points, paint if paint.fill is None else replace(paint, fill=None, texture=()), path.anchors)
    vars(shape)["box"] = path.box
    return shape


def _with_holes(subpaths: Sequence[Subpath], even_odd: bool) -> list[tuple[Subpath, list[Subpath]]]:
    sizes = [path.box.area for path in subpaths]
    largest_first = sorted(range(len(subpaths)), key=sizes.__getitem__, reverse=True)
    holes: dict[int, list[Subpath]] = {}  # by the index of the outline that they are cut from
    for index in largest_first:
        path = subpaths[index]
        near = (largest_first[0], *range(max(index - HOLE_REACH, 0), min(index + HOLE_REACH + 1, len(subpaths))))
        around = [other for other in near if sizes[other] > sizes[index] and encloses(subpaths[other], path)]
        outer = min(around, key=sizes.__getitem__, default=-1)
        if outer in holes and sizes[index] and (even_odd or signed_area(path) * signed_area(subpaths[outer]) < 0):
            holes[outer].append(path)
        else:
            holes[index] = []
    return [(subpaths[index], holes[index]) for index in sorted(holes)]


def _rectangle_of(one: Shape, other: Shape) -> Rect | None:
    """Programs that draw through a 3D pipeline fill a rectangle as two triangles."""
    if not (isinstance(one, Polygon) and isinstance(other, Polygon) and one.box == other.box):
        return None
    if len(one.points) != 3 or len(other.points) != 3 or one.paint != other.paint or one.paint.stroke is not None:
        return None
    corners = {(x, y) for x in one.box[::2] for y in one.box[1::2]}
    first, second = ({(x, y) for x, y in half.points.tolist()} for half in (one, other))
    if first | second != corners or len(first ^ second) != 2:
        return None
    (x0, y0), (x1, y1) = first ^ second
    return Rect(one.box, one.paint) if x0 != x1 and y0 != y1 else None


def _same_outline(filled: Shape, stroked: Shape) -> bool:
    if type(filled) is not type(stroked):
        return False
    if any(abs(one - other) > 5 * SAME_PLACE for one, other in zip(filled.box, stroked.box, strict=True)):
        return False
    return isinstance(filled, Rect) or isinstance(stroked, Rect) or len(filled.points) == len(stroked.points)


def _continues(before: Line, line: Line) -> bool:
    end, start = before.points, line.points
    meets = abs(end.item(-1, 0) - start.item(0, 0)) + abs(end.item(-1, 1) - start.item(0, 1)) < 2 * SAME_PLACE
    return meets and before.paint == line.paint


def _joined(chain: list[Line]) -> list[Line]:
    """Segments that meet are one line, unless all are level or upright: those are rules, such as two axes."""
    if len(chain) < 2 or all(min(line.box.width, line.box.height) < SAME_PLACE for line in chain):
        return chain
    points = np.concatenate([chain[0].points[:1], *(line.points[1:] for line in chain)])
    anchors, start = [0], 0
    for line in chain:
        anchors += [start + anchor for anchor in (line.anchors or range(len(line.points))) if anchor]
        start += len(line.points) - 1
    return [Line(points, chain[0].paint, None if len(anchors) == len(points) else tuple(anchors))]
