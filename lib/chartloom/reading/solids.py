"""Bars drawn in three dimensions, where it is unclear which edge meets the scale."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chartloom.reading.doubts import GRAVE, Doubt
from chartloom.reading.geometry import envelope
from chartloom.scene import Box, Polygon, Shape

SOLID = Doubt(GRAVE, "the bars are drawn in 3-D, which shifts their ends against the axis")
_MOST_SHAPES = 500


def has_solid_bars(shapes: Sequence[Shape], plot: Box, em: float, pixel: float) -> bool:
    """Whether several marks have a face that is a slanted parallelogram."""
    faces = [
        shape
        for shape in shapes
        if isinstance(shape, Polygon)
        and shape.paint.fill
        and min(shape.box.width, shape.box.height) > 0.3 * em
        and max(shape.box.width, shape.box.height) > 2 * em
        and plot.holds(*shape.box.center)
    ]
    slack = max(1.2 * pixel, 0.03 * em)
    return len(faces) <= _MOST_SHAPES and sum(any(_recedes(face, dim, slack) for dim in (0, 1)) for face in faces) > 2


def _recedes(face: Polygon, dim: int, slack: float) -> bool:
    """Both ends are straight and parallel, and lead up and to the right."""
    if face.box.size(dim) > 0.6 * face.box.size(1 - dim):
        return False
    places = face.box.low(dim) + face.box.size(dim) * np.array([0.2, 0.5, 0.8])
    ends = np.array(envelope(face.points, places, dim))
    rises = ends[:, 0] - ends[:, 2]
    is_straight = (np.abs(ends[:, 1] - ends[:, ::2].mean(axis=1)) < slack).all()
    is_long = (ends[1] - ends[0]).min() > 2 * face.box.size(dim) / 3
    return bool(is_straight and is_long and rises.min() > 1.5 * slack and np.ptp(rises) < slack + 0.3 * rises.max())
