"""A small network for plain Latin print, which says how sure it is of the whole line.

`scripts/networks/train_recognizer.py` rebuilds the weights from lines that it draws itself.
"""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr.ctc import Recognition, chance_of, first_steps, spelt
from chartloom.reading.ocr.networks import open_network

WEIGHTS = Path(__file__).with_suffix(".onnx")
HEIGHT, STRIDE = 24, 4  # pixels: of a line, and to a step of the output
FOREIGN = "\ufffd"  # stands for every character that the network does not know
ALPHABET = ["", FOREIGN, *string.digits, *string.ascii_letters, *" .,-%()/:;'\"&$€£+*=<>[]?!#_°©•"]
KINDS = UPRIGHT, TURNED, MARKS = range(3)  # of what a crop shows

_NARROWEST, _WIDEST = 16, 2400
_FAINTEST = 24  # grey levels
_SURE, _SURE_IF_OUTLINED, _SURE_OF_SPACES = 0.93, 0.98, 0.55  # chances of a whole line
_OUTLINE = 0.4  # of the ink's contrast, on the other side of the ground
_INKED = 0.3
_SPACE = ALPHABET.index(" ")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Stretch(NamedTuple):
    """Part of a line. Its bounds and places are shares of the crop's width."""

    start: float
    stop: float
    reading: Recognition | None  # None where the network is in doubt


def read_line(crop: NDArray[np.uint8]) -> tuple[float, list[Stretch]]:
    """The chance that the crop is upright text, and its stretches from left to right, with a space between each two."""
    plane = plane_of(np.asarray(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), np.uint8), width_of(crop))
    logits, votes = open_network(WEIGHTS).run(None, {"planes": plane[None, None]})
    chances, upright = _softmax(logits), float(_softmax(votes.mean(axis=0))[UPRIGHT])
    least = _SURE_IF_OUTLINED if plane.min() < -_OUTLINE else _SURE

    def stretch(start: tuple[int, float], stop: tuple[int, float]) -> Stretch:
        reading = _sure_reading(chances[start[0] + 1 : stop[0]], upright, least)
        if reading:
            places = (start[0] + 1 + place * (stop[0] - start[0] - 1) for place in reading.places)
            reading = reading._replace(places=tuple(place / len(chances) for place in places))
        return Stretch(start[1], stop[1], reading)

    first, last = (-1, 0.0), (len(chances), 1.0)
    if (whole := stretch(first, last)).reading or upright < least:
        return upright, [whole]
    return upright, [stretch(*ends) for ends in pairwise([first, *_clear_spaces(chances, plane), last])]


def _sure_reading(chances: NDArray[np.float32], upright: float, least: float) -> Recognition | None:
    best = chances.argmax(axis=1)
    classes, reading = best[first_steps(best)], spelt(best, ALPHABET, 0)
    chance = upright * chance_of(classes, chances)
    if _SURE_OF_SPACES < chance < least and not re.search(r"\d[ .,]*\d", _YEAR.sub("", reading.text)):
        chances = chances.copy()
        chances[:, 0] += chances[:, _SPACE]  # the large network is no better at telling the spaces among letters
        chance = upright * chance_of(classes[classes != _SPACE], chances)
    if chance < least or not reading.text or FOREIGN in reading.text:
        return None
    # On the large network's scale, which is midway between the usual character and the worst.
    return reading._replace(confidence=(1 + chance) / 2)


def _clear_spaces(chances: NDArray[np.float32], plane: NDArray[np.float32]) -> Iterator[tuple[int, float]]:
    """Between words, where the paper is blank too: the step of each, and its share of the width."""
    best, inked = chances.argmax(axis=1), np.abs(plane).max(axis=0)
    steps = first_steps(best)
    for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
        in_number = ALPHABET[best[before]].isdigit() and ALPHABET[best[after]].isdigit()
        if best[step] == _SPACE and chances[before + 1 : after, _SPACE].max() > _SURE and not in_number:
            columns = np.arange(STRIDE * before + STRIDE // 2, STRIDE * after + STRIDE // 2)
            blank = max(np.split(columns, np.flatnonzero(inked[columns] > _INKED)), key=len)[1:]
            if len(blank) >= STRIDE - 1:
                yield step, float(blank.mean() + 0.5) / len(inked)


def _softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def width_of(crop: NDArray[np.uint8]) -> int:
    return min(max(STRIDE * round(HEIGHT * crop.shape[1] / crop.shape[0] / STRIDE + 0.25), _NARROWEST), _WIDEST)


def plane_of(grey: NDArray[np.uint8], width: int) -> NDArray[np.float32]:
    """The network's input: the ground is 0 and the ink about 1, whichever is darker."""
    method = cv2.INTER_AREA if len(grey) > HEIGHT else cv2.INTER_CUBIC
    levels = cv2.resize(grey, (width, HEIGHT), interpolation=method).astype(np.float32)
    levels -= np.sort(levels[:: HEIGHT - 1], axis=None)[width]
    return levels / np.float32(np.copysign(max(np.abs(levels).max(), _FAINTEST), levels.sum()))
