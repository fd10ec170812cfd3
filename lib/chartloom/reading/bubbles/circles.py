"""Finds a picture's bubbles by their rims, which still show where they overlap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import tau
from typing import NamedTuple

import cv2
import numpy as np

from chartloom.reading.geometry import Floats, fit_circle
from chartloom.reading.raster import Raster, apart, as_color, commonest
from chartloom.scene import Box, Color

_LEAST_STEP = 10  # levels across a rim
_SMALLEST = 2.4  # pixels of radius
_SEEN, _SEEN_OF_SMALL = 0.42, 0.7  # of a rim
_MOST_TRIED = 1200
_MOST_COLORS = 40
_MOST_EDGES = 60_000


class Circle(NamedTuple):
    centre: Floats
    radius: float
    color: Color
    is_plain: bool  # of one colour where no other circle lies, so that nothing is hidden in it


def find_circles(raster: Raster, covered: Sequence[Box], largest: float) -> list[Circle]:
    points, normals = _edges(raster, covered)
    if not 0 < len(points) <= _MOST_EDGES:
        return []
    rims: list[tuple[Floats, float]] = []
    is_free = np.ones(len(points), bool)
    for guess in _centres(points, normals, raster.pixels.shape[:2], largest):
        near = np.flatnonzero(is_free & (np.abs(points - guess).max(axis=1) < largest + 3))
        while rim := _rim(points[near], normals[near], guess):
            rims.append(rim)
            offsets = points[near] - rim[0]
            reach = np.hypot(*offsets.T)
            is_own = (np.abs(reach - rim[1] + 1) < 2.8) & (np.abs((offsets * normals[near]).sum(axis=1)) > 0.8 * reach)
            is_free[near[is_own]] = False
            near = near[~is_own]
    return _painted(raster, rims)


def _edges(raster: Raster, covered: Sequence[Box]) -> tuple[Floats, Floats]:
    """Where the colour changes fastest, to a fraction of a pixel, and the direction across. Rules are left out."""
    smooth = cv2.GaussianBlur(raster.pixels.astype(np.float32), (0, 0), 0.7)
    slopes = np.array([cv2.Scharr(smooth, cv2.CV_32F, *order) / 32 for order in ((1, 0), (0, 1))])
    strengths = np.hypot(*slopes)
    strength = strengths.max(axis=2)
    is_edge = strength > _LEAST_STEP / 2.5
    for box in covered:
        is_edge[raster.window(box)] = False
    rows, columns = np.nonzero(is_edge)
    normals = (slopes[:, rows, columns, strengths[rows, columns].argmax(axis=1)] / strength[rows, columns]).T
    step = np.where(np.abs(normals) >= np.abs(normals[:, ::-1]), 1, 0)
    before, after = (
        np.pad(strength, 1)[rows + 1 + way * step[:, 1], columns + 1 + way * step[:, 0]] for way in (-1, 1)
    )
    own = strength[rows, columns]
    shift = 0.5 * (before - after) / np.minimum(before + after - 2 * own, -1e-6)
    kept = (own > before) & (own >= after)
    for dim, kernel in enumerate(((21, 1), (1, 21))):
        upright = np.zeros(strength.shape, np.uint8)
        upright[rows, columns] = np.abs(normals[:, dim]) > 0.999
        kept &= cv2.morphologyEx(upright, cv2.MORPH_OPEN, np.ones(kernel, np.uint8))[rows, columns] == 0
    return (np.column_stack([columns, rows]) + 0.5 + step * shift[:, None])[kept], normals[kept].astype(float)


def _centres(points: Floats, normals: Floats, size: Sequence[int], largest: float) -> Iterator[Floats]:
    """The places that many edges face, the likeliest first."""
    votes = np.zeros(size[0] * size[1])
    for radius in np.arange(_SMALLEST, largest, 0.8):
        x, y = np.concatenate([points + radius * normals, points - radius * normals]).astype(int).T
        within = (x >= 0) & (y >= 0) & (x < size[1]) & (y < size[0])
        np.add.at(votes, (y * size[1] + x)[within], radius**-0.7)
    heights = cv2.GaussianBlur(votes.reshape(size), (0, 0), 1.0)
    rows, columns = np.nonzero((heights == cv2.dilate(heights, np.ones((5, 5), np.uint8))) & (heights > 0.9))
    for index in np.argsort(-heights[rows, columns])[:_MOST_TRIED]:
        yield np.array([columns[index], rows[index]]) + 0.5


def _rim(points: Floats, normals: Floats, centre: Floats) -> tuple[Floats, float] | None:
    """The most complete circle around about this centre. Of the two sides of a stroke it is the outer."""

    def facing(centre: Floats) -> tuple[Floats, Floats]:
        offsets = points - centre
        reach = np.hypot(*offsets.T)
        faces = np.abs((offsets * normals).sum(axis=1)) > np.where(reach < 6, 0.85, 0.96) * reach
        return points[faces], reach[faces]

    own, reach = facing(centre)
    if len(own) < 9:
        return None
    counts = np.convolve(np.bincount((2 * reach).astype(int), minlength=12), np.ones(4), "same")
    cover = counts / np.maximum(np.arange(len(counts)) / 2, 3) / tau
    if cover.max() < 0.8 * _SEEN:
        return None
    radius = float(cover.argmax()) / 2
    for slack in (1.6, 1.0, 0.6):
        on = np.abs(reach - radius) < slack
        if on.sum() < 9:
            return None
        centre, radius = fit_circle(own[on])
        own, reach = facing(centre)
        outside = reach[(reach > radius + 0.6) & (reach < radius + 3.5)]
        if slack > 0.6 and len(outside) > 0.4 * on.sum():
            radius = float(np.median(outside))
    offsets = own[np.abs(reach - radius) < 0.45] - centre
    sectors = int(np.clip(tau * radius / 2, 8, 48))
    seen = len(np.unique((np.arctan2(*offsets.T) % tau / tau * sectors).astype(int))) / sectors
    return (centre, radius) if radius >= _SMALLEST and seen >= (_SEEN if radius > 6 else _SEEN_OF_SMALL) else None


def _painted(raster: Raster, rims: Sequence[tuple[Floats, float]]) -> list[Circle]:
    smooth = cv2.medianBlur(raster.pixels, 5)
    circles = []
    for centre, radius in rims:
        rows, columns = raster.window(Box.at(*centre.tolist()).grown(radius))
        grid = np.moveaxis(np.mgrid[rows, columns][::-1], 0, -1) + 0.5
        inside = np.linalg.norm(grid - centre, axis=2) < max(radius - 3.5, 0.5 * radius)
        alone = inside.copy()
        for other, reach in rims:
            apart_by = float(np.hypot(*(other - centre)))
            if other is not centre and reach - radius < apart_by < radius + reach + 2:
                alone &= np.linalg.norm(grid - other, axis=2) > reach + 1.5
        colors = smooth[rows, columns][alone if alone.sum() > 3 else inside]
        if len(colors):
            color = commonest(colors)
            circles.append(Circle(centre, radius, as_color(color), bool((apart(colors, color) < 14).mean() > 0.9)))
    ground = commonest(raster.pixels.reshape(-1, 3))
    return [_unblended(circle, circles, ground) for circle in circles]


def _unblended(circle: Circle, circles: Sequence[Circle], ground: Floats) -> Circle:
    """A see-through bubble within a larger one shows a blend of the two. Its own colour is one of the others'."""

    def host_of(inner: Circle) -> Circle | None:
        return next(
            (
                c
                for c in circles
                if np.hypot(*(c.centre - inner.centre)) < c.radius - inner.radius + 2 and c.radius > inner.radius
            ),
            None,
        )

    host = host_of(circle)
    if host is None:
        return circle
    palette = np.array(
        [other.color for other in circles[:_MOST_COLORS] if host_of(other) is None] or [host.color], float
    )
    through = np.linspace(0, 0.8, 17)[:, None, None]
    blends = np.concatenate([palette + through * (host.color - ground), host.color + through * (palette - ground)])
    misses = apart(blends, circle.color).min(axis=0)
    return circle._replace(color=as_color(palette[misses.argmin()])) if misses.min() < 8 else circle
