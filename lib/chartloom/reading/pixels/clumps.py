"""Takes overlapping markers apart."""

from __future__ import annotations

import cv2
import numpy as np

from chartloom.reading.pixels.blobs import Blob, is_compact


def typical_marker(markers: list[Blob]) -> Blob | None:
    """The marker whose size the most others share."""
    areas = np.array([blob.area for blob in markers[:400]], float)
    if len(areas) < 3:
        return None
    votes = (np.abs(areas[:, None] / areas - 1) < 0.18).sum(axis=1) * (areas >= 10)
    return markers[int(votes.argmax())] if votes.max() >= max(3, 0.25 * len(areas)) else None


def is_even_stroke(blob: Blob, model: Blob) -> bool:
    """A chain of markers has necks, and a clump has a thick middle. A line has neither."""
    if max(blob.mask.shape) < 5 * max(model.mask.shape):
        return False
    depths = blob.depth[(blob.depth >= cv2.dilate(blob.depth, np.ones((3, 3), np.uint8))) & (blob.depth > 0)]
    return bool(len(depths) > 0.5 * max(blob.mask.shape) and np.quantile(depths, 0.8) - np.quantile(depths, 0.2) < 0.7)


def is_larger_marker(blob: Blob, model: Blob, em: float) -> bool:
    if not is_compact(blob, em):
        return False
    hull = cv2.contourArea(cv2.convexHull(cv2.findNonZero(blob.filled))) + sum(blob.mask.shape) - 4
    return bool(blob.area > 5 * model.area or (blob.depth.max() > 1.3 * model.depth.max() and blob.area > 0.88 * hull))


def split_clump(blob: Blob, model: Blob) -> list[tuple[float, float]]:
    """The centres of overlapping markers, by laying copies of `model` over the blob until it is covered."""
    stamp = model.mask[1:-1, 1:-1].astype(np.float32)
    rows, columns = stamp.shape
    whole = np.pad(blob.mask, 2).astype(np.float32)
    if whole.shape[0] < rows or whole.shape[1] < columns or blob.area > 400 * model.area:
        return []
    size = float(stamp.sum())
    fit = cv2.matchTemplate(whole, stamp, cv2.TM_CCORR) / size
    left = whole.copy()
    places = []
    while True:
        gain = cv2.matchTemplate(left, stamp, cv2.TM_CCORR) / size
        merit = np.where(fit > 0.78, gain + 2 * fit, 0)
        # Markers on the rim of a clump are the surest, and have the least of it around them.
        merit -= 0.6 * cv2.blur(np.asarray(gain, np.float32), (columns | 1, rows | 1)) * (merit > 0)
        row, column = np.unravel_index(int(np.where(gain > 0.22, merit, 0).argmax()), merit.shape)
        if merit[row, column] <= 0 or gain[row, column] <= 0.22:
            break
        left[row : row + rows, column : column + columns] *= 1 - stamp
        places.append((slice(row, row + rows), slice(column, column + columns)))
    layers = np.zeros_like(whole)
    for place in places:
        layers[place] += stamp
    spots = []
    for place in places:  # a copy that later ones have covered was not needed
        if ((layers[place] == 1) * stamp * whole[place]).sum() < 0.1 * size:
            layers[place] -= stamp
        else:
            spots.append((blob.left - 2 + place[1].start + columns / 2, blob.top - 2 + place[0].start + rows / 2))
    stray = cv2.erode(left, np.ones((1, 2), np.uint8)).sum() + cv2.erode(left, np.ones((2, 1), np.uint8)).sum()
    return spots if len(spots) > 1 and stray < 0.2 * whole.sum() and blob.depth.max() >= 0.7 * model.depth.max() else []
