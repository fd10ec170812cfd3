"""One page of a PDF, or a whole SVG: its drawing, and the places where it holds bitmaps instead."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chartloom.documents.limits import Limits
from chartloom.errors import InputError
from chartloom.scene import Box, Scene

Bitmap = tuple[Box, float]  # the visible box on the page, and the bitmap's own pixels per scene unit


@dataclass(frozen=True)
class Page:
    """`render(box, scale)` gives the RGB pixels of a part of the page, at `scale` pixels per scene unit."""

    scene: Scene
    bitmaps: list[Bitmap]
    render: Callable[[Box, float], NDArray[np.uint8]]
    close: Callable[[], None] = lambda: None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def pixel_size(box: Box, scale: float, limits: Limits) -> tuple[int, int]:
    """The width and height of a rendering, which is refused past the limit."""
    width, height = (max(ceil(box.size(dim) * scale - 1e-3), 1) for dim in (0, 1))
    if width * height > limits.pixels:
        raise InputError(f"{width:,} × {height:,} pixels, past the limit of {limits.pixels:,}")
    return width, height
