"""What the ChartReasoner paper left to manual review, found exactly from the layout instead of from pixels."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from math import hypot
from typing import Any, NamedTuple

from chartloom.reading.doubts import quoted
from chartloom.rendering.flaws import Flaw
from chartloom.scene import Box, Text

# What JavaScript prints for a missing value, or a template that was not filled. NaNO3 is a salt.
_BROKEN_VALUE = re.compile(
    r"(?<![A-Za-z])(NaN(?![OH\d])|undefined|Invalid Date)|\[object Object]"
    r"|^\W*(null|Infinity)\W*$|\{(@\w+|[abcd]\d?|value)}"
)
# In ems.
_CLIPPED = 0.25
_COLLIDING = 0.2


class Label(NamedTuple):
    text: Text
    corners: list[tuple[float, float]]  # of its ink, in order round it
    room: Box  # its chart


def series_flaws(series: Sequence[Mapping[str, Any]]) -> Iterator[Flaw]:
    empty = [one["name"] or f"number {index}" for index, one in enumerate(series, 1) if one["empty"]]
    if empty or not series:
        yield Flaw("empty series", f"the series {quoted(empty)} has no value to draw" if empty else "there is none")


def label_flaws(labels: Sequence[Label]) -> Iterator[Flaw]:
    if broken := [label.text.content for label in labels if _BROKEN_VALUE.search(label.text.content)]:
        yield Flaw("nan label", f"it prints {quoted(list(dict.fromkeys(broken)))}")
    if cut := [text.content for text, _, room in labels if not room.grown(_CLIPPED * text.size).contains(text.box)]:
        yield Flaw("clipped text", f"{quoted(cut)} runs off the picture")
    if pair := _first_collision(labels):
        yield Flaw("overlapping text", f"{quoted(pair[:1])} and {quoted(pair[1:])} are printed over each other")


def _first_collision(labels: Sequence[Label]) -> tuple[str, str] | None:
    """Sweeps from left to right. Labels that do not collide are few at any x, so the cost stays near linear."""
    active: list[Label] = []
    for label in sorted(labels, key=lambda label: label.text.box.left):
        text = label.text
        active = [other for other in active if other.text.box.right > text.box.left]
        for other in active:
            least = _COLLIDING * min(text.size, other.text.size)
            if text.box.overlap(other.text.box, 1) > least and _depth(label, other) > least:
                if text.content == other.text.content and label.corners == other.corners:
                    break  # printed twice in one place, it reads as once
                return other.text.content, text.content
        else:
            active.append(label)
    return None


def _depth(first: Label, second: Label) -> float:
    """How far two turned rectangles must move to part; negative where they are apart."""
    depths = []
    for (x0, y0), (x1, y1) in (pair for c in (first.corners, second.corners) for pair in (c[:2], c[1:3])):
        length = hypot(x1 - x0, y1 - y0) or 1.0
        one, other = ([(x * (x1 - x0) + y * (y1 - y0)) / length for x, y in label.corners] for label in (first, second))
        depths.append(min(max(one), max(other)) - max(min(one), min(other)))
    return min(depths)
