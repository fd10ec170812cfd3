"""The grid of a radar chart: rings around one centre, and evenly spread spokes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import pi, tau

import numpy as np
from numpy.typing import ArrayLike

from chartloom.reading.geometry import Floats, fit_circle
from chartloom.reading.grouping import alike, chains
from chartloom.reading.looks import is_grey, shown
from chartloom.scene import Box, Coordinates, Line, Polygon, Rect, Shape

SMALLEST = 3.0  # text heights of radius
MOST_SPOKES = 30
_EXACT = 0.005  # of the radius


@dataclass(frozen=True)
class Web:
    centre: Floats
    rings: Sequence[float]  # from the innermost, measured along a spoke
    angles: Floats  # of the spokes, in radians clockwise from twelve o'clock
    is_round: bool
    shapes: frozenset[Shape] = frozenset()

    @property
    def radius(self) -> float:
        return self.rings[-1]

    @property
    def box(self) -> Box:
        return Box.at(*self.centre.tolist()).grown(self.radius)

    def at(self, angles: ArrayLike, radii: ArrayLike) -> Floats:
        return np.asarray(self.centre + np.asarray(radii)[..., None] * heading(angles))

    def between(self, spoke: int, first: ArrayLike, last: ArrayLike, along: Floats, is_curved: bool) -> Floats:
        """Points of the line from radius `first` on a spoke to `last` on the next. ggplot2 bends it round."""
        angle, turn = self.angles[spoke], tau / len(self.angles)
        if is_curved:
            return self.at(angle + turn * along, np.multiply(first, 1 - along) + np.multiply(last, along))
        return (
            self.at(angle, np.multiply(first, 1 - along))
            + self.at(angle + turn, np.multiply(last, along))
            - self.centre
        )


def heading(angles: ArrayLike) -> Floats:
    return np.stack([np.sin(angles), -np.cos(angles)], axis=-1)


def bearing(offsets: Floats) -> Floats:
    return np.asarray(np.arctan2(offsets[..., 0], -offsets[..., 1]) % tau)


def even_angles(first: float, count: int) -> Floats:
    """From the spoke at twelve o'clock, or the next after it."""
    turn = tau / count
    return (first + 0.02) % turn - 0.02 + turn * np.arange(count)


def drawn_webs(shapes: Sequence[Shape], em: float) -> Iterator[Web]:
    rings = [ring for shape in shapes if (ring := _as_ring(shape, em))]
    for group in alike(rings, lambda a, b: bool(np.hypot(*(a[1] - b[1])) < 0.3 * em)):
        radii = [float(np.mean(own)) for own in chains((ring[2] for ring in group), float, 0.1 * em)]
        if len(radii) < 2 or radii[-1] < SMALLEST * em:
            continue
        outer, centre = max(group, key=lambda ring: ring[2])[0], np.median([ring[1] for ring in group], axis=0)
        spokes = [
            shape
            for shape in shapes
            if isinstance(shape, Line)
            and shape.box.grown(0.3 * em).holds(*centre)
            and _is_spoke(shape, centre, radii[-1])
        ]
        starts = [min(spoke.points, key=lambda point: float(np.hypot(*(point - centre)))) for spoke in spokes]
        if starts and np.hypot(*(np.median(starts, axis=0) - centre)) < 0.3 * em:  # arcs are stored less exactly
            centre = np.median(starts, axis=0)
        is_round = len(outer.points) > MOST_SPOKES
        ends = np.concatenate([spoke.points for spoke in spokes]) if spokes and is_round else outer.points
        ends = ends[np.hypot(*(ends - centre).T) > 0.8 * radii[-1]]
        angles = [own[0] for own in chains(((bearing(ends - centre) + 0.01) % tau - 0.01).tolist(), float, 0.01)]
        if 3 <= len(angles) <= MOST_SPOKES and np.abs(np.diff(angles) - tau / len(angles)).max() < 0.02:
            own = frozenset([*spokes, *(ring[0] for ring in group)])
            yield Web(centre, radii, even_angles(angles[0], len(angles)), is_round, own)


def _as_ring(shape: Shape, em: float) -> tuple[Line | Polygon, Floats, float] | None:
    box = shape.box
    if isinstance(shape, Rect) or len(shape.points) < 3 or box.width < em or not 0.8 < box.height / box.width < 1.25:
        return None
    color = shown(shape.paint)
    if not is_grey(shape.paint.stroke or color) and min(color) < 200:
        return None  # a series whose values are all the same
    centre, radius = fit_circle(shape.points)
    if np.abs(np.hypot(*(shape.points - centre).T) - radius).max() > _EXACT * radius + 0.01 * em:
        return None
    angles = np.sort(bearing(shape.points - centre))
    gaps = np.diff(angles, append=angles[0] + tau)
    gaps = gaps[gaps > 1e-3]
    if not len(gaps):
        return None
    return (shape, centre, radius) if gaps.max() < pi / 8 or (len(gaps) > 2 and np.ptp(gaps) < 0.02) else None


def _is_spoke(line: Line, centre: Floats, radius: float) -> bool:
    offsets: Coordinates = line.points - centre
    reach = np.hypot(*offsets.T)
    across = heading(bearing(offsets[reach.argmax()]) + pi / 2)
    return bool(reach.max() > 0.8 * radius and np.abs(offsets @ across).max() < 2 * _EXACT * radius)
