"""An upright box. The origin is at the top left and y grows downwards."""

from __future__ import annotations

from collections.abc import Iterable
from math import hypot
from typing import NamedTuple


class Box(NamedTuple):
    """`dim` arguments choose a direction: 0 is across the page and 1 is down it."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def at(cls, x: float, y: float) -> Box:
        return cls(x, y, x, y)

    @property
    def width(self) -> float:
        return self[2] - self[0]

    @property
    def height(self) -> float:
        return self[3] - self[1]

    @property
    def area(self) -> float:
        return (self[2] - self[0]) * (self[3] - self[1])

    @property
    def center(self) -> tuple[float, float]:
        return (self[0] + self[2]) / 2, (self[1] + self[3]) / 2

    def low(self, dim: int) -> float:
        return self[dim]

    def high(self, dim: int) -> float:
        return self[dim + 2]

    def mid(self, dim: int) -> float:
        return (self[dim] + self[dim + 2]) / 2

    def size(self, dim: int) -> float:
        return self[dim + 2] - self[dim]

    def grown(self, across: float, down: float | None = None) -> Box:
        down = across if down is None else down
        return Box(self[0] - across, self[1] - down, self[2] + across, self[3] + down)

    def spanning(self, dim: int, low: float, high: float) -> Box:
        """This box with its extent along one direction replaced."""
        return Box(low, self[1], high, self[3]) if dim == 0 else Box(self[0], low, self[2], high)

    def holds(self, x: float, y: float) -> bool:
        return self[0] <= x <= self[2] and self[1] <= y <= self[3]

    def contains(self, other: Box) -> bool:
        return self[0] <= other[0] and self[1] <= other[1] and self[2] >= other[2] and self[3] >= other[3]

    def overlap(self, other: Box, dim: int) -> float:
        """The length shared along one direction; negative by the gap where there is none."""
        return min(self[dim + 2], other[dim + 2]) - max(self[dim], other[dim])

    def shared_area(self, other: Box) -> float:
        return max(self.overlap(other, 0), 0) * max(self.overlap(other, 1), 0)

    def intersection(self, other: Box) -> Box | None:
        box = Box(max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3]))
        return box if box.width >= 0 and box.height >= 0 else None

    def distance(self, other: Box) -> float:
        return hypot(min(self.overlap(other, 0), 0), min(self.overlap(other, 1), 0))
