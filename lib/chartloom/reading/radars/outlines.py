"""The series of a drawn radar: outlines with a corner on every spoke."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from chartloom.reading.geometry import Floats, distances_to_path
from chartloom.reading.looks import MATCH, Look, is_grey
from chartloom.reading.radars.webs import Web, heading
from chartloom.scene import Coordinates, Line, Polygon, Rect, Shape


@dataclass
class Outline:
    look: Look
    radii: Floats  # by spoke
    unseen: list[int] = field(default_factory=list)  # the spokes at which it is hidden
    name: str = ""


def path_of(web: Web, radii: Floats, is_curved: bool) -> Coordinates:
    along = np.linspace(0, 1, 24)
    return np.concatenate(
        [web.between(i, radii[i], np.roll(radii, -1)[i], along, is_curved) for i in range(len(radii))]
    )


def drawn_outlines(web: Web, shapes: Sequence[Shape], em: float) -> tuple[list[Outline], bool]:
    """Also whether any other marks lie on the web."""
    outlines: list[Outline] = []
    others = []
    for shape in shapes:
        radii = None if isinstance(shape, Rect) or shape in web.shapes else _radii(web, shape, em)
        if radii is None:
            others.append(shape)
            continue
        look = Look(shape.paint, stroked=shape.paint.fill is None)
        twin = next((one for one in outlines if np.abs(one.radii - radii).max() < 0.05 * em), None)
        if twin is None or (look.stroked and twin.look.stroked and look.distance(twin.look) > MATCH / 4):
            outlines.append(Outline(look, radii))
        elif look.stroked:  # the fill and the line are drawn one after the other
            twin.look = look
    corners = np.concatenate([[web.centre], *(web.at(web.angles, one.radii) for one in outlines)])

    def is_mark(shape: Shape) -> bool:
        size = max(shape.box.width, shape.box.height)
        if shape in web.shapes or np.hypot(*(shape.box.center - web.centre)) > web.radius or size > 2.05 * web.radius:
            return False
        if size < 1.5 * em and np.hypot(*(corners - shape.box.center).T).min() < 0.3 * em:
            return False  # the marker on a corner
        is_furniture = isinstance(shape, Rect) or len(shape.points) == 2 or min(shape.paint.color) > 225
        return not (is_furniture and is_grey(shape.paint.color))

    return outlines, any(map(is_mark, others))


def _radii(web: Web, shape: Line | Polygon, em: float) -> Floats | None:
    if len(shape.points) < len(web.angles) or not shape.box.grown(0.05 * em).holds(*web.centre):
        return None
    slack = 0.02 * em + 0.002 * web.radius
    offsets = shape.points - web.centre
    along, aside = offsets @ heading(web.angles).T, np.abs(offsets @ heading(web.angles + np.pi / 2).T)
    misses = np.where(along > -slack, aside + 0.5 * slack * (along < slack), np.inf)
    if (misses.min(axis=0) > slack).any():
        return None
    radii: Floats = along[misses.argmin(axis=0), np.arange(len(web.angles))].clip(0)
    fits = (distances_to_path(shape.points, path_of(web, radii, curved)).max() < 4 * slack for curved in (False, True))
    return radii if any(fits) else None
