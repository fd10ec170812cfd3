"""A size legend: discs in a row or a column, each with its number, and the law that they follow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chartloom.chart.numbers import parse_number
from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.geometry import Floats
from chartloom.reading.grouping import BoxIndex, chains, cheapest_pairs
from chartloom.reading.looks import MATCH, Look
from chartloom.scene import Box, Polygon, Text

_KEY_GAP = 4.0  # text heights from a disc to its number
_OF_ITSELF, _OF_LARGEST = 0.05, 0.02  # how near a size must be known

Law = Callable[[Floats], Floats]  # from widths to values


@dataclass(frozen=True)
class SizeLegend:
    keys: tuple[Polygon, ...]
    labels: tuple[Text, ...]
    values: tuple[float, ...]

    @property
    def box(self) -> Box:
        return Box.around([key.box for key in self.keys] + [label.box for label in self.labels])

    def measure(self, widths: Floats, error: float) -> tuple[Floats, Floats, list[Doubt]]:
        """The values of bubbles of these widths, and their errors. `error` is that of a width."""
        keys, values = np.array([key.box.width for key in self.keys]), np.array(self.values)
        if np.count_nonzero(values) > 2:  # zero is a speck, drawn only so that it shows
            keys, values = keys[values > 0], values[values > 0]

        def misfit(law: Law) -> float:
            worth = np.abs(law(keys + error) - law(keys - error)) / 2
            return float((np.abs(law(keys) - values) / worth.clip(1e-12)).max())

        laws = sorted(_laws(keys, values, float(widths.min())), key=misfit)
        sizes = laws[0](widths).clip(0)
        errors = np.abs(laws[0](widths + error) - laws[0](widths - error)) / 2
        slack = np.maximum(_OF_ITSELF * sizes, _OF_LARGEST * sizes.max())
        rivals = [law for law in laws[1:] if misfit(law) < max(2 * misfit(laws[0]), 0.5)]
        if misfit(laws[0]) > 1.5:
            reason = "the discs of the size legend follow neither their numbers' area nor their width"
        elif any((np.abs(law(widths) - sizes) > slack).any() for law in rivals):
            reason = "the size legend leaves open what the smallest or largest bubbles mean"
        elif (errors > slack).any():
            reason = "the bubbles are too small to measure their sizes within 5%"
        else:
            return sizes, errors, []
        return sizes, errors, [Doubt(REAL, reason)]


def _laws(keys: Floats, values: Floats, smallest: float) -> Iterator[Law]:
    """Each has fewer unknowns than there are keys, so that the keys can refute it."""

    def fitted(warp: Law, power: int = 1) -> Law:
        slope, base = np.polyfit(warp(keys), values ** (1 / power), 1)
        return lambda widths: (base + slope * warp(widths)) ** power

    if len(keys) == 2:
        yield lambda widths: values.max() * (widths / keys.max()) ** 2
        yield lambda widths: values.max() * widths / keys.max()
        return
    yield fitted(np.square)  # area
    yield fitted(np.asarray)  # width
    yield fitted(np.asarray, power=2)  # area, inside a rim
    if smallest < keys.min() + 1e-6:
        yield fitted(lambda widths: (widths - smallest) ** 2)  # area, from the smallest value up, as in ggplot2


def find_size_legends(discs: Sequence[Polygon], texts: Sequence[Text]) -> Iterator[SizeLegend]:
    numbers = {text: number.value for text in texts if (number := parse_number(text.content)) and number.value >= 0}
    index, labels = BoxIndex([disc.box for disc in discs]), list(numbers)
    used: set[Text] = set()
    for label_dim, run_dim in ((0, 1), (0, 0), (1, 0)):  # a number follows its disc, across or down
        costs = [
            (discs[j].box.distance(text.box), i, j)
            for i, text in enumerate(labels)
            for j in index.meeting(text.box.grown(_KEY_GAP * text.size))
            if text not in used
            and abs(discs[j].box.mid(1 - label_dim) - text.box.mid(1 - label_dim)) < 0.4 * text.size
            and discs[j].box.high(label_dim) < text.box.low(label_dim) + 0.3 * text.size
        ]
        entries = [(discs[j], labels[i]) for i, j in cheapest_pairs(costs)]
        for line in chains(entries, lambda entry, dim=1 - run_dim: entry[0].box.mid(dim), lambda e: 0.15 * e[1].size):  # type: ignore[misc]
            for run in _runs(sorted(line, key=lambda entry: entry[0].box.mid(run_dim))):
                keys, own = zip(*run, strict=True)
                by_value = sorted(run, key=lambda entry: numbers[entry[1]])
                grows = all(b[0].box.width > 1.03 * a[0].box.width for a, b in pairwise(by_value))
                if (
                    len(run) > 1
                    and grows
                    and run in (by_value, by_value[::-1])
                    and len(set(map(numbers.get, own))) == len(own)
                ):
                    used.update(own)
                    yield SizeLegend(keys, own, tuple(numbers[text] for text in own))


def _runs(line: Sequence[tuple[Polygon, Text]]) -> list[list[tuple[Polygon, Text]]]:
    runs: list[list[tuple[Polygon, Text]]] = []
    for disc, label in line:
        last = runs[-1][-1] if runs else None
        if (
            last is None
            or Box.around(part.box for part in last).distance(disc.box) > _KEY_GAP * label.size
            or Look(last[0].paint).distance(Look(disc.paint)) > MATCH / 2
        ):
            runs.append([])
        runs[-1].append((disc, label))
    return runs
