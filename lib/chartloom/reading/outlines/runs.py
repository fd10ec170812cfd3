"""Sets a chain of glyphs upright and cuts it into runs and characters. Distances are in heights of the tall letters."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from chartloom.reading.outlines.glyphs import Form, Glyph
from chartloom.scene import Box, Coordinates, Paint, Polygon, Scene

USUAL_ANGLES = [0, 90, 45, -90, -45, 30, 60, -30, -60]
ANGLES = np.array(USUAL_ANGLES + [angle for angle in range(-85, 90, 5) if angle not in USUAL_ANGLES])
USUAL_VOTES, USUAL_BONUS = 5, 1.3  # in level pairs of letters
ALIGNED = 0.03  # round letters overshoot the baseline by less
RUN_GAP = 1.15
SUPERSCRIPT_RISE = 0.3
SUPERSCRIPT_HEIGHT = 0.85


@dataclass(frozen=True)
class Character:
    """Glyphs that stand over one another, such as the stem and dot of an i. `box` is in the upright frame."""

    glyphs: tuple[Glyph, ...]
    box: Box

    @property
    def is_solid(self) -> bool:
        return len(self.glyphs) == 1 and self.glyphs[0].form is Form.SOLID

    @property
    def is_dash(self) -> bool:
        return self.is_solid and self.box.width > 2 * self.box.height


@dataclass(frozen=True, eq=False)
class Run:
    characters: list[Character]
    angle: float

    @cached_property
    def baseline(self) -> float:
        """The line on which most characters stand, other than small marks and superscripts; of equals, the highest."""
        tallest = max(character.box.height for character in self.characters)
        boxes = [character.box for character in self.characters if character.box.height > 0.45 * tallest]
        bottoms = np.sort([box.bottom for box in boxes if box.bottom > boxes[0].bottom - 0.35 * boxes[0].height])
        level = np.abs(bottoms[:, None] - bottoms) < 2 * ALIGNED * tallest
        return float(bottoms[np.argmax(level.sum(axis=1))])

    @cached_property
    def height(self) -> float:
        standing = (c.box for c in self.characters if c.box.bottom > self.baseline - 0.1 * c.box.height)
        return max(max(self.baseline - box.top for box in standing), 1e-6)

    @cached_property
    def parts(self) -> list[tuple[bool, Run]]:
        """The stretches on the baseline and those raised above it, each with whether it is raised."""
        floor, tallest = self.baseline - SUPERSCRIPT_RISE * self.height, SUPERSCRIPT_HEIGHT * self.height
        raised = [
            c.box.bottom < floor
            and 0.45 * self.height < c.box.height < tallest
            and not c.is_solid
            and len(c.glyphs) == 1
            for c in self.characters
        ]
        for index, character in enumerate(self.characters[:-1]):
            raised[index] |= character.is_dash and raised[index + 1]
        cuts = [0, *(index for index in range(1, len(raised)) if raised[index] != raised[index - 1]), len(raised)]
        if len(cuts) == 2:
            return [(False, self)]
        return [(raised[a], Run(self.characters[a:b], self.angle)) for a, b in pairwise(cuts)]

    @property
    def glyphs(self) -> list[Glyph]:
        return [glyph for character in self.characters for glyph in character.glyphs]

    def upright(self) -> Scene:
        """Black on white, with a margin."""
        turned = ([_turned(ring, self.angle) for ring in glyph.rings] for glyph in self.glyphs)
        shapes = tuple(Polygon(outer, Paint(fill=(0, 0, 0)), holes=tuple(holes)) for outer, *holes in turned)
        box = Box.around(character.box for character in self.characters)
        return Scene(box.grown(0.3 * box.height, 0.22 * box.height), shapes)


def _turned(points: Coordinates, angle: float) -> Coordinates:
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return np.asarray(points @ np.array([(cos, sin), (-sin, cos)]))


def _extents(chain: list[Glyph], angles: NDArray[np.int_]) -> NDArray[np.float64]:
    """Left, top, right and bottom of each glyph when turned upright: shape (4, glyphs, angles)."""
    outlines = [glyph.rings[0] for glyph in chain]
    points, starts = np.concatenate(outlines), np.cumsum([0, *map(len, outlines[:-1])])
    turned = (points[:, :1] + 1j * points[:, 1:]) * np.exp(1j * np.radians(angles))
    return np.array([f.reduceat(part, starts) for f in (np.minimum, np.maximum) for part in (turned.real, turned.imag)])


def likely_angles(chains: list[list[Glyph]]) -> list[int]:
    """The angle of each chain. Short ones say little, so they lean to the angles that are usual in the scene."""
    scores = [_levelness(chain) for chain in chains]
    votes = sum(np.where(score == score.max(), score, 0) for score in scores)
    usual = (votes >= USUAL_VOTES) | (ANGLES == 0)
    angles = [int(ANGLES[np.argmax(score + USUAL_BONUS * usual * (score > 0))]) for score in scores]
    # A character that stands alone is seldom wider than it is tall, unless it lies on its side.
    lying = [i for i, chain in enumerate(chains) if len(chain) == 1 and chain[0].size > 1.1 * chain[0].shape.box.height]
    if len(lying) >= 3 or angles.count(90) >= 3:
        for index in lying:
            angles[index] = 90
    return angles


def _levelness(chain: list[Glyph]) -> NDArray[np.float64]:
    """For each of ANGLES, about how many letters stand on the same line as the next, or reach the same height."""
    letters = [glyph for glyph in chain if glyph.form is not Form.SOLID]
    if len(letters) < 2:
        letters = [glyph for glyph in chain if glyph.size > 0.6 * letters[0].size]
    if len(letters) < 2:
        return np.zeros(len(ANGLES))
    left, top, right, bottom = _extents(letters, ANGLES)
    height = (bottom - top).max(axis=0)
    onward = np.diff(left + right, axis=0) > 0
    on_one_line, of_one_height = (np.abs(np.diff(edge, axis=0)) < ALIGNED * height for edge in (bottom, top))
    beside = np.minimum(bottom[1:], bottom[:-1]) - np.maximum(top[1:], top[:-1]) > 0.4 * height
    # Digits above one another are level at a right angle too, but then each is wider than it is tall.
    upright = np.median((right - left) / (bottom - top), axis=0) < 1.2
    return np.asarray((onward * (on_one_line + 0.5 * of_one_height + 0.25 * beside)).sum(axis=0) * upright)


def cut_runs(chain: list[Glyph], angle: int) -> list[Run]:
    boxes = [Box(*edges) for edges in _extents(chain, np.array([angle]))[:, :, 0].T.tolist()]
    height = max(box.height for box in boxes)
    rows: list[list[tuple[Glyph, Box]]] = []
    span = boxes[0]
    for glyph, box in zip(chain, boxes, strict=True):
        # A dot, an accent or a dash may lie clear of the little that has been seen of its run.
        slack = 0.5 * height if min(box.height, span.height) < 0.35 * height else 0.0
        if rows and rows[-1][-1][1].overlap(box, 0) > 0.5 * min(rows[-1][-1][1].width, box.width):
            # The parts of a Chinese character stand closer than lines do, but for bare strokes, as in 二.
            slack = max(slack, (0.8 if max(box.height, span.height) < 0.2 * height else 0.18) * height)
        if rows and span.overlap(box, 1) > -slack and -1.5 * height < box.left - span.right < RUN_GAP * height:
            rows[-1].append((glyph, box))
            span = Box.around((span, box))
        else:
            rows.append([(glyph, box)])
            span = box
    return [Run(_characters(row), angle) for row in rows if any(glyph.form is Form.LETTER for glyph, _ in row)]


def _characters(row: list[tuple[Glyph, Box]]) -> list[Character]:
    characters: list[Character] = []
    for glyph, box in sorted(row, key=lambda entry: entry[1].left):
        last = characters[-1] if characters else None
        if last and last.box.overlap(box, 0) > 0.45 * min(last.box.width, box.width):
            characters[-1] = Character((*last.glyphs, glyph), Box.around((last.box, box)))
        else:
            characters.append(Character((glyph,), box))
    return characters
