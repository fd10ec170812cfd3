"""The series of a radar in a picture: for each colour, the closed line from spoke to spoke that covers most of it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from chartloom.reading.geometry import Floats
from chartloom.reading.looks import Look
from chartloom.reading.radars.outlines import Outline, path_of
from chartloom.reading.radars.webs import Web
from chartloom.reading.raster import Raster, as_color, commonest
from chartloom.reading.thin_ink import STRONG, ThinInk
from chartloom.scene import Box, Color, Paint

_RADII = 70  # that are tried on each spoke, before the best is refined
_CLEAR, _GLIMPSED = 0.55, 0.2  # of a side that shows
_ALONG = np.linspace(0.04, 0.96, 24)


def traced_outlines(
    raster: Raster, web: Web, colors: Sequence[Color], covered: Sequence[Box], em: float
) -> tuple[list[Outline | None], bool]:
    """One for each colour, or for the main colour where none is given, and whether other strokes are left over."""
    rings = [path_of(web, np.full(len(web.angles), ring), web.is_round) for ring in web.rings]
    strokes = ThinInk(raster, [*rings, *(web.at(angle, [0, web.radius]) for angle in web.angles)])
    is_print = np.zeros(strokes.contrast.shape, bool)
    for box in covered:
        is_print[raster.window(box)] = True
    offsets = np.column_stack(strokes.spots[::-1]) + raster.box[:2] - web.centre
    explained = strokes.on_grid | is_print[strokes.spots] | (np.hypot(*offsets.T) > web.radius + 4)
    own = (strokes.strengths > STRONG) & ~explained
    if not colors and own.sum() > web.radius / 2:
        purest = own & (strokes.strengths >= np.quantile(strokes.strengths[own], 0.4))
        colors = [as_color(commonest(strokes.cores[purest]))]
    outlines: list[Outline | None] = []
    for color, amounts in zip(colors, strokes.amounts(colors), strict=True):
        radii, shown, is_curved = _follow(raster, web, amounts, False)
        if web.is_round and shown.mean() < 0.8:
            radii, shown, is_curved = max(
                (radii, shown, False), _follow(raster, web, amounts, True), key=lambda fit: fit[1].mean()
            )
        before = np.roll(shown, 1)
        unseen = np.flatnonzero((np.maximum(shown, before) < _CLEAR) | (np.minimum(shown, before) < _GLIMPSED)).tolist()
        is_found = shown.mean() > 0.3 and radii.max() > em
        outlines.append(Outline(Look(Paint(stroke=color), stroked=True), radii, unseen) if is_found else None)
        if is_found:
            corners = [np.array([corner, corner]) for corner in web.at(web.angles, radii)]
            explained |= strokes.near([path_of(web, radii, is_curved)], 6) | strokes.near(corners, round(1.3 * em))
    return outlines, bool(((strokes.strengths > STRONG) & ~explained).sum() > 0.6 * web.radius)


def _sampled(raster: Raster, amounts: np.ndarray, points: Floats) -> np.ndarray:
    x, y = (points - raster.box[:2] - 0.5).astype(np.float32).reshape(-1, len(_ALONG), 2).transpose(2, 0, 1)
    return np.asarray(cv2.remap(amounts, x, y, cv2.INTER_LINEAR)).reshape(points.shape[:-1])


def _follow(raster: Raster, web: Web, amounts: np.ndarray, is_curved: bool) -> tuple[Floats, Floats, bool]:
    """The radius on each spoke, and the share that shows of the side that starts there."""
    count, step = len(web.angles), (web.radius + 2) / _RADII
    options = np.tile(step * np.arange(1, _RADII + 1), (count, 1))
    for blur, spread in ((max(0.6 * step, 1), 1.5 * step), (1.0, 0.8), (0.8, 0)):
        soft = cv2.GaussianBlur(amounts, (0, 0), blur)
        gains = [
            _sampled(
                raster,
                soft,
                web.between(i, options[i, :, None, None], options[(i + 1) % count, :, None], _ALONG, is_curved),
            ).mean(axis=2)
            for i in range(count)
        ]
        radii = options[np.arange(count), _best_round(gains)]
        options = radii[:, None] + np.linspace(-spread, spread, 15)
    wide = cv2.dilate(amounts, np.ones((2, 2), np.uint8))
    sides = [web.between(i, radii[i], radii[(i + 1) % count], _ALONG, is_curved) for i in range(count)]
    return radii, (_sampled(raster, wide, np.array(sides)) > 0.45).mean(axis=1), is_curved


def _best_round(gains: Sequence[np.ndarray]) -> list[int]:
    """The choices that gain most around a cycle. Of three laps, the middle one has forgotten where they began."""
    totals, steps = np.zeros(len(gains[0])), []
    for gain in [*gains] * 3:
        reached = totals[:, None] + gain
        steps.append(reached.argmax(axis=0))
        totals = reached.max(axis=0)
    path = [int(totals.argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    return path[::-1][len(gains) : 2 * len(gains)]
