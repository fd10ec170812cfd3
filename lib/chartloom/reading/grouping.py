"""Ways to gather things that belong together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from chartloom.scene import Box

T = TypeVar("T")


def chains(items: Iterable[T], key: Callable[[T], float], gap: float | Callable[[T], float]) -> list[list[T]]:
    """Sort by `key` and cut wherever neighbours are more than `gap` apart."""
    groups: list[list[T]] = []
    last = 0.0
    for item in sorted(items, key=key):
        place = key(item)
        if not groups or place - last > (gap(item) if callable(gap) else gap):
            groups.append([])
        groups[-1].append(item)
        last = place
    return groups


def alike(items: Iterable[T], same: Callable[[T, T], bool]) -> list[list[T]]:
    """Put each item with the first group whose founder it resembles."""
    groups: list[list[T]] = []
    for item in items:
        group = next((group for group in groups if same(group[0], item)), None)
        if group is None:
            groups.append([item])
        else:
            group.append(item)
    return groups


def linked(items: Sequence[T], links: Iterable[tuple[int, int]]) -> list[list[T]]:
    """The connected groups of `items`, given pairs of indexes."""
    parent = list(range(len(items)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = index = parent[parent[index]]
        return index

    for first, second in links:
        parent[root(first)] = root(second)
    groups: dict[int, list[T]] = {}
    for index, item in enumerate(items):
        groups.setdefault(root(index), []).append(item)
    return list(groups.values())


def touching(items: Sequence[T], boxes: Sequence[Box]) -> list[list[T]]:
    """The groups of `items` whose boxes meet."""
    index = BoxIndex(boxes)
    return linked(items, ((i, j) for i, box in enumerate(boxes) for j in index.meeting(box) if j > i))


def cheapest_pairs(costs: Iterable[tuple[float, int, int]]) -> list[tuple[int, int]]:
    """Pair two sets one to one, cheapest first. Each cost is (cost, index in the first, index in the second)."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for _, first, second in sorted(costs):
        if first not in pairs and second not in taken:
            pairs[first] = second
            taken.add(second)
    return list(pairs.items())


class BoxIndex:
    def __init__(self, boxes: Sequence[Box]) -> None:
        self._edges = np.array(boxes, float).reshape(-1, 4).T.copy()

    def meeting(self, box: Box) -> list[int]:
        left, top, right, bottom = self._edges
        hits = (left <= box.right) & (right >= box.left) & (top <= box.bottom) & (bottom >= box.top)
        indexes: list[int] = hits.nonzero()[0].tolist()
        return indexes
