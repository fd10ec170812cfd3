"""Collects a drawing's elements, and estimates the room that text takes without loading a font."""

from __future__ import annotations

from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np

from chartloom.chart import Series
from chartloom.scene import Box, Color, Element, Line, Paint, Polygon, Text

XY = tuple[float, float]

EM = 13.0  # the size of ordinary text, in scene units
INK: Color = (51, 51, 51)
GRID: Color = (222, 222, 222)
PALETTE: tuple[Color, ...] = (
    *((58, 110, 190), (232, 134, 44), (70, 160, 96), (204, 68, 72), (140, 100, 190)),
    *((140, 96, 70), (220, 120, 180), (120, 124, 130), (186, 180, 50), (52, 178, 196)),
)
_NARROW, _WIDE = frozenset(" .,:;'!|()ijlftrI-"), frozenset("mwMW%@…")
_ASCENDERS, _DESCENDERS = frozenset("bdfhijklt"), frozenset("gjpqy(),Q")


class Canvas:
    def __init__(self) -> None:
        self.elements: list[Element] = []

    def add(self, element: Element) -> None:
        self.elements.append(element)

    def line(self, points: Sequence[XY], color: Color = INK, width: float = 1.0) -> None:
        self.add(Line(np.array(points, float), Paint(stroke=color, width=width)))

    def polygon(self, points: Sequence[XY], color: Color, opacity: float = 1.0) -> None:
        self.add(Polygon(np.array(points, float), Paint(color, opacity=opacity)))

    def text(self, content: str, at: XY, anchor: XY = (0.5, 0.5), size: float = EM, upward: bool = False) -> None:
        """`anchor` is the place in its box that goes to `at`: (0, 0) is the top left, (1, 1) the bottom right."""
        if not content.strip():
            return
        tall = any(not letter.islower() or letter in _ASCENDERS for letter in content)
        height = size * ((0.72 if tall else 0.54) + 0.21 * bool(_DESCENDERS.intersection(content)))
        width = text_width(content, size)
        width, height = (height, width) if upward else (width, height)
        left, top = at[0] - anchor[0] * width, at[1] - anchor[1] * height
        self.add(Text(content, Box(left, top, left + width, top + height), size, INK, 90.0 * upward))


def color_of(series: Series, index: int) -> Color:
    """A white series was drawn for a dark slide, and would vanish here."""
    return series.color if series.color and min(series.color) < 240 else PALETTE[index % len(PALETTE)]


def text_width(content: str, size: float = EM) -> float:
    return size * sum(map(_advance, content))


def _advance(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1.0
    return 0.3 if letter in _NARROW else 0.85 if letter in _WIDE else 0.65 if letter.isupper() else 0.55


def shortened(content: str, width: float, size: float = EM) -> str:
    used = 0.0
    for index, letter in enumerate(content):
        used += size * _advance(letter)
        if used > width:
            return content[: max(index - 2, 1)].rstrip() + "…"
    return content
