"""Finds and reads the charts in a drawing or a picture."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from chartloom.found import FoundChart
from chartloom.scene import Box, Scene

Pixels = NDArray[np.uint8]


def read_picture(pixels: Pixels) -> list[FoundChart]:
    return []


def read_page(
    scene: Scene, bitmaps: Sequence[tuple[Box, float]], render: Callable[[Box, float], Pixels]
) -> list[FoundChart]:
    return []
