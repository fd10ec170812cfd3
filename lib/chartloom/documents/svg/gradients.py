"""Linear gradients that fill rectangles. A scene gives each its mean colour, but a colour bar is read from the ramp."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chartloom.scene import Box

Stop = tuple[float, float, float, float, float]  # offset, red, green, blue and opacity


@dataclass(frozen=True)
class PlacedGradient:
    stops: tuple[Stop, ...]
    start: tuple[float, float]  # on the page
    end: tuple[float, float]
    visible: Box

    def drawn_over(self, pixels: NDArray[np.uint8], box: Box, scale: float) -> NDArray[np.uint8]:
        window, run = self.visible.intersection(box), np.subtract(self.end, self.start)
        if window is None or not run.any():
            return pixels
        left, top, right, bottom = (round((edge - box[side % 2]) * scale) for side, edge in enumerate(window))
        patch = pixels[top:bottom, left:right]
        rows, columns = np.ogrid[top : top + patch.shape[0], left : left + patch.shape[1]]
        x, y = box.left + (columns + 0.5) / scale - self.start[0], box.top + (rows + 0.5) / scale - self.start[1]
        along = (x * run[0] + y * run[1]) / (run @ run)
        offsets, *channels, _ = np.array(self.stops).T
        for channel, levels in enumerate(channels):
            patch[..., channel] = np.interp(along, np.maximum.accumulate(offsets), levels).round()
        return pixels
