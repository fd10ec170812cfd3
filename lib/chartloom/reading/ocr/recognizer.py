"""Reads upright lines of text: with the small network, and where that is in doubt with the large one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chartloom.reading.ocr import large_recognizer, small_recognizer
from chartloom.reading.ocr.ctc import NOTHING, Recognition

_SURE = 0.93  # the chance of a whole line


def recognise(crops: Sequence[NDArray[np.uint8]], least_upright: float = 0) -> list[Recognition]:
    """Each crop is one line of text, in RGB, with a small margin.

    A crop reads as nothing if its chance of being upright text is below `least_upright`.
    """
    return [_read_line(crop, least_upright) for crop in crops]


def _read_line(crop: NDArray[np.uint8], least_upright: float) -> Recognition:
    glance = small_recognizer.read_line(crop)
    if glance.kinds[small_recognizer.UPRIGHT] < least_upright:
        return NOTHING
    if glance.chance > _SURE and small_recognizer.FOREIGN not in glance.reading.text:
        return glance.reading
    return large_recognizer.read_line(crop)
