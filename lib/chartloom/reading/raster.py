"""Part of a scene as it looks, for what shapes do not tell: gradients, patterns and see-through layers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chartloom.reading.geometry import Floats
from chartloom.scene import Box, Color, Scene

_EM_PIXELS = 16  # at which a drawing is rendered
_MOST_PIXELS = 6_000_000


@dataclass(frozen=True)
class Raster:
    pixels: NDArray[np.uint8]
    box: Box
    scale: float  # pixels per scene unit

    @classmethod
    def of(cls, scene: Scene, box: Box, em: float) -> Self | None:
        """None where the scene has no source to look at, or `box` lies outside it."""
        visible = box.intersection(scene.box)
        if scene.render is None or visible is None or min(visible.width, visible.height) < em:
            return None
        if scene.pixel:
            whole = Box(*(round(edge) for edge in visible))
            return cls(scene.render(whole, 1.0), whole, 1.0)
        scale = min(_EM_PIXELS / em, (_MOST_PIXELS / visible.area) ** 0.5)
        pixels = scene.render(visible, scale)
        return cls(pixels, visible, scale)

    def index(self, place: ArrayLike, dim: int) -> NDArray[np.intp]:
        """The column or row at each place."""
        steps = ((np.asarray(place) - self.box.low(dim)) * self.scale).astype(int)
        return np.asarray(steps.clip(0, self.pixels.shape[1 - dim] - 1))

    def place(self, index: float, dim: int) -> float:
        """Of the near edge of a column or row."""
        return self.box.low(dim) + index / self.scale

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return self.pixels[self.index(y, 1), self.index(x, 0)].astype(float)

    def window(self, box: Box) -> tuple[slice, slice]:
        (left, right), (top, bottom) = (self.index((box.low(dim), box.high(dim)), dim).tolist() for dim in (0, 1))
        return slice(top, bottom + 1), slice(left, right + 1)

    def color_in(self, box: Box) -> Floats:
        """The commonest colour, which print and thin lines do not change."""
        return commonest(self.pixels[self.window(box)].reshape(-1, 3))


def commonest(colors: NDArray[Any]) -> Floats:
    colors = colors[:: 1 + len(colors) // 2000]
    bins = (colors.astype(np.int32) >> 3) @ (1024, 32, 1)
    kinds, counts = np.unique(bins, return_counts=True)
    near = apart(colors, colors[bins == kinds[counts.argmax()]].mean(axis=0)) <= 8
    return np.asarray(np.median(colors[near], axis=0), float)


def apart(first: ArrayLike, second: ArrayLike) -> Floats:
    """The levels between colours, in the channel where they differ most."""
    gaps = np.abs(np.subtract(first, second, dtype=np.float32))
    return np.asarray(np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2]))


def as_color(levels: Floats) -> Color:
    red, green, blue = (round(level) for level in levels.tolist())
    return red, green, blue


def runs_of(mask: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Where each stretch of True starts and stops."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
