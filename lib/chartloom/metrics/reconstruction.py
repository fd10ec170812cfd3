"""How well one SimVec reproduces another: the five figures of SimVecVis' Table 4, and the share of shapes found.

The paper does not say how elements are paired. Here each is paired with at most one, so that the total cost is least.
"""

from __future__ import annotations

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist as text_distances
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from chartloom.scene.elements import Color, Rect, Scene, Shape, Text
from chartloom.scene.simvec import COLOR_STEPS, SIDE

FARTHEST = float(SIDE)
FARTHEST_COLOR = hypot(COLOR_STEPS / 2, COLOR_STEPS, COLOR_STEPS)  # hue is a circle
_SAME_TEXT = 0.5  # the normalised edit distance below which a text is found
_NEARNESS = 0.1 / SIDE  # of equal texts, such as the ticks of two axes, the nearer is taken
_SAME_PLACE = 0.1 * SIDE  # a shape farther than this from its partner does not count as found


@dataclass(frozen=True, slots=True)
class Reconstruction:
    """Shares run from 0 to 1. The rest are means over pairs, and are the worst possible where there is no pair."""

    text_hit_rate: float = 0.0
    text_similarity: float = 0.0
    text_distance: float = FARTHEST
    shape_hit_rate: float = 0.0
    color_distance: float = FARTHEST_COLOR
    position_distance: float = FARTHEST


def reconstruction(drawn: Scene, true: Scene) -> Reconstruction:
    texts = [[each for each in scene.elements if isinstance(each, Text)] for scene in (drawn, true)]
    shapes = [[each for each in scene.elements if not isinstance(each, Text)] for scene in (drawn, true)]
    return Reconstruction(**_of_texts(*texts), **_of_shapes(*shapes))


def _of_texts(drawn: Sequence[Text], true: Sequence[Text]) -> dict[str, float]:
    if not drawn or not true:
        return {}
    contents = [[text.content for text in side] for side in (drawn, true)]
    edits = text_distances(contents[0], contents[1], scorer=Levenshtein.normalized_distance, dtype=np.float64)
    apart = np.minimum(cdist(*([_corners(text).mean(axis=0) for text in side] for side in (drawn, true))), FARTHEST)
    pairs = linear_sum_assignment(np.where(edits < _SAME_TEXT, edits + _NEARNESS * apart, 1))
    if not (hits := edits[pairs] < _SAME_TEXT).any():
        return {}
    return {
        "text_hit_rate": float(hits.sum() / len(true)),
        "text_similarity": float(1 - edits[pairs][hits].mean()),
        "text_distance": float(apart[pairs][hits].mean()),
    }


def _of_shapes(drawn: Sequence[Shape], true: Sequence[Shape]) -> dict[str, float]:
    if not drawn or not true:
        return {}
    apart = np.minimum(_vertex_distances(drawn, true), FARTHEST)
    rows, columns = linear_sum_assignment(apart)
    colors = [_color_distance(drawn[a].paint.color, true[b].paint.color) for a, b in zip(rows, columns, strict=True)]
    return {
        "shape_hit_rate": float((apart[rows, columns] <= _SAME_PLACE).sum() / len(true)),
        "color_distance": float(np.mean(colors)),
        "position_distance": float(apart[rows, columns].mean()),
    }


def _vertex_distances(drawn: Sequence[Shape], true: Sequence[Shape]) -> NDArray[np.float64]:
    """From each vertex to the other shape's nearest, averaged both ways, so that their number and order are free."""
    others = [_corners(shape) for shape in true]
    vertices, sizes = np.vstack(others), np.array([len(each) for each in others])
    starts, rows = np.cumsum(sizes) - sizes, []
    for shape in drawn:
        apart = cdist(_corners(shape), vertices)
        there = np.minimum.reduceat(apart, starts, axis=1).mean(axis=0)
        back = np.add.reduceat(apart.min(axis=0), starts) / sizes
        rows.append((there + back) / 2)
    return np.array(rows)


def _corners(element: Shape | Text) -> NDArray[np.float64]:
    if isinstance(element, Rect | Text):
        left, top, right, bottom = element.box
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    return np.asarray(element.points, float)


def _color_distance(one: Color, other: Color) -> float:
    hls = [np.array(colorsys.rgb_to_hls(*(channel / 255 for channel in color))) for color in (one, other)]
    hue, lightness, saturation = np.abs(np.rint(COLOR_STEPS * hls[0]) - np.rint(COLOR_STEPS * hls[1]))
    return hypot(min(hue, COLOR_STEPS - hue), saturation, lightness)
