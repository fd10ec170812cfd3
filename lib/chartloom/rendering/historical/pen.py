"""Shapes as a pen draws them: lines waver and swell between their corners, which stay in place."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from chartloom.scene import Line, Paint, Polygon, Rect
from chartloom.scene.elements import Coordinates, Shape

# In pixels of the picture.
WAVER = 1.3  # the farthest that a line strays
_STEP, _WAVELENGTH = 6, 45
_OUTLINE_WIDTH = 1.5
_THINNEST_OUTLINED = 7  # an outline would hide the colour of anything thinner
_OUTLINE_INK = (58, 42, 30)


def inked(rng: Generator, shape: Shape, pixel: float) -> Iterator[Polygon]:
    """`pixel` is the size of one in the shape's units. A filled shape gets an outline, as a draughtsman gave it."""
    if isinstance(shape, Rect):
        left, top, right, bottom = shape.box
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    else:
        corners = shape.points
    path = corners if isinstance(shape, Line) else np.vstack([corners, corners[:1]])
    strokes = [_wavering(rng, start, end, pixel) for start, end in pairwise(path) if np.hypot(*(end - start)) > 0]
    paint, is_filled = shape.paint, shape.paint.fill is not None and not isinstance(shape, Line)
    if strokes and is_filled:
        yield Polygon(np.vstack(strokes), Paint(paint.fill, opacity=paint.opacity))
    if paint.stroke or (paint.opacity > 0.5 and min(shape.box.width, shape.box.height) > _THINNEST_OUTLINED * pixel):
        width = max(paint.width, _OUTLINE_WIDTH * pixel)
        yield from (Polygon(_swelling(rng, one, width), Paint(paint.stroke or _OUTLINE_INK)) for one in strokes)


def _drift(rng: Generator, count: int, knots: int) -> Coordinates:
    return np.interp(np.linspace(0, knots, count), np.arange(knots + 1), rng.uniform(-1, 1, knots + 1))


def _normal(start: Coordinates, end: Coordinates) -> Coordinates:
    dx, dy = end - start
    return np.asarray(np.array([-dy, dx]) / np.hypot(dx, dy), float)


def _wavering(rng: Generator, start: Coordinates, end: Coordinates, pixel: float) -> Coordinates:
    length = float(np.hypot(*(end - start))) / pixel
    along = np.linspace(0, 1, int(length / _STEP) + 2)
    held = np.minimum(1, np.minimum(along, 1 - along) * length / (2 * _STEP))
    astray = WAVER * pixel * held * _drift(rng, len(along), int(length / _WAVELENGTH) + 2)
    return np.asarray(start + along[:, None] * (end - start) + astray[:, None] * _normal(start, end), float)


def _swelling(rng: Generator, stroke: Coordinates, width: float) -> Coordinates:
    half = width / 2 * (1 + 0.4 * _drift(rng, len(stroke), len(stroke) // 5 + 1))
    side = half[:, None] * _normal(stroke[0], stroke[-1])
    return np.vstack([stroke + side, (stroke - side)[::-1]])
