"""Lines that go with rectangles: a box's whiskers where they lie on a grid line, and a waterfall's connectors."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.marks.boxes import find_boxes
from chartloom.reading.marks.furniture import sort_ink
from chartloom.reading.raster import Raster, apart, as_color, runs_of
from chartloom.scene import Box, Line, Paint, Rect, Scene, Shape, Text

_STRONGER = 35  # levels by which a whisker stands out more than the grid line under it
_MOST_BLOCKS = 200


def with_stems_sorted(scene: Scene, plot: Plot, taken: Collection[Text | Shape]) -> Scene:
    """The scene with hidden whiskers added where they complete a box plot, and connectors removed."""
    zone, em = plot.reach.grown(plot.em), plot.em
    inside = [shape for shape in scene.shapes if shape not in taken and zone.contains(shape.box)]
    blocks = [
        s for s in inside if isinstance(s, Rect) and straight_dim(s, em) is None and s.box.area < plot.box.area / 3
    ]
    if not 1 < len(blocks) <= _MOST_BLOCKS:
        return scene
    if not scene.pixel:
        gone = _connectors(inside, blocks, em)
        return replace(scene, elements=tuple(e for e in scene.elements if e not in gone)) if gone else scene
    raster = Raster.of(scene, plot.reach, em)
    ink = sort_ink(scene, plot, taken)
    stems = [stem for block in blocks for stem in _hidden_stems(block.box, ink.guides, raster)] if raster else []
    if (
        len(stems) > 3
        and not find_boxes(ink.data, em, scene.pixel)
        and find_boxes([*ink.data, *stems], em, scene.pixel)
    ):
        return replace(scene, elements=(*scene.elements, *stems))
    return scene


def _connectors(shapes: Sequence[Shape], blocks: Sequence[Rect], em: float) -> set[Shape]:
    """Level lines that lead from the end of one bar to that of the next."""
    index, slack = BoxIndex([block.box for block in blocks]), 0.05 * em
    levels: dict[Shape, int] = {}
    for shape in shapes:
        if isinstance(shape, Line) and len(shape.points) == 2 and (dim := straight_dim(shape, em)) is not None:
            at = shape.box.mid(1 - dim)
            met = [blocks[i].box for i in index.meeting(shape.box.grown(slack))]
            ends = [box for box in met if min(abs(box.low(1 - dim) - at), abs(box.high(1 - dim) - at)) < slack]
            if (
                len(ends) == 2
                and ends[0].overlap(ends[1], dim) < 0
                and Box.around(ends).grown(slack).contains(shape.box)
            ):
                levels[shape] = round(at / slack)
    return set(levels) if len(set(levels.values())) > 1 else set()


def _hidden_stems(box: Box, guides: Sequence[Shape], raster: Raster) -> Iterator[Line]:
    for dim in (0, 1):
        across = 1 - dim
        if not any(g.box.size(across) < 2 and abs(g.box.mid(across) - box.mid(across)) < 2.5 for g in guides):
            continue
        lines = raster.pixels.swapaxes(0, 1) if dim else raster.pixels
        middle = int(raster.index(box.mid(across), across))
        band, beside = lines[max(middle - 2, 0) : middle + 3], lines[max(middle - 5, 0)]
        # Against the ground of the whole line, so that a cap or a crossing grid line does not break the whisker.
        ground = np.median(beside, axis=0)
        strength = (ground.mean() - band.mean(axis=2)).clip(0).sum(axis=0)
        first, last = raster.index((box.low(dim), box.high(dim)), dim).tolist()
        grid = np.quantile(np.concatenate([strength[:first], strength[last:]]), 0.15)
        for start, stop in runs_of(strength > 1.3 * grid + _STRONGER):
            for low, high in ((start, min(stop, first)), (max(start, last), stop)):
                if (
                    low > 0
                    and high < len(strength)
                    and high - low > 3
                    and (abs(high - first) <= 2 or abs(low - last) <= 2)
                ):
                    # A cap's middle lies half a line short of where the ink ends.
                    ends = [raster.place(low + 0.7, dim), raster.place(high - 0.7, dim)]
                    points = np.array([(end, box.mid(across)) for end in ends])[:, :: -1 if dim else 1]
                    colors = band[:, (low + high) // 2]
                    yield Line(
                        points, Paint(stroke=as_color(colors[apart(colors, ground).argmax()].astype(float)), width=1)
                    )
