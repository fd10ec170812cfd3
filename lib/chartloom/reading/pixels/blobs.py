"""A connected patch of one ink, and the marker that it may be."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.scene import Color, Paint, Polygon

_LARGEST_MARKER = 2.2  # text heights


@dataclass
class Blob:
    left: int
    top: int
    mask: Image
    filled: Image  # with its small holes closed
    weight: Image
    depth: Image
    dashes: tuple[float, ...] = ()

    @property
    def area(self) -> int:
        return int(self.filled.sum())


def holes_closed(mask: Image, em: float) -> Image:
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [
        c
        for c, (*_, parent) in zip(contours, hierarchy[0], strict=True)
        if parent >= 0 and max(cv2.boundingRect(c)[2:]) <= 1.2 * em
    ]
    return cv2.drawContours(mask.copy(), holes, -1, 1, cv2.FILLED) if holes else mask


def is_compact(blob: Blob, em: float) -> bool:
    height, width = (size - 2 for size in blob.mask.shape)
    if max(height, width) > _LARGEST_MARKER * em or max(height, width) > 2 * min(height, width):
        return False
    moments = cv2.moments(blob.filled, True)
    spread = (
        np.linalg.eigvalsh([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / moments["m00"]
        + 1 / 12
    )
    return bool(spread[1] < 4.2 * spread[0])


def centre_of(blob: Blob) -> tuple[float, float]:
    height, width = blob.mask.shape
    return blob.left + width / 2, blob.top + height / 2


def as_marker(blob: Blob, color: Color, x: float | None = None, y: float | None = None) -> Polygon:
    doubled = blob.filled.repeat(4, axis=0).repeat(4, axis=1)
    contour = max(cv2.findContours(doubled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)[:, 0]
    points = (contour + 0.5) / 4 + (blob.left, blob.top)
    if x is not None and y is not None:
        points += np.subtract((x, y), centre_of(blob))
    hollow = blob.mask.sum() < 0.88 * blob.area
    return Polygon(points, Paint(stroke=color, width=1) if hollow else Paint(fill=color))
