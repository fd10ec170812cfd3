"""The strokes in part of a picture, sorted by colour, where the colours and the kind of line are already known."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.geometry import Floats
from chartloom.reading.raster import Raster
from chartloom.scene import Color

STRONG = 45  # levels of contrast, as a distance in RGB
_PALEST = 0.5  # share of its colour that the middle of a thin line keeps


class ThinInk:
    """`spots` are the rows and columns of its pixels, and the other arrays follow them."""

    def __init__(self, raster: Raster, grid: Sequence[Floats]) -> None:
        self.raster = raster
        ground = cv2.medianBlur(raster.pixels, 15).astype(np.float32)
        self.contrast = np.linalg.norm(raster.pixels - ground, axis=2)
        rows, columns = np.nonzero(self.contrast[1:-1, 1:-1] > STRONG / 3)
        self.spots = rows + 1, columns + 1
        down, across = (self.spots[i][:, None] + step.ravel() for i, step in enumerate(np.mgrid[-1:2, -1:2]))
        strongest = np.arange(len(down)), self.contrast[down, across].argmax(axis=1)
        self.cores = raster.pixels[down[strongest], across[strongest]].astype(np.float32)  # the stroke's middle
        self.strengths = self.contrast[down[strongest], across[strongest]]
        self.grounds = ground[self.spots]
        self.on_grid = self.near(grid, 4)

    def near(self, paths: Sequence[Floats], width: int) -> NDArray[np.bool_]:
        """Which of the pixels lie on lines of that width."""
        canvas = np.zeros(self.contrast.shape, np.uint8)
        fixed = [((path - self.raster.box[:2] - 0.5) * 16).round().astype(np.int32) for path in paths]
        return np.asarray(cv2.polylines(canvas, fixed, False, 1, width, shift=4))[self.spots] > 0

    def amounts(self, colors: Sequence[Color]) -> list[NDArray[np.float32]]:
        """For each colour, a picture of how much of it there is in each pixel."""
        grid = [np.median(self.cores[self.on_grid], axis=0)] if self.on_grid.any() else []
        inks = np.array([*colors, *grid], np.float32).reshape(-1, 1, 3) - self.grounds
        seen = self.cores - self.grounds
        shares = ((inks * seen).sum(axis=2) / (inks**2).sum(axis=2).clip(1)).clip(_PALEST, 1.1)
        misses = np.linalg.norm(seen - shares[..., None] * inks, axis=2) + 12 * np.abs(1 - shares)
        misses[len(colors) :, ~self.on_grid] = np.inf
        maps = [np.zeros(self.contrast.shape, np.float32) for _ in colors]
        for index, (amounts, color) in enumerate(zip(maps, colors, strict=True)):
            is_own = (misses.argmin(axis=0) == index) & (misses[index] < 10 + 0.35 * self.strengths)
            is_dull = max(color) - min(color) < 40  # and so may be mistaken for the grid
            amounts[self.spots] = (
                is_own * self.contrast[self.spots] / self.strengths * (1 - 0.6 * is_dull * self.on_grid)
            )
        return maps
