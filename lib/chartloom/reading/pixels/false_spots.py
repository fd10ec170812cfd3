"""The network sees only a patch at a time, so the rest of the picture decides which of its spots are markers."""

from __future__ import annotations

import re
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.marks.markers import THICKEST_LINE
from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.marker_network import FORMS, LIKELY, SURE, Spot
from chartloom.scene import Box, Line, Scene, Text

_ROW = 6  # spots in a line, from which they may be a grid line or an axis' ticks
_GRAIN = 18  # levels of contrast that paper and JPEG have of themselves
_MODELS = 200  # spots that the others are compared with
_MAY_BE_MARKERS = re.compile(r"[\W_oOxXvVYA]{1,3}")
_TICK_FORMS = [FORMS.index(name) for name in ("dash", "bar", "square", "fork", "plus")]


def writing_in(scene: Scene) -> list[Text]:
    """The texts that cannot be markers which OCR has read."""
    ticks = {tick.text for ruler in find_rulers(scene.texts) if len(ruler.ticks) > 3 for tick in ruler.ticks}
    return [text for text in scene.texts if text in ticks or not _MAY_BE_MARKERS.fullmatch(text.content)]


def true_spots(spots: Sequence[Spot], scene: Scene, pixels: Image) -> list[Spot]:
    """Without letters, ticks and dashes of the grid, and with more faith in those that look like many others."""
    spots = [
        spot for spot in _off_writing(spots, scene) if np.ptp(pixels[spot.window(0.7)], axis=(0, 1)).max() > _GRAIN
    ]
    spots = _off_lines(spots, scene, pixels.shape[:2])
    if not spots:
        return []
    scores = np.array([spot.score for spot in spots])
    in_rows = _in_rows(spots, 0) | _in_rows(spots, 1)
    models = np.flatnonzero(~in_rows & (scores >= LIKELY))[:_MODELS]
    sizes, forms = np.log([spot.size for spot in spots]), np.stack([spot.forms for spot in spots])
    alike = (np.abs(sizes[:, None] - sizes[models]) < 0.2) * (forms @ forms[models].T)
    alike[models, np.arange(len(models))] = 0
    is_usual = alike.sum(axis=1) >= max(0.8, 0.06 * len(models))
    is_usual &= ~in_rows | (scores > (LIKELY + SURE) / 2)
    is_odd = (len(models) > 10) & (alike.sum(axis=1) < 0.02 * len(models))
    scores = np.where(is_usual & ~in_rows, scores**0.75, np.where(is_odd, scores**1.6, scores))
    return [
        spot._replace(score=float(score))
        for spot, score, is_false in zip(spots, scores, in_rows & ~is_usual, strict=True)
        if not is_false
    ]


def _off_writing(spots: Sequence[Spot], scene: Scene) -> list[Spot]:
    writing = writing_in(scene)
    words = BoxIndex([text.box.grown(0.1 * text.size) for text in writing])
    return [
        spot
        for spot in spots
        if all(spot.size > 1.1 * writing[i].size and spot.score >= SURE for i in words.meeting(Box.at(spot.x, spot.y)))
    ]


def _off_lines(spots: Sequence[Spot], scene: Scene, shape: tuple[int, ...]) -> list[Spot]:
    """A thick line looks much like a chain of small markers."""
    widths = np.zeros(shape, np.uint8)
    thickest = THICKEST_LINE * np.median([text.size for text in scene.texts])
    for line in (shape for shape in scene.shapes if isinstance(shape, Line)):
        if line.paint.width <= thickest and max(line.box.width, line.box.height) > 4 * line.paint.width + 6:
            cv2.polylines(widths, [line.points.astype(np.int32)], False, min(round(line.paint.width) + 1, 255), 4)
    return [spot for spot in spots if spot.score >= SURE or spot.size >= 1.6 * float(widths[int(spot.y), int(spot.x)])]


def _in_rows(spots: Sequence[Spot], dim: int) -> NDArray[np.bool_]:
    """Data may stand in a row too, but then the network is sure of most of it, and it is not shaped like ticks."""
    levels, places, sizes, scores = np.array([(s[dim], s[1 - dim], s.size, s.score) for s in spots]).T
    is_tick = np.array([spot.forms[_TICK_FORMS].sum() > 0.6 for spot in spots])
    found = np.zeros(len(spots), bool)
    for level in np.unique(levels.round()).tolist():
        row = np.abs(levels - level) < 1.3
        beside = (np.abs(levels - level) < 6).sum() - row.sum()
        if row.sum() < max(_ROW, 1.5 * beside) or np.ptp(places[row]) < 6 * np.median(sizes[row]):
            continue
        steps = np.diff(np.sort(places[row]))
        is_even = (np.abs(steps / np.median(steps) - 1) < 0.1).mean() > 0.6
        if np.median(scores[row]) < SURE or (is_even and is_tick[row].mean() > 0.6 and row.sum() > 1.5 * _ROW):
            found |= row
    return found
