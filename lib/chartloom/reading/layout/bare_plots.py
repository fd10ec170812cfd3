"""Plots with no numbered axis, whose marks carry their own values."""

from __future__ import annotations

from collections.abc import Collection
from statistics import median

from chartloom.reading.grouping import BoxIndex, chains, touching
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.values import numbers_in
from chartloom.scene import Box, Line, Rect, Scene, Shape, Text

_MOST_SHAPES = 3000


def find_bare_plots(scene: Scene, taken: Collection[Text | Shape]) -> list[Plot]:
    """Clusters of equally thick rectangles, or of lines, that have numbers beside them. The largest come first."""
    numbers = [text for text in scene.texts if text not in taken and numbers_in(text, ".")]
    shapes = [shape for shape in scene.shapes if shape not in taken]
    if len(numbers) < 2 or len(shapes) > _MOST_SHAPES:
        return []
    em = median(text.size for text in numbers)
    index = BoxIndex([text.box for text in numbers])
    slack = max(1.5 * scene.pixel, 0.06 * em)
    clusters: list[list[Shape]] = []
    blocks: list[Shape] = [
        s
        for s in shapes
        if s.paint.fill
        and not isinstance(s, Line)
        and straight_dim(s, em) is None
        and (isinstance(s, Rect) or s.box.area > em**2)
    ]
    for across in (0, 1):
        for family in chains(blocks, lambda shape, across=across: shape.box.size(across), slack):  # type: ignore[misc]
            thickness = family[0].box.size(across)
            if len(family) > 1 and thickness > 0.4 * em:
                reach = max(1.6 * thickness, 2 * em)
                clusters += touching(
                    family, [s.box.grown(*((0.3 * em, reach) if across else (reach, 0.3 * em))) for s in family]
                )
    lines: list[Shape] = [
        s for s in shapes if isinstance(s, Line) and straight_dim(s, em) is None and s.box.width > 3 * em
    ]
    clusters += touching(lines, [line.box.grown(2 * em, 5 * em) for line in lines])
    plots = []
    for cluster in clusters:
        box = Box.around(shape.box for shape in cluster)
        varied = len(
            {(round(s.box.width / slack / 2), round(s.box.height / slack / 2)) for s in cluster}
        ) > 1 or isinstance(cluster[0], Line)
        if varied and len(index.meeting(box.grown(2 * em))) >= 2 and box.area > 6 * em**2:
            if isinstance(cluster[0], Line):
                box = _down_to_axis(box.grown(0.5 * em), shapes, scene, em)
            plots.append(Plot(box, box.grown(0.5 * em), em))
    return sorted(plots, key=lambda plot: -plot.box.area)


def _down_to_axis(box: Box, shapes: list[Shape], scene: Scene, em: float) -> Box:
    """Lines float above their category labels."""
    floors = [
        s.box.top
        for s in shapes
        if straight_dim(s, em) == 0 and s.box.overlap(box, 0) > 0.8 * box.width and s.box.top > box.bottom - em
    ]
    below = [
        t for t in scene.texts if t.box.top > box.bottom + em and box.left - 2 * em < t.box.mid(0) < box.right + 2 * em
    ]
    rows = [
        row
        for row in chains(below, lambda text: text.box.top, 0.4 * em)
        if len(row) > 1 and Box.around(t.box for t in row).width > 0.7 * box.width
    ]
    return box.spanning(1, box.top, min([*floors, *(row[0].box.top - 0.5 * em for row in rows)], default=box.bottom))
