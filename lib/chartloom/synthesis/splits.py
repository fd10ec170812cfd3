"""Which split a chart belongs to. That follows from its numbers alone, so no table can be in two."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256

from chartloom.chart import Chart

SPLITS = {"train": 90, "validation": 5, "test": 5}  # percent


def table_id(chart: Chart) -> str:
    """The same for a table that is restyled, renamed, reordered or transposed, in any data set and under any seed."""
    return numbers_id(point.y for series in chart.series for point in series.points)


def numbers_id(numbers: Iterable[float]) -> str:
    return text_id(" ".join(sorted(f"{number + 0.0:.6g}" for number in numbers)))


def text_id(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def split_of(identity: str) -> str:
    return [name for name, percent in SPLITS.items() for _ in range(percent)][int(identity, 16) % 100]
