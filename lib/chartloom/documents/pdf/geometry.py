"""The outlines, matrices and clips of pdfium's page objects."""

from __future__ import annotations

from collections import deque
from ctypes import c_float
from itertools import repeat

import numpy as np

from chartloom.documents.drawing.matrix import Matrix, compose, map_box
from chartloom.documents.drawing.subpaths import MOVE, Subpath, is_rectangle, subpath
from chartloom.documents.pdf import calls
from chartloom.documents.pdf.calls import Handle, Slots
from chartloom.scene import Box


class Geometry:
    """In each method, `outer` maps the page or form that holds the object to the display."""

    def __init__(self) -> None:
        self._six = Slots(c_float, 6)
        self._points = Slots(c_float, 256)
        self._clip_boxes: dict[tuple[Handle, Matrix], Box] = {}

    def matrix(self, handle: Handle, outer: Matrix) -> Matrix:
        calls.object_matrix(handle, self._six.start)
        return compose(self._six.values[:], outer)

    def bounds(self, handle: Handle, outer: Matrix) -> Box:
        calls.object_bounds(handle, *self._six.each[:4])
        return map_box(Box(*self._six.values[:4]), outer)

    def outline(self, path: Handle, matrix: Matrix) -> list[Subpath]:
        return self._subpaths(list(map(calls.segment, repeat(path), range(calls.segment_count(path)))), matrix)

    def clip(self, handle: Handle, outer: Matrix, visible: Box) -> Box | None:
        """The part of `visible` that the object's clips leave, or None."""
        clip = calls.clip_of(handle)
        box: Box | None = visible
        for index in range(calls.clip_path_count(clip)):
            key = calls.clip_segment(clip, index, 0), outer  # objects under one clip share its points
            if key not in self._clip_boxes:
                boxes = [path.box for path in self._clip_outline(clip, index, outer)]
                self._clip_boxes[key] = Box.around(boxes) if boxes else Box.at(-1, -1)
            box = box and box.intersection(self._clip_boxes[key])
        return box

    def innermost_clip(self, handle: Handle, outer: Matrix) -> list[Subpath]:
        """The last clip that is more than a rectangle, or else the last: a shape is often clipped again to its box."""
        clip = calls.clip_of(handle)
        outlines = [self._clip_outline(clip, index, outer) for index in range(calls.clip_path_count(clip))]
        shaped = [outline for outline in outlines if len(outline) > 1 or (outline and not is_rectangle(outline[0]))]
        return (shaped or outlines or [[]])[-1]

    def _clip_outline(self, clip: Handle, index: int, outer: Matrix) -> list[Subpath]:
        places = range(calls.clip_segment_count(clip, index))
        return self._subpaths(list(map(calls.clip_segment, repeat(clip), repeat(index), places)), outer)

    def _subpaths(self, segments: list[Handle], matrix: Matrix) -> list[Subpath]:
        count = len(segments)
        if 2 * count <= len(self._points.each):
            start, values = self._points.start, self._points.values
        else:
            values = np.empty(2 * count, np.float32)
            start = values.ctypes.data
        stop = start + 8 * count
        deque(map(calls.segment_point, segments, range(start, stop, 8), range(start + 4, stop, 8)), maxlen=0)
        controls = values.tolist() if isinstance(values, np.ndarray) else values[: 2 * count]
        verbs = bytes(map(calls.segment_type, segments))
        paths, first = [], 0
        while first < count:
            after = verbs.find(MOVE, first + 1)
            after = count if after < 0 else after
            if after - first > 1:
                closed = bool(calls.segment_closes(segments[after - 1]))
                paths.append(subpath(controls[2 * first : 2 * after], verbs[first:after], closed, matrix))
            first = after
        return paths
