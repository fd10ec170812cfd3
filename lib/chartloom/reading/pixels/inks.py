"""Sorts strokes and markers by colour, although anti-aliasing blends each with its ground."""

from __future__ import annotations

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.straight import Ink
from chartloom.scene import Color

_MOST_INKS = 16
_SAME_INK = 24.0
_DILUTION = 0.3
_INTERLEAVED = 0.3  # of an ink's pixels that touch another's, from which it is a shade of that one


def separate_inks(ink: Ink, visible: float, noise: float) -> list[tuple[Color, Image]]:
    """Each ink's colour and mask."""
    contrast = ink.contrast
    mask = (contrast > visible) & (contrast >= 0.38 * cv2.dilate(contrast, np.ones((3, 3), np.uint8)))
    rows, columns = np.nonzero(mask)
    if not len(rows):
        return []
    # Each pixel takes the colour of its strongest neighbour, which is the least blended.
    padded = np.pad(contrast, 1)
    offsets = np.array([(0, 0), *((dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx)])
    around = np.stack([padded[rows + 1 + dy, columns + 1 + dx] for dy, dx in offsets]).astype(np.int16)
    around[0] += 6
    peak = offsets[around.argmax(axis=0)]
    colors = ink.pixels[rows + peak[:, 0], columns + peak[:, 1]].astype(np.float32)
    grounds = ink.ground[rows + peak[:, 0], columns + peak[:, 1]].astype(np.float32)
    centres = _centres(colors, grounds, _SAME_INK + 4 * noise)
    if not centres:
        return []
    own = np.stack([_distance(colors, grounds, centre) for centre in centres]).argmin(axis=0)
    labels = np.zeros(mask.shape, np.uint8)
    labels[rows, columns] = own + 1
    owner = _merge_shades(np.pad(labels, 1), rows + 1, columns + 1, centres, np.median(grounds, axis=0))
    own = owner[own]
    labels[rows, columns] = own + 1
    inks = []
    for index in np.unique(own).tolist():
        strengths = contrast[rows, columns][own == index]
        red, green, blue = np.median(colors[own == index][strengths >= np.quantile(strengths, 0.75)], axis=0)
        inks.append(((int(red), int(green), int(blue)), (labels == index + 1).view(np.uint8)))
    return inks


def _distance(colors: Image, grounds: Image, centre: Image) -> Image:
    mine, theirs = colors - grounds, centre - grounds
    strength, other = np.linalg.norm(mine, axis=-1) + 1e-3, np.linalg.norm(theirs, axis=-1) + 1e-3
    turn = np.linalg.norm(mine / strength[..., None] - theirs / other[..., None], axis=-1)
    return np.asarray(np.hypot(turn * np.maximum((strength + other) / 2, 90), _DILUTION * (strength - other)))


def _centres(colors: Image, grounds: Image, radius: float) -> list[Image]:
    stride = 1 + len(colors) // 6000
    colors, grounds = colors[::stride], grounds[::stride]
    centres: list[Image] = []
    while len(colors) * stride >= 10 and len(centres) < _MOST_INKS:
        keys = (colors // 12) @ (1, 32, 1024)
        values, counts = np.unique(keys, return_counts=True)
        centre = colors[keys == values[counts.argmax()]].mean(axis=0)
        near = (_distance(colors, grounds, centre) <= radius) | (keys == values[counts.argmax()])
        if near.sum() * stride >= 8:
            centres.append(centre)
        elif counts.max() < 2:
            break
        colors, grounds = colors[~near], grounds[~near]
    return centres


def _merge_shades(labels: Image, rows: Image, columns: Image, centres: list[Image], ground: Image) -> Image:
    """Which ink each one belongs to."""
    count = len(centres) + 1
    own = labels[rows, columns].astype(np.int32)
    neighbours = np.stack([labels[rows + dy, columns + dx] for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
    contact = np.stack(
        [np.bincount(own[(neighbours == other).any(axis=0)], minlength=count) for other in range(1, count)], axis=1
    )[1:].astype(float)
    sizes = np.bincount(own, minlength=count)[1:].astype(float)
    owner = np.arange(count - 1)
    hues = np.array([(centre - ground) / (np.linalg.norm(centre - ground) + 1e-3) for centre in centres])
    for index in np.argsort(sizes).tolist():
        turn = np.linalg.norm(hues - hues[index], axis=1)
        share = contact[index] / max(sizes[index], 1) / np.where(turn < 0.13, 0.4, np.where(turn < 0.35, 1.0, 2.2))
        share[(owner != np.arange(count - 1)) | (sizes < sizes[index])] = share[index] = 0
        if share.max() > _INTERLEAVED:
            other = int(share.argmax())
            owner[owner == index] = other
            contact[other] += contact[index]
            contact[:, other] += contact[:, index]
            sizes[other] += sizes[index]
    return owner
