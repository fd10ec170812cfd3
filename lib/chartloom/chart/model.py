"""The Chart type: figure, axes and series, free of any plotting library."""

from __future__ import annotations

from dataclasses import dataclass
from math import isfinite
from typing import Literal

# A box chart's series are its five statistics, and a heat map's its rows. In a sunburst each series is a parent, and
# in a Sankey diagram a source, whose points are its children or its targets.
Mark = Literal[
    "bar", "line", "area", "scatter", "pie", "histogram", "radar", "bubble", "stock", "surface",
    "box", "heatmap", "funnel", "gauge", "treemap", "sunburst", "sankey",
]  # fmt: skip
BOX_STATISTICS = ("Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum")
Kind = Mark | Literal["combo"]
Scale = Literal["category", "linear", "log", "date"]


@dataclass(frozen=True, slots=True)
class Point:
    """One value. `y` is the value even where bars run sideways, and a stacked segment's own size."""

    x: str  # the category or position as text; ISO for a date
    y: float
    x_value: float | None = None  # the number of `x` where it has one; the fractional year for a date
    y_low: float | None = None
    y_high: float | None = None
    printed: bool = False  # whether `y` was printed or stored, rather than measured
    at: tuple[float, float] | None = None  # where it is drawn, in the coordinates of the page or picture

    def __post_init__(self) -> None:
        if not isfinite(self.y):
            raise ValueError(f"the value at {self.x!r} is {self.y}, not a finite number")


@dataclass(frozen=True, slots=True)
class Series:
    name: str  # "" where the chart names none
    mark: Mark
    points: tuple[Point, ...]
    color: tuple[int, int, int] | None = None
    secondary: bool = False  # read against the second value axis
    stacked: bool = False


@dataclass(frozen=True, slots=True)
class Axis:
    scale: Scale = "linear"
    title: str = ""
    unit: str = ""  # as printed on the values: "%", "$", "kg"
    limits: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    """`x_axis` holds the categories or positions and `y_axis` the values, whichever way the chart is turned."""

    series: tuple[Series, ...]
    title: str = ""
    x_axis: Axis = Axis("category")
    y_axis: Axis = Axis()
    y2_axis: Axis | None = None
    horizontal: bool = False  # values run across the page
    hole: float = 0.0  # a doughnut's inner radius, as a share of the outer

    def __post_init__(self) -> None:
        if not any(series.points for series in self.series):
            raise ValueError("a chart needs at least one point")
        if self.y2_axis is None and any(series.secondary for series in self.series):
            raise ValueError("a series is on the second value axis, but the chart has none")

    @property
    def kind(self) -> Kind:
        marks = {series.mark for series in self.series}
        return marks.pop() if len(marks) == 1 else "combo"
