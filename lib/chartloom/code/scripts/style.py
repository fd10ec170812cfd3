"""How a chart looks, in words that belong to no plotting library."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from chartloom.scene import Color

Legend = Literal["top", "bottom", "right", "upper left", "upper right", "lower left", "lower right", "none"]
Marker = Literal["none", "circle", "square", "triangle", "diamond"]
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Font = Literal["sans", "serif", "mono"]


@dataclass(frozen=True)
class SeriesStyle:
    marker: Marker = "none"  # a scatter without one gets circles
    dash: Dash = "solid"
    step: bool = False  # each value holds until the next


@dataclass(frozen=True)
class Style:
    size: tuple[float, float] = (7.0, 4.5)  # inches
    font: Font = "sans"
    font_size: float = 10  # points
    line_width: float = 1.5  # points
    legend: Legend = "right"
    grid: Literal["none", "values", "both"] = "values"
    boxed: bool = False  # a frame on all four sides
    panel: Color | None = None  # behind the marks
    title_left: bool = False
    labels: bool = False  # values are printed at their marks
    series: tuple[SeriesStyle, ...] = ()  # in the chart's order; those left out are plain
    point_colors: tuple[Color, ...] = ()  # of a pie's slices, or of the bars of a lone series
