"""Straight upright strokes: axis lines, grid lines and tick marks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.looks import is_grey
from chartloom.scene import Line, Rect, Scene, Shape

_THIN = 0.16  # text heights: a filled rectangle this thin is a rule
_LEAN = 0.012  # slope up to which a stroke counts as upright
_PALE = 215
_MOST_CORNERS = 6  # of a polyline that may be a frame or a bracket


class Rule(NamedTuple):
    dim: int  # the direction that it runs in
    at: float
    low: float
    high: float
    shape: Shape
    edge: bool = False  # the side of a rectangle, rather than a stroke of its own

    @property
    def length(self) -> float:
        return self.high - self.low


def straight_dim(shape: Shape, em: float) -> int | None:
    """The direction of a shape that is one upright stroke."""
    box = shape.box
    dim = int(box.height > box.width)
    long, short = box.size(dim), box.size(1 - dim)
    if isinstance(shape, Line):
        return dim if long > 0 and short <= _LEAN * min(long, 4 * em) else None
    return dim if isinstance(shape, Rect) and short <= _THIN * em and long >= 2 * short and long > 0 else None


def find_rules(scene: Scene, em: float) -> list[Rule]:
    rules = [rule for shape in scene.shapes for rule in _rules_of(shape, em)]
    # The sides of a bar say nothing about the plot, unlike those of a frame or of a ground with things on it.
    filled = {
        rule.shape for rule in rules if rule.edge and rule.shape.paint.fill and min(rule.shape.paint.fill) < _PALE
    }
    if filled:
        index = BoxIndex([shape.box for shape in scene.shapes])
        bars = {
            shape
            for shape in filled
            if sum(shape.box.contains(scene.shapes[i].box) for i in index.meeting(shape.box)[:200]) < 5
        }
        rules = [rule for rule in rules if rule.shape not in bars]
    # In a picture a tick mark may be as thick as it is long.
    stubs = [s for s in scene.shapes if scene.pixel and is_stub(s, em) and straight_dim(s, em) is None]
    return rules + [Rule(dim, s.box.mid(1 - dim), s.box.low(dim), s.box.high(dim), s) for s in stubs for dim in (0, 1)]


def is_stub(shape: Shape, em: float) -> bool:
    short, long = sorted((shape.box.width, shape.box.height))
    return short <= 0.4 * em and long <= 0.9 * em and is_grey(shape.paint.color)


def _rules_of(shape: Shape, em: float) -> Iterator[Rule]:
    box = shape.box
    if (dim := straight_dim(shape, em)) is not None:
        yield Rule(dim, box.mid(1 - dim), box.low(dim), box.high(dim), shape)
    elif isinstance(shape, Rect):
        if min(box.width, box.height) > 2 * em:
            for dim in (0, 1):
                yield Rule(dim, box.low(1 - dim), box.low(dim), box.high(dim), shape, edge=True)
                yield Rule(dim, box.high(1 - dim), box.low(dim), box.high(dim), shape, edge=True)
    elif len(shape.points) <= _MOST_CORNERS and max(box.width, box.height) > 3 * em:
        points = shape.points.tolist()
        legs = []
        for start, end in zip(points, points[1:] if isinstance(shape, Line) else points[1:] + points[:1], strict=False):
            dim = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))
            if abs(end[1 - dim] - start[1 - dim]) > _LEAN * em:
                return
            legs.append(Rule(dim, start[1 - dim], min(start[dim], end[dim]), max(start[dim], end[dim]), shape))
        yield from (leg for leg in legs if leg.length > 0)
