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
from chartloom.scene import Box, Color, Paint

_STRONG = 45  # levels of contrast, as a distance in RGB
_PALEST = 0.5  # share of its colour that the middle of a thin line keeps
_RADII = 70  # that are tried on each spoke, before the best is refined
_CLEAR, _GLIMPSED = 0.55, 0.2  # of a side that shows
_ALONG = np.linspace(0.04, 0.96, 24)


class _Strokes:
    """Thin ink, each pixel with the colour at the middle of its stroke."""

    def __init__(self, raster: Raster, web: Web, covered: Sequence[Box]) -> None:
        self.raster, self.web = raster, web
        ground = cv2.medianBlur(raster.pixels, 11).astype(np.float32)
        self.contrast = np.linalg.norm(raster.pixels - ground, axis=2)
        self.covered = np.zeros(self.contrast.shape, bool)
        for box in covered:
            self.covered[raster.window(box)] = True
        rows, columns = np.nonzero(self.contrast[1:-1, 1:-1] > _STRONG / 3)
        inside = np.hypot(columns + 1 + raster.box.left - web.centre[0], rows + 1 + raster.box.top - web.centre[1])
        self.spots = rows[inside < web.radius + 4] + 1, columns[inside < web.radius + 4] + 1
        down, across = (self.spots[i][:, None] + step.ravel() for i, step in enumerate(np.mgrid[-1:2, -1:2]))
        strongest = np.arange(len(down)), self.contrast[down, across].argmax(axis=1)
        self.cores = raster.pixels[down[strongest], across[strongest]].astype(np.float32)
        self.grounds = ground[self.spots]
        self.strengths = self.contrast[down[strongest], across[strongest]]
        lines = [path_of(web, np.full(len(web.angles), ring), web.is_round) for ring in web.rings]
        lines += [web.at(angle, [0, web.radius]) for angle in web.angles]
        self.on_grid = self.near(lines, 4)

    def near(self, paths: Sequence[Floats], width: int) -> np.ndarray:
        """Which of the pixels lie on lines of that width."""
        canvas = np.zeros(self.contrast.shape, np.uint8)
        fixed = [((path - self.raster.box[:2] - 0.5) * 16).round().astype(np.int32) for path in paths]
        return np.asarray(cv2.polylines(canvas, fixed, False, 1, width, shift=4))[self.spots] > 0

    def main_color(self) -> Color | None:
        own = (self.strengths > _STRONG) & ~self.on_grid & ~self.covered[self.spots]
        if own.sum() < self.web.radius / 2:
            return None
        return as_color(commonest(self.cores[own & (self.strengths >= np.quantile(self.strengths[own], 0.4))]))

    def evidence(self, colors: Sequence[Color]) -> list[np.ndarray]:
        """For each colour, how much of it there is in each pixel."""
        grid = [np.median(self.cores[self.on_grid], axis=0)] if self.on_grid.any() else []
        inks = np.array([*colors, *grid], np.float32)[:, None] - self.grounds
        seen = self.cores - self.grounds
        shares = ((inks * seen).sum(axis=2) / (inks**2).sum(axis=2).clip(1)).clip(_PALEST, 1.1)
        misses = np.linalg.norm(seen - shares[..., None] * inks, axis=2) + 12 * np.abs(1 - shares)
        misses[len(colors) :, ~self.on_grid] = np.inf
        owners = np.where(misses.min(axis=0) < 10 + 0.35 * self.strengths, misses.argmin(axis=0), -1)
        maps = [np.zeros(self.contrast.shape, np.float32) for _ in colors]
        for index, (amounts, color) in enumerate(zip(maps, colors, strict=True)):
            is_dull = max(color) - min(color) < 40  # and so may be mistaken for the grid
            amounts[self.spots] = (owners == index) * self.contrast[self.spots] / self.strengths
            amounts[self.spots] *= 1 - 0.6 * is_dull * self.on_grid
        return maps


def traced_outlines(
    raster: Raster, web: Web, colors: Sequence[Color], covered: Sequence[Box], em: float
) -> tuple[list[Outline | None], bool]:
    """One for each colour, or for the main colour where none is given, and whether other strokes are left over."""
    strokes = _Strokes(raster, web, covered)
    colors = colors or list(filter(None, [strokes.main_color()]))
    outlines: list[Outline | None] = []
    explained = strokes.on_grid | strokes.covered[strokes.spots]
    for color, amounts in zip(colors, strokes.evidence(colors), strict=True):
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
    return outlines, bool(((strokes.strengths > _STRONG) & ~explained).sum() > 0.6 * web.radius)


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
