"""How a Chart looks, free of any plotting library. Lengths are in pixels, and series colours are in the Chart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, get_args

Color = tuple[int, int, int]
Marker = Literal["none", "circle", "ring", "square", "diamond", "triangle"]
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Legend = Literal["none", "top", "bottom", "right", "upper left", "upper right", "lower left", "lower right"]
Feature = Literal[
    "ascending",  # a funnel that widens downwards
    "dashes",  # each line has its own dash and marker
    "end labels",  # lines are named at their ends
    "filled",  # a radar's shapes
    "gradient",  # an area fades downwards
    "half",  # of a doughnut
    "highlight",  # the point at `Style.accent` stands out
    "mean",  # a rule at the average
    "peaks",  # the largest and the smallest value are marked
    "polar",  # bars spread from a centre
    "rose",  # a pie whose radii show the values
    "rounded",  # corners, or a radar's grid
    "shaded span",  # `Style.span` is shaded
    "signed",  # losses have the second colour of the palette
    "smooth",
    "step",
    "track",  # a pale bar or arc shows the whole range
    "trend",  # a least-squares line
    "waterfall",  # the first and last points are totals, and the others changes
]


PIXELS_PER_INCH = 100  # where a chart is drawn on paper
_CYCLED_MARKERS: tuple[Marker, ...] = ("circle", "square", "triangle", "diamond")


@dataclass(frozen=True, slots=True)
class SeriesStyle:
    marker: Marker = "none"  # a scatter without one gets circles
    dash: Dash = "solid"
    step: bool = False  # each value holds until the next


@dataclass(frozen=True, slots=True)
class Style:
    width: int = 800
    height: int = 600
    font: str = "sans-serif"
    generic_font: str = "sans-serif"  # or serif, or monospace
    letter_width: float = 0.55  # on average, in ems
    font_size: int = 12
    title_size: int = 18
    title_bold: bool = True
    title_left: bool = False
    subtitle: str = ""
    note: str = ""  # at the foot
    background: Color = (255, 255, 255)
    panel: Color | None = None  # behind the plot alone
    ink: Color = (0, 0, 0)
    muted_ink: Color = (80, 80, 80)
    grid_color: Color = (220, 220, 220)
    palette: tuple[Color, ...] = ()  # for marks that are coloured point by point
    legend: Legend = "none"
    grid: Literal["none", "value", "both", "dashed"] = "value"
    framed: bool = False  # the axes have lines and ticks
    boxed: bool = False  # a line runs all round the plot
    value_axis: bool = True  # whether its numbers are shown
    value_labels: bool = False  # whether each value is printed
    abbreviation: Literal["", "k", "M", "bn"] = ""  # of the numbers on the first value axis
    label_angle: int = 0  # of the categories, in degrees
    label_every: int = 1  # categories, where they form a regular sequence
    marker: Marker = "none"
    marker_size: int = 7
    line_width: float = 2
    bar_gap: float = 0.3  # between categories, as a share of the room that each has
    features: frozenset[Feature] = frozenset()
    accent: int = 0
    span: tuple[str, str, str] = ("", "", "")  # its first category, its last and its name
    series: tuple[SeriesStyle, ...] = ()  # in the chart's order, where `marker` and `features` cannot say it

    def look_of(self, index: int) -> SeriesStyle:
        if index < len(self.series):
            return self.series[index]
        if "dashes" in self.features:
            return SeriesStyle(_CYCLED_MARKERS[index % 4], get_args(Dash)[index % 4], "step" in self.features)
        return SeriesStyle(self.marker, step="step" in self.features)

    def width_of(self, text: str) -> float:
        """An estimate, at the ordinary font size."""
        return len(text) * self.letter_width * self.font_size

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / PIXELS_PER_INCH, self.height / PIXELS_PER_INCH

    @property
    def font_points(self) -> float:
        return _points(self.font_size)

    @property
    def line_points(self) -> float:
        return _points(self.line_width)


def _points(pixels: float) -> float:
    """To the nearest half."""
    return round(2 * 72 * pixels / PIXELS_PER_INCH) / 2


ZOOMING = ("line", "scatter", "bubble", "box")  # the kinds whose value axis may leave out zero,
ZOOMED_ABOVE = 0.45  # where the least value is more than this share of the greatest
ABBREVIATIONS = {"": 1, "k": 10**3, "M": 10**6, "bn": 10**9}


def blend(color: Color, other: Color, share: float) -> Color:
    """`color`, moved that share of the way to `other`."""
    red, green, blue = (round(own + (theirs - own) * share) for own, theirs in zip(color, other, strict=True))
    return red, green, blue


def is_dark(color: Color) -> bool:
    return 0.299 * color[0] + 0.587 * color[1] + 0.114 * color[2] < 150
