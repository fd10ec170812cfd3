"""Finds the centres of point markers with a small network, where they overlap or are too thin to trace.

`scripts/networks/train_markers.py` rebuilds the weights from scenes that it draws itself.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr.detector import Image
from chartloom.reading.ocr.networks import open_network

WEIGHTS = Path(__file__).with_suffix(".onnx")
FORMS = ("round", "square", "diamond", "up", "down", "left", "right", "star", "plus", "cross", "fork", "dash", "bar")
STRIDE = 2  # pixels to a cell of the output
# The output's planes, which those of FORMS follow.
CENTRE, ACROSS, DOWN, LOG_SIZE, HOLLOW, FIRST_FORM = range(6)
POSSIBLE, LIKELY, SURE = 0.15, 0.35, 0.6  # scores

_COARSEST_STRIDE = 16


class Spot(NamedTuple):
    x: float
    y: float
    size: float  # pixels, along its longer side
    score: float  # from 0 to 1
    hollow: float  # from 0 to 1
    forms: NDArray[np.float32]  # how likely each of FORMS is

    def window(self, share: float) -> tuple[slice, slice]:
        """The rows and columns within `share` of its size from its centre."""
        reach = share * self.size
        rows, columns = (slice(max(int(at - reach), 0), int(at + reach) + 1) for at in (self.y, self.x))
        return rows, columns


def ground_of(pixels: Image) -> Image:
    """The colour that prevails around each pixel."""
    coarse = cv2.medianBlur(np.ascontiguousarray(pixels[2::4, 2::4]), 15)
    return cv2.resize(coarse, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def planes_of(pixels: Image) -> NDArray[np.float32]:
    """The network's input, (6, rows, columns): the colours, and their contrast with faint ink brought up."""
    colors, ground = (np.array(cv2.split(each), np.float32) for each in (pixels, ground_of(pixels)))
    contrast = colors - ground
    return np.concatenate([colors / 128 - 1, 2 * contrast / (np.abs(contrast) + 24)])


def find_spots(pixels: Image, zoom: float = 1.0) -> list[Spot]:
    """Every place that may be a marker, the likeliest first. With `zoom`, smaller and closer ones are told apart."""
    pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    rows, columns = pixels.shape[:2]
    padded = cv2.copyMakeBorder(
        pixels, 0, -rows % _COARSEST_STRIDE, 0, -columns % _COARSEST_STRIDE, cv2.BORDER_REPLICATE
    )
    output = open_network(WEIGHTS, rows * columns).run(None, {"planes": planes_of(padded)[None]})[0][0]
    return [spot._replace(x=spot.x / zoom, y=spot.y / zoom, size=spot.size / zoom) for spot in spots_in(output)]


def spots_in(output: NDArray[np.float32]) -> list[Spot]:
    heat = 1 / (1 + np.exp(-output[CENTRE].clip(-30, 30)))
    peaks = (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > POSSIBLE)
    spots = []
    for row, column in np.argwhere(peaks).tolist():
        cell = output[:, row, column]
        odds = np.exp(cell[FIRST_FORM:] - cell[FIRST_FORM:].max())
        x, y = (column + 0.5 + float(cell[ACROSS])) * STRIDE, (row + 0.5 + float(cell[DOWN])) * STRIDE
        hollow = float(1 / (1 + np.exp(-cell[HOLLOW])))
        spots.append(
            Spot(x, y, 10 * float(np.exp(cell[LOG_SIZE])), float(heat[row, column]), hollow, odds / odds.sum())
        )
    return sorted(spots, key=lambda spot: -spot.score)
