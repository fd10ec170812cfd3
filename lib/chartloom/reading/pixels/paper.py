"""Evens out a scan, whose paper and fills age, a fold or uneven light may darken in places."""

from __future__ import annotations

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.regions import square

_CELL = 4  # pixels
_EDGE = 9  # levels between cells, from which a fill begins
_SOFT_EDGE, _PATCH = 11, 40  # levels across three pixels, and pixels
_UNEVEN = 12  # levels
_HEADROOM = 3  # levels by which paper is taken to be darker, so that its grain turns white too


def whitened(pixels: Image, paper: Image) -> Image:
    """`paper` is the commonest colour."""
    field = _paper_field(pixels)
    if field is None:
        return cv2.transform(pixels, np.diag(255 / (paper - _HEADROOM))) if paper.min() > 150 else pixels
    field = cv2.resize(field, pixels.shape[1::-1], interpolation=cv2.INTER_LINEAR) - 2 * _HEADROOM
    return np.asarray(cv2.divide(pixels, np.maximum(field, 1), scale=255, dtype=cv2.CV_8U))


def _paper_field(pixels: Image) -> Image | None:
    """The paper's colour in each cell, under the ink too. None where it is even, or not pale."""
    coarse = cv2.resize(pixels, None, fx=1 / _CELL, fy=1 / _CELL, interpolation=cv2.INTER_AREA)
    bare = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, square(5))
    smooth = cv2.morphologyEx(bare, cv2.MORPH_GRADIENT, square(2)).max(axis=2) < _EDGE
    labels = cv2.connectedComponents(smooth.view(np.uint8), connectivity=4)[1]
    margin = np.ones(labels.shape, bool)
    margin[6:-6, 6:-6] = False
    known = labels == np.bincount(labels[margin & smooth], minlength=2)[1:].argmax() + 1
    if known.mean() < 0.15:
        return None
    low, high = np.quantile(bare[known], (0.03, 0.97), axis=0)
    if (high - low).max() < _UNEVEN or high.min() < 150:
        return None
    weight = known.astype(np.float32)[..., None]
    samples = np.dstack([bare * weight, weight])
    # Near samples count where there are any, and far ones fill in under bars.
    spread = np.zeros_like(samples)
    for size, share in ((3, 1), (15, 1e-2), (61, 1e-4), (501, 1e-6)):
        spread += share * cv2.blur(samples, (size, size))
    return np.asarray(spread[..., :3] / np.maximum(spread[..., 3:], 1e-12), np.float32)


def evened(pixels: Image) -> Image:
    """Each patch with no edge in it takes its mean colour, so that a mottled or washed fill is one fill."""
    smooth = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(3)).max(axis=2) < _SOFT_EDGE
    count, labels = cv2.connectedComponents(smooth.view(np.uint8), connectivity=4)
    sizes = np.bincount(labels.ravel(), minlength=count)
    sums = np.column_stack([np.bincount(labels.ravel(), plane.ravel(), count) for plane in cv2.split(pixels)])
    means = (sums / np.maximum(sizes, 1)[:, None]).round().astype(np.uint8)
    return np.where((smooth & (sizes > _PATCH)[labels])[..., None], means[labels], pixels)
