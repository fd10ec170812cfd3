"""Ink in a picture that is no data: outlines of bars, stubs of grid lines, and what lies about outside the plot."""

from __future__ import annotations

from collections.abc import Sequence

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.plot import Plot
from chartloom.reading.looks import is_grey
from chartloom.scene import Box, Line, Shape

_NEAR = 3.0  # pixels
_NEARLY_PAPER = 238


def is_astray(shape: Shape, plot: Plot) -> bool:
    """Grey things beyond the outermost grid line, such as icons and shadows."""
    outside = plot.ruled and shape.box.distance(plot.box) > 1.2 * plot.em
    return is_grey(shape.paint.color) and (
        outside or (min(shape.paint.color) >= _NEARLY_PAPER and not shape.paint.stroke)
    )


def outlines_and_grid(shapes: Sequence[Shape], bars: Sequence[Box], plot: Plot) -> set[Shape]:
    index = BoxIndex([box.grown(_NEAR) for box in bars])
    ruled = [
        [plot.box.low(dim), plot.box.high(dim), *(tick.position for ruler in plot.along(dim) for tick in ruler.ticks)]
        for dim in (0, 1)
    ]

    def follows(shape: Shape, dim: int) -> bool:
        box = shape.box
        if box.size(dim) > (1.5 if isinstance(shape, Line) else 1.7) * _NEAR:
            return False
        edges = [edge for i in index.meeting(box) for edge in (bars[i].low(dim), bars[i].high(dim))]
        on_grid = is_grey(shape.paint.color) and box.size(1 - dim) > 1.5 * box.size(dim)
        return any(abs(box.mid(dim) - at) <= _NEAR for at in (*edges, *(ruled[dim] if on_grid else ())))

    return {shape for shape in shapes if follows(shape, 0) or follows(shape, 1)}


def covered(shapes: Sequence[Shape], covers: Sequence[Box]) -> set[Shape]:
    """The shapes that lie within a label or a marker."""
    index = BoxIndex(covers)
    return {shape for shape in shapes if any(covers[i].contains(shape.box) for i in index.meeting(shape.box))}
