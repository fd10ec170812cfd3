"""Cuts shapes to the box of a clip."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from chartloom.scene import Box, Coordinates, Line, Polygon, Rect, Shape

EDGE_SLACK = 0.05  # scene units: a rule that lies along the edge of the clip is inside it
# The largest that a marker is, as a share of the clip's shorter side.
ROUND_MARKER, ANGULAR_MARKER, STROKED_MARKER = 0.5, 0.1, 0.06

Flags = NDArray[np.bool_]


def clip_shape(shape: Shape, clip: Box) -> list[Shape]:
    """A marker is kept whole or dropped whole, by its centre; anything else is cut."""
    box, loose = shape.box, clip.grown(EDGE_SLACK + shape.paint.width / 2)
    if clip.grown(EDGE_SLACK).contains(box):
        return [shape]
    if loose.intersection(box) is None:
        return []
    if _is_marker(shape, clip):
        if loose.holds(*box.center):
            return [shape]
        if isinstance(shape, Polygon):
            return []
    if isinstance(shape, Rect):
        cut = box.intersection(clip)
        return [Rect(cut, shape.paint)] if cut and (cut.area or not box.area) else []
    if isinstance(shape, Line):
        # A level or upright rule still shows where half its width is inside.
        for dim in (0, 1):
            if box.size(dim) < EDGE_SLACK:
                clip = clip.spanning(dim, loose.low(dim), loose.high(dim))
        return _cut_line(shape, clip)
    points, placed = _cut_ring(shape.points, _placed(shape), clip)
    if len(points) < 3:
        return []
    holes = (_cut_ring(hole, np.ones(len(hole), bool), clip)[0] for hole in shape.holes)
    return [Polygon(points, shape.paint, _anchors(placed), tuple(hole for hole in holes if len(hole) > 2))]


def _is_marker(shape: Shape, clip: Box) -> bool:
    shorter, longer = sorted((shape.box.width, shape.box.height))
    room = min(clip.width, clip.height)
    if isinstance(shape, Line):
        return len(shape.points) <= 3 and longer <= STROKED_MARKER * room
    if shorter > 0.98 * longer and isinstance(shape, Polygon) and shape.anchors is not None:
        return longer <= ROUND_MARKER * room
    return shorter >= (0.98 if isinstance(shape, Rect) else 0.5) * longer and longer <= ANGULAR_MARKER * room


def _placed(shape: Line | Polygon) -> Flags:
    flags = np.full(len(shape.points), shape.anchors is None)
    flags[list(shape.anchors or ())] = True
    return flags


def _anchors(placed: Flags) -> tuple[int, ...] | None:
    return None if placed.all() else tuple(np.flatnonzero(placed).tolist())


def _cut_ring(points: Coordinates, placed: Flags, clip: Box) -> tuple[Coordinates, Flags]:
    """Sutherland and Hodgman's method, one side of the box at a time."""
    for side, edge in enumerate(clip):
        depth = (points[:, side % 2] - edge) * (1 if side < 2 else -1)
        inside = depth >= -EDGE_SLACK
        if inside.all():
            continue
        crosses = inside != np.roll(inside, -1)
        share = (depth / np.where(crosses, depth - np.roll(depth, -1), 1)).clip(0, 1)
        crossings = points + share[:, None] * (np.roll(points, -1, axis=0) - points)
        keep = np.stack([inside, crosses], axis=1)
        points = np.stack([points, crossings], axis=1)[keep]
        placed = np.stack([placed, np.zeros_like(placed)], axis=1)[keep]
    return points, placed


def _cut_line(line: Line, clip: Box) -> list[Shape]:
    """Liang and Barsky's method: each segment is visible between two shares of its length."""
    corners = np.array(clip).reshape(2, 2)
    nearest = line.points.clip(corners[0], corners[1])
    points = np.where(np.abs(nearest - line.points) <= EDGE_SLACK, nearest, line.points)
    inside = (points == nearest).all(axis=1)
    starts, steps = points[:-1], np.diff(points, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (corners[:, None] - starts) / steps
    free = (steps == 0) & (starts == nearest[:-1])
    enter = np.where(free, 0, np.fmin(*shares)).max(axis=1).clip(0, None)
    leave = np.where(free, 1, np.fmax(*shares)).min(axis=1).clip(None, 1)
    visible = np.flatnonzero(enter < leave)
    if not len(visible):
        return []
    placed = _placed(line) & inside
    lines: list[Shape] = []
    for run in np.split(visible, np.flatnonzero((np.diff(visible) > 1) | ~inside[visible[1:]]) + 1):
        first, last = run[0], run[-1]
        kept = points[first : last + 2].copy()
        kept[0] = starts[first] + enter[first] * steps[first]
        kept[-1] = starts[last] + leave[last] * steps[last]
        lines.append(Line(kept, line.paint, _anchors(placed[first : last + 2])))
    return lines
