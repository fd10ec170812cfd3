"""The area that a chart's marks are drawn in, with the axes that measure it."""

from __future__ import annotations

from dataclasses import dataclass, field

from chartloom.reading.layout.ruler import Ruler
from chartloom.scene import Box, Text


@dataclass(eq=False)
class Plot:
    box: Box  # as far as its lines and ticks go
    reach: Box  # as far as its marks may go
    em: float
    rulers: list[Ruler] = field(default_factory=list)
    ruled: bool = False  # whether lines, rather than marks, gave its extent
    in_line: list[Box] = field(default_factory=list)  # panels below it or to its left, whose labels it may share
    borrowed: list[Ruler] = field(default_factory=list)  # those of `rulers` that are printed on another panel

    def along(self, dim: int) -> list[Ruler]:
        """The rulers that measure one direction: left before right, bottom before top."""
        return sorted((r for r in self.rulers if r.dim == dim), key=lambda ruler: -ruler.side if dim else ruler.side)

    @property
    def texts(self) -> list[Text]:
        return [text for ruler in self.rulers if ruler not in self.borrowed for text in ruler.texts]
