"""Colour distances over whole pictures. NumPy is slow along an axis of three."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray


def largest_channel(pixels: NDArray[Any]) -> NDArray[Any]:
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def levels_from(pixels: NDArray[Any], color: ArrayLike) -> NDArray[Any]:
    """By how much each pixel of an RGB picture differs from `color`, in the channel where that is most."""
    scalar: Any = (*np.asarray(color, int).tolist(), 0)
    return largest_channel(cv2.absdiff(pixels, scalar))
