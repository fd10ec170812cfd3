"""Makes a scan look like a rendering: upright, white, quiet and no larger than its print needs."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt

import cv2
import numpy as np

from chartloom.reading.channels import largest_channel, levels_from
from chartloom.reading.ocr.detector import Image, glyph_boxes, glyph_height
from chartloom.reading.pixels.paper import whitened
from chartloom.reading.quantiles import median_of

_LARGEST_PRINT = 15.0  # pixels: larger print is scaled down to this
_SCANNED_PRINT = 9.5
_MOST_PIXELS = 9_000_000
_GRAINY = 0.45  # of blank paper
_MOST_SKEW, _LEAST_SKEW = 6.0, 0.08  # degrees
_LEAST_GROUND = 0.1  # of a picture in its commonest colour, below which it is a photograph


@dataclass(frozen=True)
class View:
    """Pixels, and the affine map from them back to the picture that they were made from."""

    pixels: Image
    to_source: Image
    is_scan: bool = False

    def then(self, pixels: Image, back: Image) -> View:
        return View(pixels, self.to_source @ np.vstack([back, (0, 0, 1)]), self.is_scan)

    def turned(self, quarters: int) -> View:
        """Turned anticlockwise."""
        view = self
        for _ in range(quarters % 4):
            back = np.array([(0, -1, view.pixels.shape[1]), (1, 0, 0)], float)
            view = view.then(np.ascontiguousarray(np.rot90(view.pixels)), back)
        return view

    def scaled(self, factor: float) -> View:
        rows, columns = self.pixels.shape[:2]
        size = max(round(columns * factor), 1), max(round(rows * factor), 1)
        pixels = cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)
        return self.then(pixels, np.array([(columns / size[0], 0, 0), (0, rows / size[1], 0)]))


def _sample(pixels: Image) -> Image:
    stride = 1 + max(pixels.shape) // 300
    return pixels[::stride, ::stride].reshape(-1, 3)


def ground_color(pixels: Image) -> tuple[Image, float]:
    """The commonest colour, and the share of the picture that it covers."""
    sample = _sample(pixels)
    bins = (sample >> 4).astype(np.int32) @ (256, 16, 1)
    color = median_of(sample[bins == np.bincount(bins).argmax()])
    near = levels_from(sample[None], color)[0] <= 16
    return median_of(sample[near]), float(near.mean())


def prepare(pixels: Image) -> View | None:
    """None for a photograph or a blank."""
    paper, share = ground_color(pixels)
    if share < _LEAST_GROUND:
        return None
    view = View(pixels, np.eye(2, 3))
    if pixels.shape[0] * pixels.shape[1] > _MOST_PIXELS:
        view = view.scaled(sqrt(_MOST_PIXELS / (pixels.shape[0] * pixels.shape[1])))
    cropped = _cropped(view, paper)
    if cropped is None:
        return None
    view = cropped
    grainy = _grain(view.pixels, paper) > _GRAINY
    if grainy:
        view = View(whitened(cv2.bilateralFilter(view.pixels, 7, 30, 2.5), paper), view.to_source, is_scan=True)
    level = _levelled(view)
    small_print = glyph_height(glyph_boxes(level.pixels))
    # A scan's edges are soft, and scaling down makes them as sharp as a rendering's.
    factor = max(_SCANNED_PRINT / small_print, 0.6) if grainy or level is not view else 1.0
    factor = min(factor, _LARGEST_PRINT / small_print if small_print > 1.25 * _LARGEST_PRINT else 1.0)
    return level.scaled(factor) if factor < 0.95 else level


def _cropped(view: View, paper: Image) -> View | None:
    """Without wide blank margins."""
    blank = cv2.inRange(cv2.blur(view.pixels, (3, 3)), (paper - 20).clip(0, 255), (paper + 20).clip(0, 255))
    left, top, width, height = cv2.boundingRect(255 - blank)
    if min(width, height) < 24:
        return None
    if width * height > 0.6 * blank.size:
        return view
    margin = 30
    left, top = max(left - margin, 0), max(top - margin, 0)
    pixels = view.pixels[top : top + height + 2 * margin, left : left + width + 2 * margin]
    return view.then(np.ascontiguousarray(pixels), np.array([(1, 0, left), (0, 1, top)], float))


def _grain(pixels: Image, paper: Image) -> float:
    """The share of blank paper that is mottled. JPEG evens out much of a scan's noise, but seldom all."""
    first, *others = (_sample(part)[None] for part in (pixels[4:, 4:], pixels[:-4, 4:], pixels[4:, :-4]))
    blank = np.maximum.reduce([levels_from(sample, paper) for sample in (first, *others)]) <= 16
    mottled = np.maximum.reduce([largest_channel(cv2.absdiff(first, other)) for other in others]) > 0
    return float(mottled[blank].mean()) if blank.any() else 0.0


def _levelled(view: View) -> View:
    """Turned so that the most edges line up with rows and columns."""
    grey = cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY)
    edges = []
    for order in ((0, 1), (1, 0)):
        rows, columns = np.nonzero(np.abs(cv2.Sobel(grey, cv2.CV_16S, *order)) > 120)
        stride = 1 + len(rows) // 15_000
        edges.append((rows[::stride], columns[::stride]))
    if min(len(rows) for rows, _ in edges) < 50:
        return view

    def by_direction(degrees: float) -> Image:
        slope = np.tan(np.radians(degrees))
        lines = (edges[0][0] - slope * edges[0][1], edges[1][1] + slope * edges[1][0])
        return np.array([(np.bincount((places - places.min() + 0.5).astype(int)) ** 2.0).sum() for places in lines])

    def sharpness(degrees: float) -> float:
        return float(by_direction(degrees).prod() ** 0.5)

    angle = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.25).tolist(), key=sharpness)
    if angle == 0 and sharpness(0) > 1.02 * max(sharpness(-0.12), sharpness(0.12)):
        return view
    angle = max((angle + np.arange(-0.2, 0.21, 0.02)).tolist(), key=sharpness)
    if (
        abs(angle) < _LEAST_SKEW
        or sharpness(angle) < 1.05 * sharpness(0)
        or (by_direction(angle) < by_direction(0)).any()
    ):
        return view
    rows, columns = grey.shape
    forth = cv2.getRotationMatrix2D((columns / 2, rows / 2), angle, 1)
    rim = np.concatenate([view.pixels[0], view.pixels[-1], view.pixels[:, 0], view.pixels[:, -1]])
    paper = np.median(rim, axis=0).tolist()  # bars may cover more than the paper does
    pixels = cv2.warpAffine(view.pixels, forth, (columns, rows), flags=cv2.INTER_CUBIC, borderValue=paper)
    return view.then(pixels, cv2.invertAffineTransform(forth))
