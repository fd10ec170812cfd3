"""The edges of areas: the markers along them, and in a picture their place to a fraction of a pixel."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chartloom.reading.geometry import distances_to_path
from chartloom.reading.marks.markers import Marker, Spotted
from chartloom.reading.marks.traces import Trace
from chartloom.scene import Coordinates, Scene

_REACH = 3  # pixels on each side of an edge
_DISTINCT, _FOREIGN = 15, 28  # levels: between two fills, and off the blend of them


def put_markers_on_areas(areas: Sequence[Trace], markers: list[Marker], dim: int, pixel: float) -> list[Marker]:
    """Markers along an edge only repeat it, but in a picture they show where its points are. Returns the others."""
    taken: set[Marker] = set()
    for area in areas:
        assert area.path is not None
        own = _along(area.path, markers)
        taken.update(own)
        area.marked = [m.box.mid(1 - dim) for m in own if pixel and min(m.box.width, m.box.height) > 4 * pixel]
        area.path = _through(area.path, own, dim)
        area.floor = None if area.floor is None else _through(area.floor, _along(area.floor, markers), dim)
    return [marker for marker in markers if marker not in taken]


def _along(path: Coordinates, markers: Sequence[Marker]) -> list[Marker]:
    away = distances_to_path(np.array([(marker.x, marker.y) for marker in markers]).reshape(-1, 2), path)
    return [marker for marker, distance in zip(markers, away, strict=True) if distance <= 0.6 * marker.box.height]


def _through(path: Coordinates, markers: Sequence[Marker], dim: int) -> Coordinates:
    """A traced edge goes around a marker, and the true one through its middle."""
    for marker in markers:
        if any(isinstance(shape, Spotted) for shape in marker.shapes):
            clear = np.abs(path[:, 1 - dim] - marker.box.mid(1 - dim)) > 0.8 * marker.box.size(1 - dim)
            path = np.vstack([path[clear], (marker.x, marker.y)])
            path = path[np.argsort(path[:, 1 - dim], kind="stable")]
    return path


def sharpen_edges(areas: Sequence[Trace], scene: Scene) -> None:
    if not areas or scene.render is None:
        return
    pixels = scene.render(scene.box, 1)
    for area in areas:
        assert area.path is not None
        area.path = _sharpened(area.path, pixels)
        area.floor = None if area.floor is None else _sharpened(area.floor, pixels)


def _sharpened(path: Coordinates, pixels: np.ndarray) -> Coordinates:
    """Each blended pixel counts by its share of the upper colour. Where a stroke or a third layer lies, it stays."""
    tops = path[:, 1].round().astype(int) - _REACH
    rows = (tops[:, None] + np.arange(-1, 2 * _REACH + 1)).clip(0, len(pixels) - 1)
    columns = pixels[rows, path[:, :1].astype(int).clip(0, pixels.shape[1] - 1)].astype(float)
    columns -= columns[:, -1:]
    upper, between = columns[:, :1], columns[:, 1:-1]
    span = (upper**2).sum(axis=2)
    shares = ((between * upper).sum(axis=2) / np.maximum(span, 1)).clip(0, 1)
    is_blend = (np.abs(between - shares[..., None] * upper).max(axis=(1, 2)) < _FOREIGN) & (span[:, 0] > _DISTINCT**2)
    is_blend &= (np.diff(shares, axis=1) < 0.15).all(axis=1) & (shares[:, 0] > 0.85) & (shares[:, -1] < 0.15)
    if is_blend.mean() < 0.3:
        return path
    shift = np.interp(
        np.arange(len(path)), np.flatnonzero(is_blend), (tops + shares.sum(axis=1) - path[:, 1])[is_blend]
    )
    return np.column_stack([path[:, 0], path[:, 1] + shift])
