"""Reads upright lines of text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr.networks import RECOGNIZER, run, session

_HEIGHT = 48  # pixels, fixed by the network
_WIDTH_STEP = 16  # crops are stretched to a multiple of this, so that they batch without padding
_WIDEST = 2400
_BATCH_WIDTH = 2400  # bounds the memory of one call


class Recognition(NamedTuple):
    text: str
    confidence: float
    places: tuple[float, ...] = ()  # of each character, as a share of the crop's width


@cache
def _alphabet() -> list[str]:
    return [
        "",
        *session(RECOGNIZER).get_modelmeta().custom_metadata_map["character"].removesuffix("\n").split("\n"),
        " ",
    ]


def recognise(crops: Sequence[NDArray[np.uint8]]) -> list[Recognition]:
    """Each crop is one line of text, in RGB, with a small margin."""
    by_width = defaultdict(list)
    for index, crop in enumerate(crops):
        steps = round(_HEIGHT * crop.shape[1] / crop.shape[0] / _WIDTH_STEP + 0.25)
        by_width[min(max(steps, 2) * _WIDTH_STEP, _WIDEST)].append(index)
    results: dict[int, Recognition] = {}
    for width, indexes in by_width.items():
        size = _BATCH_WIDTH // width
        for batch in (indexes[start : start + size] for start in range(0, len(indexes), size)):
            lines = np.stack([_resized(crops[index], width) for index in batch])
            results.update(zip(batch, map(_decode, run(RECOGNIZER, lines)), strict=True))
    return [results[index] for index in range(len(crops))]


def _resized(crop: NDArray[np.uint8], width: int) -> NDArray[np.uint8]:
    method = cv2.INTER_AREA if crop.shape[0] > _HEIGHT else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(crop, (width, _HEIGHT), interpolation=method), np.uint8)


def _decode(probabilities: NDArray[np.float32]) -> Recognition:
    """Greedy CTC: drop blanks and repeats."""
    best = probabilities.argmax(axis=1)
    kept = np.flatnonzero((best != 0) & (np.diff(best, prepend=-1) != 0))
    characters = [(_alphabet()[best[step]], step) for step in kept]
    while characters and characters[0][0].isspace():
        characters.pop(0)
    while characters and characters[-1][0].isspace():
        characters.pop()
    if not characters:
        return Recognition("", 0.0)
    sureness = [probabilities[step, best[step]] for character, step in characters if not character.isspace()]
    return Recognition(
        "".join(character for character, _ in characters),
        float((np.mean(sureness) + min(sureness)) / 2),
        tuple((float(step) + 0.5) / len(best) for character, step in characters for _ in character),
    )
