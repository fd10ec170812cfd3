"""Recognises heat maps, whose cells would otherwise pass for stacked bars. Their values are not read."""

from __future__ import annotations

from collections.abc import Iterator

from chartloom.reading.doubts import Doubt
from chartloom.reading.grouping import chains, touching
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Rect, Scene

_FEWEST_CELLS, _FEWEST_COLORS = 9, 7
_MOST_CELLS = 5000  # that are compared with one another
_FILLED = 0.6  # of the map in cells of one size: in a picture, neighbours of nearly one colour run together


def find_heat_maps(scene: Scene, em: float) -> Iterator[Reading]:
    slack = max(2 * scene.pixel, 0.02 * em)
    rects = [
        shape
        for shape in scene.shapes
        if isinstance(shape, Rect) and shape.paint.fill and shape.box.area > 0.05 * em**2
    ]
    for column in chains(rects, lambda rect: rect.box.width, slack / 2) if len(rects) >= _FEWEST_CELLS else ():
        for equal in chains(column, lambda rect: rect.box.height, slack / 2):
            if len(equal) < _FEWEST_CELLS or equal[-1].box.height - equal[0].box.height > 2 * slack:
                continue
            cell = equal[0].box
            reach = [rect.box.grown(0.2 * cell.width, 0.2 * cell.height) for rect in equal]
            for cells in touching(equal, reach) if len(equal) <= _MOST_CELLS else [equal]:
                box = Box.around(rect.box for rect in cells)
                tiled = (
                    box.width > 2.5 * cell.width
                    and box.height > 2.5 * cell.height
                    and len(cells) * cell.area > _FILLED * box.area
                )
                if tiled and len({rect.paint.fill for rect in cells}) >= _FEWEST_COLORS:
                    zone = box.grown(7 * em)  # its labels and colour bar
                    parts = {element for element in scene.elements if zone.contains(element.box)}
                    doubt = Doubt(1.0, "it is a heat map, and values are not read from colours")
                    yield Reading(
                        "heatmap",
                        box,
                        Box.around(part.box for part in parts),
                        em,
                        scene.pixel,
                        doubts=[doubt],
                        parts=parts,
                    )
