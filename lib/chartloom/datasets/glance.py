"""A picture's chart type at a glance, from the shapes of its coloured marks.

Sampling needs a type for every picture of a corpus, most of which will never be read. This is far quicker than
reading, and less often right.
"""

from __future__ import annotations

from collections import Counter

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.datasets.question import ChartType
from chartloom.documents.pictures import Pixels

Mask = NDArray[np.uint8]

_SIDE = 640  # pixels; all sizes below are at this scale
_COLOURFUL = 24  # the spread between a pixel's channels
_INK = 30  # levels from the ground
_SOLID = np.ones((5, 5), np.uint8)  # wider than a stroke or a letter
_BLOCK_SHARE = 0.012  # of the picture, that bars or slices cover at least
_MARKERS = 8


def chart_type_at_a_glance(pixels: Pixels) -> ChartType:
    scale = _SIDE / max(pixels.shape[:2])
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    ground = np.median(small[::8, ::8].reshape(-1, 3), axis=0)
    apart = cv2.split(cv2.absdiff(small, np.full_like(small, ground)))
    ink = (np.maximum.reduce(apart) > _INK).astype(np.uint8)
    channels = cv2.split(small)
    coloured = ink & (np.maximum.reduce(channels) - np.minimum.reduce(channels) > _COLOURFUL)
    return _by_blocks(ink) or _by_strokes(coloured) or _by_strokes(_without_rules(ink)) or "other"


def _by_blocks(ink: Mask) -> ChartType | None:
    solid = cv2.morphologyEx(ink, cv2.MORPH_OPEN, _SOLID)
    # Slices are often parted by thin gaps.
    for outline in _outlines(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, _SOLID)):
        area, radius = cv2.contourArea(outline), cv2.minEnclosingCircle(outline)[1]
        if area > 2 * _BLOCK_SHARE * ink.size and area > 0.85 * np.pi * radius**2:
            return "pie"
    cover: Counter[ChartType] = Counter()
    for outline in _outlines(solid):
        edges = np.abs(np.diff(outline[:, 0], axis=0, append=outline[:1, 0]))
        lengths = edges.max(axis=1)
        straight = lengths[(edges.min(axis=1) == 0) & (lengths >= len(_SOLID) - 1)].sum() / max(lengths.sum(), 1)
        area = round(cv2.contourArea(outline))
        if straight > 0.85:
            cover["bar"] += area
        elif area > 5 * _BLOCK_SHARE * ink.size:
            cover["area"] += area
    return next((kind for kind, area in cover.most_common(1) if area > _BLOCK_SHARE * ink.size), None)


def _by_strokes(marks: Mask) -> ChartType | None:
    joined = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    width, height, area = cv2.connectedComponentsWithStats(joined)[2][1:, 2:].T
    if ((width > _SIDE / 6) & (area < 0.5 * width * np.maximum(height, 12))).any():
        return "line"
    is_marker = (np.abs(width - height) <= 0.25 * width) & (width >= 3) & (area > 0.6 * width * height)
    return "scatter" if is_marker.sum() >= _MARKERS else None


def _without_rules(ink: Mask) -> Mask:
    """Axes and gridlines would pass for a grey curve."""
    for shape in ((1, _SIDE // 8), (_SIDE // 8, 1)):
        ink = ink & ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)).astype(bool)
    return ink


def _outlines(mask: cv2.typing.MatLike) -> list[cv2.typing.MatLike]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
