"""Reads upright lines of text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr.networks import FULL_HEIGHT, QUICK_HEIGHT, recognizer, run

# For each height: how much a crop is stretched, and the multiple of pixels to which, so that crops batch unpadded.
# The network takes a step for each 8 pixels, and needs one between two like letters.
_WIDTHS = {FULL_HEIGHT: (1.0, 16), QUICK_HEIGHT: (1.2, 8)}
_NARROWEST, _WIDEST = 32, 2400
_SHORT = 3.5  # heights: a crop this short is mostly a number
_HOPELESS, _SURE = 0.45, 0.985
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BATCH_WIDTH = 2400  # bounds the memory of one call


class Recognition(NamedTuple):
    text: str
    confidence: float
    places: tuple[float, ...] = ()  # of each character, as a share of the crop's width


def recognise(crops: Sequence[NDArray[np.uint8]]) -> list[Recognition]:
    """Each crop is one line of text, in RGB, with a small margin."""
    long = {index: crop for index, crop in enumerate(crops) if crop.shape[1] > _SHORT * crop.shape[0]}
    results = {i: read for i, read in _read(long, QUICK_HEIGHT) if _is_settled(read)}
    results |= dict(_read({index: crop for index, crop in enumerate(crops) if index not in results}, FULL_HEIGHT))
    return [results[index] for index in range(len(crops))]


def _is_settled(quick: Recognition) -> bool:
    """Clear words read as well at half the cost. A number may lose its decimal point with no loss of confidence."""
    has_number = any(map(str.isdigit, _YEAR.sub("", quick.text)))
    return quick.confidence <= _HOPELESS or (quick.confidence >= _SURE and not has_number)


def _read(crops: Mapping[int, NDArray[np.uint8]], height: int) -> Iterator[tuple[int, Recognition]]:
    stretch, step = _WIDTHS[height]
    by_width = defaultdict(list)
    for index, crop in crops.items():
        steps = round(stretch * height * crop.shape[1] / crop.shape[0] / step + 0.25)
        by_width[min(max(steps * step, _NARROWEST), _WIDEST)].append(index)
    for width, indexes in by_width.items():
        size = _BATCH_WIDTH // width
        for batch in (indexes[start : start + size] for start in range(0, len(indexes), size)):
            lines = np.stack([_resized(crops[index], width, height) for index in batch])
            yield from zip(batch, _decode(run(recognizer().sessions[height], lines)), strict=True)


def _resized(crop: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    method = cv2.INTER_AREA if crop.shape[0] > height else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(crop, (width, height), interpolation=method), np.uint8)


def _decode(features: NDArray[np.float32]) -> Iterator[Recognition]:
    """Greedy CTC: drop blanks and repeats. `features` is (lines, steps, features)."""
    _, weights, alphabet = recognizer()
    lines, steps, _ = features.shape
    flat = np.column_stack([features.reshape(lines * steps, -1), np.ones(lines * steps, np.float32)])
    for logits in (flat @ weights).reshape(lines, steps, -1):
        best = logits.argmax(axis=1)
        kept = np.flatnonzero((best != 0) & (np.diff(best, prepend=-1) != 0)).tolist()
        inked = [step for step in kept if not alphabet[best[step]].isspace()]
        if not inked:
            yield Recognition("", 0.0)
            continue
        characters = [(alphabet[best[step]], step) for step in kept if inked[0] <= step <= inked[-1]]
        sureness = 1 / np.exp(logits[inked] - logits[inked, best[inked], None]).sum(axis=1)
        yield Recognition(
            "".join(character for character, _ in characters),
            float((sureness.mean() + sureness.min()) / 2),
            tuple((step + 0.5) / steps for character, step in characters for _ in character),
        )
