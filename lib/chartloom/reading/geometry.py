"""Measurements of polylines and polygons."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from chartloom.scene import Coordinates, Rect, Shape

Floats = NDArray[np.float64]


def outline(shape: Shape) -> Coordinates:
    if isinstance(shape, Rect):
        left, top, right, bottom = shape.box
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    return shape.points


def area_and_centroid(points: Coordinates) -> tuple[float, tuple[float, float]]:
    here = points - points[0]
    following = np.concatenate([here[1:], here[:1]])
    cross = here[:, 0] * following[:, 1] - following[:, 0] * here[:, 1]
    twice = float(cross.sum())
    x, y = points.mean(axis=0) if abs(twice) < 1e-9 else points[0] + cross @ (here + following) / (3 * twice)
    return abs(twice) / 2, (float(x), float(y))


def length(points: Coordinates) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def distances_to_path(points: Coordinates, path: Coordinates) -> Floats:
    """From each point to the nearest place on a polyline."""
    step = np.diff(path, axis=0, append=path[-1:])
    squared = np.maximum((step**2).sum(axis=1), 1e-18)
    parts = []
    rows = max(1, 500_000 // len(path))  # bounds the memory
    for start in range(0, len(points), rows):
        offset = points[start : start + rows, None] - path[None]
        along = ((offset * step).sum(axis=2) / squared).clip(0, 1)
        parts.append(np.sqrt(((offset - along[..., None] * step) ** 2).sum(axis=2).min(axis=1)))
    return np.concatenate(parts) if parts else np.zeros(0)


def corners(path: Coordinates, tolerance: float) -> list[int]:
    """The indexes that Douglas-Peucker simplification keeps."""
    kept = {0, len(path) - 1}
    spans = [(0, len(path) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            away = distances_to_path(path[first + 1 : last], path[[first, last]])
            farthest = first + 1 + int(away.argmax())
            if away.max() > tolerance:
                kept.add(farthest)
                spans += [(first, farthest), (farthest, last)]
    return sorted(kept)


def envelope(polygon: Coordinates, places: Floats, dim: int = 0) -> tuple[Floats, Floats]:
    """The least and greatest coordinate of a polygon across `dim`, at each of the sorted `places`; NaN outside it."""
    start, end = polygon, np.roll(polygon, -1, axis=0)
    low, high = np.minimum(start[:, dim], end[:, dim]), np.maximum(start[:, dim], end[:, dim])
    first, last = np.searchsorted(places, low - 1e-6), np.searchsorted(places, high + 1e-6)
    counts = np.where(high > low + 1e-9, last - first, 0)
    edge = np.repeat(np.arange(len(polygon)), counts)
    at = first[edge] + np.arange(len(edge)) - np.repeat(np.cumsum(counts) - counts, counts)
    share = (places[at] - start[edge, dim]) / (end[edge, dim] - start[edge, dim])
    crossing = start[edge, 1 - dim] + share * (end[edge, 1 - dim] - start[edge, 1 - dim])
    least, greatest = np.full(len(places), np.nan), np.full(len(places), np.nan)
    np.fmin.at(least, at, crossing)
    np.fmax.at(greatest, at, crossing)
    return least, greatest


def encloses(polygon: Coordinates, x: float, y: float) -> bool:
    start, end = polygon, np.roll(polygon, -1, axis=0)
    crossing = (start[:, 1] > y) != (end[:, 1] > y)
    start, end = start[crossing], end[crossing]
    at = start[:, 0] + (y - start[:, 1]) / (end[:, 1] - start[:, 1]) * (end[:, 0] - start[:, 0])
    return bool((at > x).sum() % 2)


def fit_circle(points: Coordinates) -> tuple[Floats, float]:
    """By least squares. Points on a line give a circle around their middle."""
    mean = points.sum(axis=0) / len(points)
    shifted = points - mean
    squares = (shifted * shifted).sum(axis=1)
    (xx, xy), (_, yy) = (shifted.T @ shifted).tolist()
    across, down = (squares @ shifted / 2).tolist()
    spread = xx * yy - xy * xy
    is_bent = spread > 1e-14 * (xx + yy) ** 2
    x, y = ((across * yy - down * xy) / spread, (down * xx - across * xy) / spread) if is_bent else (0.0, 0.0)
    return mean + np.array((x, y)), ((xx + yy) / len(points) + x * x + y * y) ** 0.5
