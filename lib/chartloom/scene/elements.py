"""The Scene type. Elements compare by identity, so that they can key sets and dictionaries."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from chartloom.scene.box import Box

Color = tuple[int, int, int]
Coordinates = NDArray[np.float64]  # shape (n, 2)
Render = Callable[[Box, float], NDArray[np.uint8]]  # the RGB pixels of a box, at so many pixels per scene unit


def bounds(points: Coordinates) -> Box:
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


@dataclass(frozen=True, slots=True)
class Paint:
    """How a shape is filled and outlined. Colours are as stated, before opacity."""

    fill: Color | None = None
    stroke: Color | None = None
    width: float = 0.0  # of the stroke, in scene units
    opacity: float = 1.0  # of the fill, or of the stroke where there is no fill
    dashes: tuple[float, ...] = ()  # on and off lengths, in scene units
    texture: tuple[float, ...] = ()  # describes a hatched or patterned fill; empty for a flat one

    @property
    def color(self) -> Color:
        return self.fill or self.stroke or (0, 0, 0)


@dataclass(frozen=True, eq=False)
class Text:
    """One run of text on one baseline: a tick label, a legend entry or a line of a paragraph."""

    content: str
    box: Box  # around the ink, upright even where the text is turned
    size: float  # the font size (one em), in scene units
    color: Color = (0, 0, 0)
    angle: float = 0.0  # degrees anticlockwise, -180 to 180: 90 reads from the bottom up
    confidence: float = 1.0  # below 1 where the text was recognised rather than stored


@dataclass(frozen=True, eq=False)
class Rect:
    box: Box
    paint: Paint


@dataclass(frozen=True, eq=False)
class Line:
    """An open stroke. Curves are flattened, and `anchors` then indexes the points that the author placed."""

    points: Coordinates
    paint: Paint
    anchors: tuple[int, ...] | None = None  # None where every point is one

    @cached_property
    def box(self) -> Box:
        return bounds(self.points)


@dataclass(frozen=True, eq=False)
class Polygon:
    """A closed shape whose first point is not repeated at the end. `anchors` is as for a Line."""

    points: Coordinates
    paint: Paint
    anchors: tuple[int, ...] | None = None
    holes: tuple[Coordinates, ...] = ()

    @cached_property
    def box(self) -> Box:
        return bounds(self.points)


Shape = Rect | Line | Polygon
Element = Text | Shape


@dataclass(frozen=True, eq=False)
class Scene:
    """Elements in painting order, in the coordinates of the page or picture that they came from."""

    box: Box
    elements: tuple[Element, ...] = field(repr=False)
    pixel: float = 0.0  # the size of a source pixel in scene units; 0 for an exact drawing
    render: Render | None = field(default=None, repr=False)  # shows the source itself, while that is open
    bitmaps: tuple[Box, ...] = ()  # where a drawing holds pictures

    @cached_property
    def texts(self) -> list[Text]:
        return [element for element in self.elements if isinstance(element, Text)]

    @cached_property
    def shapes(self) -> list[Shape]:
        return [element for element in self.elements if not isinstance(element, Text)]

    def within(self, box: Box) -> Scene:
        """The elements that lie in `box`, with their coordinates unchanged."""
        return Scene(box, tuple(element for element in self.elements if box.contains(element.box)), self.pixel)
