"""Some programs save a line as the filled outline of its stroke."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from chartloom.reading.geometry import area_and_centroid, corners, length
from chartloom.scene import Element, Line, Paint, Polygon, Scene

_THICKEST = 0.45  # text heights
_MOST_POINTS = 20_000


def with_ribbons_as_lines(scene: Scene, em: float) -> Scene:
    elements = tuple(_centre_line(element, em) or element for element in scene.elements)
    return replace(scene, elements=elements) if elements != scene.elements else scene


def _centre_line(element: Element, em: float) -> Line | None:
    if (
        not isinstance(element, Polygon)
        or not element.paint.fill
        or element.box.width < 1.2 * em
        or len(element.points) > _MOST_POINTS
    ):
        return None
    points = np.roll(element.points, -int(element.points[:, 0].argmin()), axis=0)
    width = 2 * area_and_centroid(points)[0] / length(np.vstack([points, points[:1]]))
    if not 0 < width <= min(_THICKEST * em, element.box.width / 6):
        return None
    turn = int(points[:, 0].argmax())
    out, back = points[: turn + 1], np.vstack([points[turn:], points[:1]])
    if len(out) < 2:
        return None
    # Each corner on one side faces its twin on the other.
    gaps = [np.hypot(*(back - point).T) for point in out]
    facing = back[[int(gap.argmin()) for gap in gaps]]
    apart = np.hypot(*(out - facing).T)
    inner = apart[1:-1]
    if len(inner) and np.median(inner) > 3 * width:
        return None  # a thin slice or area, whose sides are not parallel
    if len(out) <= 3 and np.ptp(points, axis=0).min() > 2 * width and len(points) != 4:
        return None
    path = ((out + facing) / 2)[apart <= 4 * width]
    path = path[corners(path, 0.55 * width)]
    return Line(path, Paint(stroke=element.paint.fill, width=round(width / em, 1) * em, opacity=element.paint.opacity))
