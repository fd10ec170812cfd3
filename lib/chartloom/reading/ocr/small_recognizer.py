"""A small network for plain Latin print, which says how sure it is of the whole line.

`scripts/networks/train_recognizer.py` rebuilds the weights from lines that it draws itself.
"""

from __future__ import annotations

import string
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


class Glance(NamedTuple):
    reading: Recognition
    chance: float  # that the crop is upright text and says just that
    kinds: list[float]  # how likely each of KINDS is


def read_line(crop: NDArray[np.uint8]) -> Glance:
    plane = plane_of(np.asarray(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), np.uint8), width_of(crop))
    characters, votes = open_network(WEIGHTS).run(None, {"planes": plane[None, None]})
    best, kinds = characters.argmax(axis=1), _softmax(votes.mean(axis=0)).tolist()
    chance = kinds[UPRIGHT] * chance_of(best[first_steps(best)], _softmax(characters))
    # On the large network's scale, which is midway between the usual character and the worst.
    return Glance(spelt(best, ALPHABET, (1 + chance) / 2), chance, kinds)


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
