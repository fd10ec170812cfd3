"""Series while they are being read: first geometry, then names, positions and values."""

from __future__ import annotations

from dataclasses import dataclass, field

from chartloom.chart import Mark
from chartloom.chart.numbers import Number
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.looks import Look
from chartloom.scene import Box, Coordinates, Text


@dataclass(eq=False, slots=True)
class Datum:
    """One mark. `place` is along the category direction; `end` and `start` are along the value direction."""

    place: float
    end: float
    box: Box
    start: float | None = None  # set where the mark does not rise from the baseline
    spread: tuple[float, float] | None = None  # the ends of its error bar or band
    tips: tuple[Box, ...] = ()  # where its error bars end, in either direction
    x: str | None = None
    x_value: float | None = None
    measured: float = 0.0
    error: float = 0.0  # of `measured`
    printed: Number | None = None
    label: Text | None = None
    guessed: bool = False  # hidden in the source, and filled in from its neighbours

    @classmethod
    def at(cls, x: float, y: float, value_dim: int) -> Datum:
        place, end = (x, y) if value_dim else (y, x)
        return cls(place, end, Box.at(x, y))

    @property
    def value(self) -> float:
        return self.printed.value if self.printed else self.measured


@dataclass(eq=False)
class Trace:
    mark: Mark
    look: Look
    data: list[Datum]
    name: str = ""
    ruler: Ruler | None = None
    stacked: bool = False
    path: Coordinates | None = field(default=None, repr=False)  # of a line, or of an area's top
    floor: Coordinates | None = field(default=None, repr=False)  # of an area that rests on another
    edge: Look | None = None  # of the line along the top of an area
    traced: bool = False  # followed through pixels, so that its data points are still to be chosen
    gridded: bool = False  # traced, and sampled at even steps of x
    undersampled: bool = False  # it bends between the points that were taken from it
    marked: list[float] = field(default_factory=list)  # the places of the markers along an area
    dotted: bool = False  # its data points are markers
