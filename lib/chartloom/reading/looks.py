"""How alike two marks look, which ties them into series and to legend entries."""

from __future__ import annotations

from dataclasses import dataclass
from math import dist, hypot

from chartloom.scene import Color, Paint

WHITE = (255, 255, 255)
SAME = 14.0  # distance below which two marks are of one series
MATCH = 60.0  # distance beyond which a legend key does not stand for a series

_TEXTURE_WEIGHT = 90.0
_FORM_WEIGHT = 40.0
_DASH_PENALTY = 16.0
_DILUTION_WEIGHT = 0.3  # a thin stroke in a picture comes out paler than its true colour


def shown(paint: Paint) -> Color:
    """The colour as it appears on white."""
    if paint.opacity == 1:
        return paint.color
    red, green, blue = (round(255 + (channel - 255) * paint.opacity) for channel in paint.color)
    return red, green, blue


def is_grey(color: Color) -> bool:
    return max(color) - min(color) <= 34


def tint_distance(first: Color, second: Color) -> float:
    """A colour distance that makes little of one being a paler form of the other."""
    ink, other = ([255.0 - channel for channel in color] for color in (first, second))
    strength, other_strength = hypot(*ink) or 1.0, hypot(*other) or 1.0
    turn = dist([channel / strength for channel in ink], [channel / other_strength for channel in other])
    return hypot(turn * (strength + other_strength) / 2, _DILUTION_WEIGHT * (strength - other_strength))


@dataclass(frozen=True)
class Look:
    paint: Paint
    form: tuple[float, ...] = ()  # of a marker: how much of its box it fills, how top-heavy and how hollow it is
    stroked: bool = False  # a line, rather than a patch or a lone marker
    diluted: bool = False  # thin ink from a picture

    def distance(self, other: Look) -> float:
        mine, theirs = self.paint, other.paint
        measure = tint_distance if self.diluted or other.diluted else dist
        stated, seen = measure(mine.color, theirs.color), measure(shown(mine), shown(theirs))
        total = 0.7 * min(stated, seen) + 0.3 * max(stated, seen) if min(stated, seen) > 1 else 0.12 * max(stated, seen)
        if mine.texture and theirs.texture:
            total += _TEXTURE_WEIGHT * dist(mine.texture, theirs.texture)
        elif mine.texture or theirs.texture:
            total += SAME + 1
        if mine.fill and theirs.fill and mine.stroke and theirs.stroke:
            total += 0.1 * dist(mine.stroke, theirs.stroke)
        if self.form and other.form:
            total += _FORM_WEIGHT * dist(self.form, other.form)
        if self.stroked and other.stroked:
            total += _dash_distance(mine, theirs)
        return total


def _dash_distance(first: Paint, second: Paint) -> float:
    if len(first.dashes) != len(second.dashes):
        return _DASH_PENALTY
    differences = [abs(a - b) / max(a, b, 1e-9) for a, b in zip(first.dashes, second.dashes, strict=True)]
    return _DASH_PENALTY * max(differences, default=0.0)
