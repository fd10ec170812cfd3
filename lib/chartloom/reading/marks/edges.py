"""Places the edges of areas in a picture to a fraction of a pixel."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from chartloom.reading.marks.traces import Trace
from chartloom.scene import Coordinates, Scene

_REACH = 3  # pixels on each side of an edge
_DISTINCT, _FOREIGN = 15, 28  # levels: between two fills, and off the blend of them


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
