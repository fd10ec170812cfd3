"""How exactly a source can be measured, and values with no more digits than that."""

from __future__ import annotations

from collections.abc import Sequence
from math import floor, log10

import numpy as np

from chartloom.chart.numbers import round_to
from chartloom.reading.layout.ruler import Ruler

_VECTOR_ERROR = 0.004  # text heights: files round their coordinates
_UNSNAPPED_ERROR = 0.08  # text heights: the middle of a label only approximates its tick
_PIXEL_ERROR = 0.6
DRIFT = 15  # errors: half a pixel of a screen layout
_COINCIDENCE = 1e-3  # the chance below which round values are no accident


def position_error(ruler: Ruler | None, em: float, pixel: float) -> float:
    """In scene units."""
    floor_ = max(_VECTOR_ERROR * em, _PIXEL_ERROR * pixel)
    if ruler is None:
        return floor_
    on_screen_pixels = (
        ruler.snapped > 2 and not pixel and all(abs(tick.position % 1 - 0.5) < 0.01 for tick in ruler.ticks)
    )
    return max(floor_, 0.5 * on_screen_pixels, 2 * ruler.misfit, 0 if ruler.snapped else _UNSNAPPED_ERROR * em)


def tidy(values: Sequence[float], errors: Sequence[float], drift: float = 0.0) -> list[float]:
    """Round to the digits that the errors allow, or further where all the values are plainly rounder than that.

    `drift` is how many errors all the values may be off together, as when a file rounds the place of its axis.
    """
    if not values or min(errors) <= 0:
        return list(values)
    measured, slack = np.array(values), np.array(errors)
    finest = floor(log10(slack.max()))
    for power in range(finest + 4, finest, -1):
        grid = 10.0**power
        off = measured - (measured / grid).round() * grid
        shared = (
            float(np.median(off))
            if len(off) > 2 and abs(np.median(off)) <= min(drift * slack.min(), grid / 20)
            else 0.0
        )
        chance = float(np.log10(np.minimum(2 * slack / grid, 1))[int(bool(shared)) : 200].sum())
        if (np.abs(off - shared) <= slack).all() and chance < log10(_COINCIDENCE) and np.ptp(measured) >= grid / 2:
            return [round(value, -power) + 0.0 for value in values]
    return [round_to(value, error) for value, error in zip(values, errors, strict=True)]
