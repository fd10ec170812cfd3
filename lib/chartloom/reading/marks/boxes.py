"""Box plots: boxes with a line across them and a whisker at each end."""

from __future__ import annotations

from collections.abc import Sequence

from chartloom.chart.model import BOX_STATISTICS
from chartloom.reading.grouping import BoxIndex, touching
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import Look
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.scene import Box, Line, Rect, Shape

_MOST_SHAPES = 3000


def find_boxes(shapes: Sequence[Shape], em: float, pixel: float) -> tuple[int, list[Trace], set[Shape]] | None:
    """The direction of the values, one trace for each statistic, and the shapes that they account for."""
    rects = [
        shape
        for shape in shapes
        if isinstance(shape, Rect)
        and straight_dim(shape, em) is None
        and max(shape.box.width, shape.box.height) > 0.8 * em
    ]
    strokes = [shape for shape in shapes if straight_dim(shape, em) is not None]
    if not rects or len(strokes) < 2 or len(shapes) > _MOST_SHAPES:
        return None
    slack = max(3 * pixel, 0.1 * em)
    index = BoxIndex([stroke.box for stroke in strokes])
    for dim in (1, 0):
        traces = [Trace("box", Look(rects[0].paint), [], name) for name in BOX_STATISTICS]
        used: set[Shape] = set()
        # The median may part a box in two.
        groups = touching(
            rects, [rect.box.spanning(1 - dim, *[rect.box.mid(1 - dim)] * 2).grown(slack) for rect in rects]
        )
        for group in groups:
            box = Box.around(rect.box for rect in group)
            near = [strokes[i] for i in index.meeting(box.grown(slack))]
            if (levels := _five_levels(box, group, near, dim, slack)) is None:
                continue
            for trace, level in zip(traces, levels[::-1] if dim else levels, strict=True):
                trace.data.append(Datum(box.mid(1 - dim), level, box.spanning(dim, level, level)))
            whole = box.spanning(dim, levels[0], levels[-1]).grown(1.5 * slack)
            used.update(
                shape for shape in shapes if whole.contains(shape.box) and (isinstance(shape, Line | Rect) or pixel)
            )
        medians = [datum.end for datum in traces[2].data]
        # Bars with error bars on both sides of a baseline look like boxes whose medians all agree.
        if len(medians) > len(groups) / 2 and (len(medians) == 1 or max(medians) - min(medians) > slack):
            return dim, traces, used
    return None


def _five_levels(
    box: Box, parts: Sequence[Shape], strokes: Sequence[Shape], dim: int, slack: float
) -> list[float] | None:
    across, low, high = 1 - dim, box.low(dim), box.high(dim)
    stems = [s.box for s in strokes if s.box.size(across) < slack and abs(s.box.mid(across) - box.mid(across)) <= slack]
    crossing = [
        s.box.mid(dim) for s in strokes if s.box.overlap(box, across) > 0.75 * box.size(across) > s.box.size(across) / 2
    ]
    medians = [
        at for at in (*crossing, *(part.box.high(dim) for part in parts)) if low + slack < at < high - slack
    ] or crossing
    if not stems or not medians:
        return None
    ends = Box.around(stems)
    if ends.low(dim) > low - slack or ends.high(dim) < high + slack or max(medians) - min(medians) > 2 * slack:
        return None
    return [ends.low(dim), low, sum(medians) / len(medians), high, ends.high(dim)]
