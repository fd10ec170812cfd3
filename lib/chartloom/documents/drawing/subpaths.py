"""One stroke of the pen, from a move to the next, placed on the page with its curves flattened."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartloom.documents.drawing.matrix import Matrix, magnification
from chartloom.scene import Box, Coordinates

STRAIGHT, CURVED, MOVE = 0, 1, 2  # what each control point is; a cubic curve takes three. These are pdfium's codes.
SAME_PLACE = 0.01  # scene units
SMALL_OUTLINE = 24  # scene units across: a marker or a glyph, whose curves need few steps
FEW_POINTS = 16  # up to here plain Python is quicker than NumPy


class Subpath(NamedTuple):
    xs: list[float]
    ys: list[float]
    box: Box
    closed: bool  # the first point is then not repeated at the end
    anchors: tuple[int, ...] | None

    @property
    def points(self) -> Coordinates:
        return np.array((self.xs, self.ys)).T


def subpath(controls: Sequence[float], verbs: bytes, closed: bool, matrix: Matrix) -> Subpath:
    """`controls` alternates x and y, and `verbs` has one code for each pair."""
    a, b, c, d, e, f = matrix
    anchors = None
    xs: list[float] = []
    ys: list[float] = []
    if len(verbs) <= FEW_POINTS and CURVED not in verbs:
        numbers = iter(controls)
        for x in numbers:
            y = next(numbers)
            xs.append(a * x + c * y + e)
            ys.append(b * x + d * y + f)
    else:
        points = np.array(controls).reshape(-1, 2)
        if CURVED in verbs:
            small = (max(controls[::2]) - min(controls[::2])) * magnification(matrix) < SMALL_OUTLINE
            plan = _flattening if len(verbs) > 500 else _remembered_flattening
            sources, weights, anchors = plan(verbs, 4 if small else 12)
            points = (weights @ points[sources])[:, 0]
        affine = np.array(matrix).reshape(3, 2)
        xs, ys = (points.dot(affine[:2]) + affine[2]).T.tolist()
    while len(xs) > 3 and abs(xs[0] - xs[-1]) < SAME_PLACE and abs(ys[0] - ys[-1]) < SAME_PLACE:
        del xs[-1], ys[-1]
        closed = True
        if anchors and anchors[-1] == len(xs):
            anchors = anchors[:-1]
    return Subpath(xs, ys, Box(min(xs), min(ys), max(xs), max(ys)), closed, anchors)


def _flattening(verbs: bytes, steps: int) -> tuple[NDArray[np.intp], NDArray[np.float64], tuple[int, ...]]:
    """For each flattened point, the four control points that it blends and their weights; then the anchors."""
    curved = np.frombuffer(verbs, np.uint8) == CURVED
    curved[0] = False
    ends = np.flatnonzero(~curved | (np.cumsum(curved) % 3 == 0))
    counts = np.where(curved[ends], steps, 1)
    anchors = np.cumsum(counts) - 1
    t = 1 - (np.repeat(anchors, counts) - np.arange(anchors[-1] + 1)) / steps
    weights = np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3], axis=1)
    sources = np.maximum(np.repeat(ends, counts)[:, None] + np.arange(-3, 1), 0)
    return sources, weights[:, None, :], tuple(anchors.tolist())


_remembered_flattening = lru_cache(maxsize=512)(_flattening)


def signed_area(path: Subpath) -> float:
    xs, ys = path.xs, path.ys
    return sum((xs[i - 1] - xs[i]) * (ys[i - 1] + ys[i]) for i in range(len(xs))) / 2


def is_rectangle(path: Subpath) -> bool:
    """Whether the outline runs round its own box, allowing for spare points and slightly rounded corners."""
    xs, ys, (left, top, right, bottom), _, anchors = path
    if len(xs) == 4 and anchors is None:
        (x0, x1, x2, x3), (y0, y1, y2, y3) = xs, ys
        across_first = abs(y0 - y1) + abs(x1 - x2) + abs(y2 - y3) + abs(x3 - x0)
        down_first = abs(x0 - x1) + abs(y1 - y2) + abs(x2 - x3) + abs(y3 - y0)
        return min(across_first, down_first) < 4 * SAME_PLACE
    if right - left < SAME_PLACE or bottom - top < SAME_PLACE:
        return True
    if not 4 <= len(anchors or xs) <= FEW_POINTS:
        return False
    for i in anchors or range(len(xs)):
        if min(xs[i] - left, right - xs[i], ys[i] - top, bottom - ys[i]) > SAME_PLACE:
            return False
    least_share = 0.999 if anchors is None else 0.93  # a circle fills 0.79 of its box
    if anchors is not None and len(anchors) < 6:  # too few for two rounded corners: a smoothed area
        least_share = 0.999
    return abs(signed_area(path)) >= least_share * path.box.area


def encloses(outer: Subpath, inner: Subpath) -> bool:
    if not outer.box.contains(inner.box) or outer.box == inner.box:
        return False
    x, y, xs, ys = inner.xs[0], inner.ys[0], outer.xs, outer.ys
    crossings = sum(
        x < xs[i] + (y - ys[i]) * (xs[i - 1] - xs[i]) / (ys[i - 1] - ys[i])
        for i in range(len(xs))
        if (ys[i] > y) != (ys[i - 1] > y)
    )
    return crossings % 2 == 1
