"""Finds the filled shapes that may be characters. Text is painted in reading order, so neighbours are in sequence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from chartloom.scene import Color, Coordinates, Element, Polygon, Rect, Scene

LARGEST_GLYPH = 0.12  # of the scene's longer side
FEWEST_LETTER_FORMS = 3  # a scene with fewer has a symbol or two, and no text
MOST_LONE_COPIES = 12  # one shape that stands alone more often than this, in one go, is a marker
# The rest are in glyph sizes: the longer side of the nearest letter.
CHAIN_GAP = 1.3
LONGEST_PART = 1.8
THICKEST_SOLID = 0.42  # a stem or a dot is thinner, and a swatch or a marker thicker


class Form(Enum):
    SOLID = auto()  # convex: a stem, a dash, a dot, or a marker
    REGULAR = auto()  # the same when turned by a third or less: o, x, +, or a marker
    LETTER = auto()


class Glyph(NamedTuple):
    shape: Polygon | Rect
    form: Form

    @property
    def size(self) -> float:
        return max(self.shape.box.width, self.shape.box.height)

    @property
    def rings(self) -> list[Coordinates]:
        if isinstance(self.shape, Polygon):
            return [self.shape.points, *self.shape.holes]
        left, top, right, bottom = self.shape.box
        return [np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)]


def glyph_chains(scene: Scene) -> list[list[Glyph]]:
    """Shapes of one colour, each painted next to the one before, with a letter among them."""
    largest = LARGEST_GLYPH * max(scene.box.width, scene.box.height)

    def ink(element: Element) -> Color | None:
        if not isinstance(element, Polygon | Rect) or element.paint.stroke not in (None, element.paint.fill):
            return None
        left, top, right, bottom = element.box
        return element.paint.fill if 0 < right - left < largest and 0 < bottom - top < largest else None

    forms: dict[tuple[int, float, float], Form] = {}
    streaks = []
    for color, elements in groupby(scene.elements, ink):
        if color is not None:
            streak = [Glyph(shape, _form(shape, forms)) for shape in elements if isinstance(shape, Polygon | Rect)]
            if any(glyph.form is Form.LETTER for glyph in streak):
                streaks.append(streak)
    if sum(form is Form.LETTER for form in forms.values()) < FEWEST_LETTER_FORMS:
        return []
    chains = [chain for streak in streaks for chain in _without_markers(list(_chains(streak)))]
    # Beside real text, outlines are believed to be text only if they spell a word or a number somewhere.
    return chains if not scene.texts or any(map(_has_word, chains)) else []


def _has_word(chain: list[Glyph]) -> bool:
    """Whether two different letters of much the same size stand side by side without touching."""
    letters = [glyph for glyph in chain if glyph.form is Form.LETTER]
    return any(
        _likeness(one.shape) != _likeness(other.shape)
        and 0.65 < one.size / other.size < 1.55
        and one.shape.box.distance(other.shape.box) < 0.6 * one.size
        and one.shape.box.shared_area(other.shape.box) < 0.25 * one.shape.box.area
        for one, other in pairwise(letters)
    )


def _likeness(shape: Polygon | Rect) -> tuple[int, float, float]:
    count = sum(map(len, (shape.points, *shape.holes))) if isinstance(shape, Polygon) else 4
    return count, round(shape.box.width, 2), round(shape.box.height, 2)


def _form(shape: Polygon | Rect, known: dict[tuple[int, float, float], Form]) -> Form:
    if isinstance(shape, Rect):
        return Form.SOLID
    key = _likeness(shape)
    if key not in known:
        points = shape.points[:, 0] + 1j * shape.points[:, 1]
        edges = np.diff(points, append=points[0])
        edges = edges[np.abs(edges) > 1e-3 * np.abs(edges).max()]
        total_turn = np.abs(np.angle(edges / np.roll(edges, 1))).sum()
        points -= points.mean()
        elongation = abs((points**2).sum()) / (np.abs(points) ** 2).sum()
        if total_turn > 2.2 * np.pi:
            known[key] = Form.REGULAR if elongation < 0.01 else Form.LETTER
        elif shape.holes:  # a hollow marker, unless it is an oval or a D
            known[key] = Form.REGULAR if elongation < 0.05 or len(edges) <= 4 else Form.LETTER
        else:
            known[key] = Form.SOLID
    return known[key]


def _chains(streak: list[Glyph]) -> Iterator[list[Glyph]]:
    letters = [index for index, glyph in enumerate(streak) if glyph.form is Form.LETTER]
    following = np.searchsorted(letters, range(len(streak))).tolist()
    chain: list[Glyph] = []
    for glyph, place in zip(streak, following, strict=True):
        near = (streak[index] for index in letters[max(place - 2, 0) : place + 2])
        box = glyph.shape.box
        size = max((letter.size for letter in near if letter.shape.box.distance(box) < 3 * letter.size), default=0.0)
        fits = glyph.form is Form.LETTER or (glyph.size <= LONGEST_PART * size and not _is_blob(glyph, size))
        if chain and not (fits and min(last.shape.box.distance(box) for last in chain[-3:]) < CHAIN_GAP * size):
            yield chain
            chain = []
        if fits:
            chain.append(glyph)
    if chain:
        yield chain


def _is_blob(glyph: Glyph, size: float) -> bool:
    if glyph.form is not Form.SOLID:
        return False
    # A filled ellipse or rectangle is about this many standard deviations of its outline across.
    thickness = 2 * np.sqrt(max(np.linalg.eigvalsh(np.cov(glyph.rings[0].T, bias=True))[0], 0))
    return bool(thickness > THICKEST_SOLID * size * (1 if len(glyph.rings[0]) == 4 else 0.7))


def _without_markers(chains: list[list[Glyph]]) -> list[list[Glyph]]:
    def is_uniform(chain: list[Glyph]) -> bool:
        return len({_likeness(glyph.shape) for glyph in chain}) == 1

    copies = Counter(_likeness(glyph.shape) for chain in chains if is_uniform(chain) for glyph in chain)
    return [
        chain
        for chain in chains
        if any(glyph.form is Form.LETTER for glyph in chain)
        and not (is_uniform(chain) and copies[_likeness(chain[0].shape)] > MOST_LONE_COPIES)
    ]
