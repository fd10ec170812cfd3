"""Reads upright lines of text: with the small network, and where that is in doubt with the large one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr import large_recognizer, small_recognizer
from chartloom.reading.ocr.ctc import NOTHING, Recognition
from chartloom.reading.ocr.small_recognizer import Stretch

_SHORT = 2.5  # heights of the crop


def recognise(crops: Sequence[NDArray[np.uint8]], least_upright: float = 0) -> list[Recognition]:
    """Each crop is one line of text, in RGB, with a small margin.

    A crop reads as nothing if its chance of being upright text is below `least_upright`.
    """
    return [_read_line(crop, least_upright) for crop in crops]


def _read_line(crop: NDArray[np.uint8], least_upright: float) -> Recognition:
    upright, stretches = small_recognizer.read_line(crop)
    if upright < least_upright:
        return NOTHING
    stretches = _with_context(stretches, crop.shape[1] / len(crop))
    if not any(stretch.reading for stretch in stretches):
        return large_recognizer.read_line(crop)
    parts: list[Recognition] = []
    for is_read, group in groupby(stretches, lambda stretch: stretch.reading is not None):
        own = list(group)
        parts += (
            [each.reading for each in own if each.reading]
            if is_read
            else [_read_part(crop, own[0].start, own[-1].stop)]
        )
    return _joined([part for part in parts if part.text])


def _with_context(stretches: list[Stretch], aspect: float) -> list[Stretch]:
    """A short word or a sign is read well only with its neighbours."""
    short = [i for i, each in enumerate(stretches) if not each.reading and (each.stop - each.start) * aspect < _SHORT]
    near = {index + step for index in short for step in (-1, 1)}
    return [each._replace(reading=None) if index in near else each for index, each in enumerate(stretches)]


def _read_part(crop: NDArray[np.uint8], start: float, stop: float) -> Recognition:
    """Between two shares of the crop's width."""
    rows, columns = crop.shape[:2]
    left, right, margin = round(start * columns), round(stop * columns), rows // 6
    part = np.pad(crop[:, left:right], ((0, 0), (margin, margin), (0, 0)), mode="edge")
    reading = large_recognizer.read_line(part)
    return reading._replace(places=tuple((left - margin + at * part.shape[1]) / columns for at in reading.places))


def _joined(parts: Sequence[Recognition]) -> Recognition:
    places = list(parts[0].places)
    for part in parts[1:]:
        places += [(places[-1] + part.places[0]) / 2, *part.places]
    return Recognition(" ".join(part.text for part in parts), min(part.confidence for part in parts), tuple(places))
