"""Finds where the lines of text are."""

from __future__ import annotations

from math import atan2, degrees, sqrt
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr.networks import detector, run
from chartloom.reading.patches import patches_in
from chartloom.reading.quantiles import median_of

Image = NDArray[Any]

_GLYPH_HEIGHT = 10.0  # pixels at which the network sees small print well enough
_MOST_PIXELS = 2_600_000
_TEXT, _SURE = 0.25, 0.45  # probabilities: of one pixel, and of a region on average
_UNSHRINK = 1.7  # the network marks a shrunken core of each line


class Region(NamedTuple):
    x: float
    y: float
    length: float
    height: float
    angle: float  # of its length, in degrees anticlockwise from -90 to 90


def glyph_boxes(pixels: Image) -> Image:
    """Dark blobs, as rows of left, top, width, height and area."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    grey = grey if np.median(grey[::8, ::8]) > 100 else 255 - grey
    dark = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 21, 28)
    return patches_in(dark)[1]


def glyph_height(stats: Image) -> float:
    """Of the small print, in pixels."""
    width, height, area = stats[:, 2], stats[:, 3], stats[:, 4]
    letters = (
        (height >= 4)
        & (height <= 80)
        & (width <= 1.1 * height)
        & (width >= 0.35 * height)
        & (area < 0.75 * width * height)
    )
    return float(np.quantile(height[letters], 0.35)) if letters.sum() >= 4 else 8.0


def detect(pixels: Image, small_print: float) -> list[Region]:
    rows, columns = pixels.shape[:2]
    scale = min(_GLYPH_HEIGHT / small_print, 2.5, sqrt(_MOST_PIXELS / (rows * columns)))
    scale = max(scale, min(1.0, sqrt(_MOST_PIXELS / 6 / (rows * columns))))
    width, height = max(round(columns * scale), 1), max(round(rows * scale), 1)
    resized = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    pad = 8  # text that touches the edge is otherwise missed
    ground = median_of(resized[::8, ::8].reshape(-1, 3)).tolist()
    padded = cv2.copyMakeBorder(
        resized,
        pad,
        pad + -(height + 2 * pad) % 32,
        pad,
        pad + -(width + 2 * pad) % 32,
        cv2.BORDER_CONSTANT,
        value=ground,
    )
    chance = run(detector(width * height), padded[None])[0, 0]
    regions = []
    for contour in cv2.findContours((chance > _TEXT).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, across, down = cv2.boundingRect(contour)
        patch = chance[top : top + down, left : left + across]
        if across * down < 8 or patch[patch > _TEXT].mean() < _SURE:
            continue
        corners = cv2.boxPoints(cv2.minAreaRect(contour))
        first, second = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=lambda side: -np.hypot(*side))
        length, thickness = float(np.hypot(*first)) + 1, float(np.hypot(*second)) + 1
        angle = (degrees(atan2(-first[1], first[0])) + 90) % 180 - 90
        x, y = corners.mean(axis=0) + 0.5
        if length * thickness > 0.72 * across * down or length < 1.3 * thickness:
            x, y = left + across / 2, top + down / 2
            length, thickness, angle = (down, across, 90.0) if down > 1.7 * across else (across, down, 0.0)
        margin = _UNSHRINK * length * thickness / (length + thickness)
        regions.append(
            Region((x - pad) / scale, (y - pad) / scale, (length + margin) / scale, (thickness + margin) / scale, angle)
        )
    return regions
