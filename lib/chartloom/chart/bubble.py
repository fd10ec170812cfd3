"""A point with a third value."""

from dataclasses import dataclass
from math import sqrt

from chartloom.chart.model import Chart, Point


@dataclass(frozen=True, slots=True)
class Bubble(Point):
    size: float = 0.0  # the value that the bubble's area stands for

    def width(self, largest: float) -> float:
        """Its diameter, as a share of that of the largest bubble."""
        return sqrt(max(self.size, 0) / largest) if largest > 0 else 0.0


def size_of(point: Point) -> float | None:
    return point.size if isinstance(point, Bubble) else None


def largest_size(chart: Chart) -> float:
    return max((p.size for series in chart.series for p in series.points if isinstance(p, Bubble)), default=0.0)
