"""A chart that has its numbers, and not yet its words or its look."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from chartloom.chart import Chart, Mark, Point, Series
from chartloom.chart.dates import position_of
from chartloom.synthesis.quantities import Quantity


@dataclass(frozen=True, slots=True)
class Draft:
    chart: Chart
    quantity: Quantity
    x_name: str = ""
    by: str = ""  # what the values are broken down by
    where: str = ""
    when: str = ""
    is_sequence: bool = False  # the categories follow from each other, so some may go unlabelled
    second: Quantity | None = None  # on the second value axis, or on a numeric x axis


def series_of(name: str, mark: Mark, labels: Sequence[str], values: Sequence[float], stacked: bool = False) -> Series:
    points = (Point(label, value, position_of(label)) for label, value in zip(labels, values, strict=True))
    return Series(name, mark, tuple(points), stacked=stacked)
