"""Finds a radar's grid in a picture, where it is faint and often lies under see-through fills."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import cos, pi, tau
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.geometry import Floats
from chartloom.reading.patches import patches_in
from chartloom.reading.quantiles import median_of
from chartloom.reading.radars.webs import MOST_SPOKES, SMALLEST, Web, even_angles, heading
from chartloom.reading.raster import Raster, runs_of
from chartloom.scene import Text

_FAINT = 5  # levels of contrast
_WINDOW, _QUICK_WINDOW = 7, 5  # pixels: OpenCV's median is ten times as fast up to 5
_MOST_CORNERS = 20  # a ring with more is as good as round
_SEEN = 0.45  # of a ring or a spoke

Outline = tuple[int, float]  # its corners, or 0 for a circle, and the angle of one
_CIRCLE: Outline = (0, 0.0)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def traced_webs(raster: Raster, texts: Sequence[Text], em: float) -> Iterator[Web]:
    grey = cv2.cvtColor(raster.pixels, cv2.COLOR_RGB2GRAY)
    is_print = np.zeros(grey.shape, bool)
    for text in texts:
        is_print[raster.window(text.box.grown(1.5))] = True
    if not _thin_lines(grey, is_print, em, _QUICK_WINDOW)[2]:
        return
    thin, mask, hulls = _thin_lines(grey, is_print, em, _WINDOW)
    found: list[Web] = []
    for hull in hulls:
        middle, radius = cv2.minEnclosingCircle(hull)
        centre = np.array(middle) + 0.5
        outline = None if any(web.box.holds(*centre) for web in found) else _outline(hull + 0.5 - centre)
        # Spokes that stick out of a round web give it the hull of a polygon.
        for guess in dict.fromkeys([outline, _CIRCLE] if outline else ()):
            if web := _fitted(mask, np.minimum(thin, 30) * mask, centre, radius, guess):
                found.append(web)
                yield web
                break


def _thin_lines(
    grey: NDArray[Any], is_print: NDArray[np.bool_], em: float, window: int
) -> tuple[NDArray[Any], NDArray[np.uint8], list[NDArray[np.int32]]]:
    """The contrast of lines that fill less than half of `window`, their mask, and the round shapes that they make."""
    thin = cv2.absdiff(grey, cv2.medianBlur(grey, window))
    faint = _FAINT + 3 * float(median_of(thin[::4, ::4].ravel()))
    mask = ((thin > faint) & ~is_print).view(np.uint8)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _NEIGHBOURS) > 2 * faint
    # The names on the outer ring break it, and may also join it to a frame, so it is sought with and without them.
    inks = cv2.dilate(mask, _NEIGHBOURS), (edges | is_print).view(np.uint8)
    return thin, mask, [hull for ink in inks for hull in _round_hulls(np.asarray(ink), is_print, em)]


def _round_hulls(ink: NDArray[np.uint8], is_print: NDArray[np.bool_], em: float) -> Iterator[NDArray[np.int32]]:
    """Of the patches of ink that are about as wide as they are high, and not rectangles."""
    patches, stats = patches_in(ink)
    for index in 1 + np.flatnonzero(stats[:, 2:4].min(axis=1) > 2 * SMALLEST * em)[:30]:
        own = ((patches == index) & ~is_print).view(np.uint8)
        if rims := cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            hull = cv2.convexHull(np.concatenate(rims))
            _, _, width, height = cv2.boundingRect(hull)
            if (
                width > 2 * SMALLEST * em
                and 0.8 < height / width < 1.25
                and cv2.contourArea(hull) < 0.9 * width * height
            ):
                yield np.asarray(hull, np.int32).reshape(-1, 2)


def _normals(outline: Outline) -> Floats:
    """Scaled so that the largest product with a point is the radius, along a spoke, of the ring through it."""
    corners, first = outline
    return heading(first + (np.arange(corners) + 0.5) * tau / corners) / cos(pi / corners)


def _ring_through(offsets: Floats, outline: Outline) -> Floats:
    return np.asarray((offsets @ _normals(outline).T).max(axis=-1) if outline[0] else np.hypot(*offsets.T))


def _outline(hull: Floats) -> Outline | None:
    """The circle or regular polygon that the hull follows, if any."""
    closed = np.vstack([hull, hull[:1]])
    run = np.concatenate([[0], np.hypot(*np.diff(closed, axis=0).T).cumsum()])
    points = np.column_stack([np.interp(np.linspace(0, run[-1], 240), run, closed[:, dim]) for dim in (0, 1)])

    def misfit(outline: Outline) -> float:
        radii = _ring_through(points, outline)
        return float(np.abs(radii / np.median(radii) - 1).mean()) + 0.001 * bool(outline[0])

    polygons = [(n, first) for n in range(3, _MOST_CORNERS + 1) for first in (0, pi / 2, pi / n)]
    best = min([_CIRCLE, *polygons], key=misfit)
    return best if misfit(best) < 0.02 else None


def _fitted(
    mask: NDArray[np.uint8], weights: NDArray[np.uint8], centre: Floats, radius: float, outline: Outline
) -> Web | None:
    rows, columns = np.nonzero(mask)
    points = np.column_stack([columns, rows]) + 0.5
    inside = np.flatnonzero(np.hypot(*(points - centre).T) < radius + 2)
    inside = inside[:: 1 + len(inside) // 6000]
    points, weight = points[inside], weights[rows[inside], columns[inside]].astype(float)

    def sharpness(middle: Floats) -> float:
        bins = (3 * _ring_through(points - middle, outline)).astype(int)
        return float((np.convolve(np.bincount(bins, weight), (1, 2, 3, 2, 1)) ** 2).sum())

    for step in (2, 1, 0.4, 0.15):
        centre = max((centre + step * np.array(move) for move in product(range(-2, 3), repeat=2)), key=sharpness)
    radii, around = np.arange(0, radius + 4, 0.25), np.linspace(0, tau, 720, endpoint=False)
    rays = heading(around) / _ring_through(heading(around), outline)[:, None]
    x, y = (centre - 0.5 + rays[:, None] * radii[:, None]).astype(np.float32).transpose(2, 0, 1)
    seen = cv2.remap(mask.astype(np.float32), x, y, cv2.INTER_LINEAR)  # by angle and radius
    cover = seen.mean(axis=0)
    rings = [
        float(np.average(radii[start:stop], weights=cover[start:stop] - 0.3))
        for start, stop in runs_of(cover > 0.3)
        if cover[start:stop].max() > _SEEN and radii[start] > 6 and radii[stop - 1] - radii[start] < 6
    ]
    if len(rings) < 2 or rings[-1] < 0.6 * radius:
        return None
    if rings[-1] < 0.93 * radius:  # the edge of a shaded disc
        rings.append(radius - 1)
    spokes = outline if outline[0] else _spokes(seen[:, (radii > 0.3 * radius) & (radii < 0.95 * radius)])
    return spokes and Web(centre, rings, even_angles(spokes[1], spokes[0]), not outline[0])


def _spokes(seen: np.ndarray) -> Outline | None:
    cover = np.maximum.reduce([np.roll(seen, shift, axis=0) for shift in (-1, 0, 1)]).mean(axis=1)
    for count in range(MOST_SPOKES, 2, -1):
        for first in (0, pi / 2, pi / count):
            own = cover[(even_angles(first, count) / tau * len(cover)).round().astype(int) % len(cover)]
            if own.min() > _SEEN:
                return count, first
    return None
