"""Tells the rules of prose and tables from a drawing that may be a chart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from chartloom.scene import Box, Shape

_THICKEST = 2.5  # scene units, of a rule
_ROW = 0.5  # of the longest row of level rules, from which a row is one of a table's


def is_only_ruling(shapes: Iterable[Shape]) -> bool:
    """Whether all are thin rules, and each upright one runs from one long level rule to another.

    Tick marks, stems and the sides of bars end in the open, or at a short rule.
    """
    lengths: dict[int, float] = defaultdict(float)  # of the level rules, by height
    uprights: dict[int, list[Box]] = defaultdict(list)  # by place across
    for shape in shapes:
        box, pen = shape.box, shape.paint.width
        if box.height + pen < min(_THICKEST, box.width / 4):
            lengths[round(box.mid(1))] += box.width
        elif box.width + pen < _THICKEST:
            uprights[round(box.mid(0))].append(box)  # or a joint, as word processors draw
        else:
            return False
    longest = max(lengths.values(), default=0)
    rows = [height for height, length in lengths.items() if length >= _ROW * longest]
    return all(
        any(abs(end - row) <= _THICKEST for row in rows) for pieces in uprights.values() for end in _ends(pieces)
    )


def _ends(pieces: list[Box]) -> Iterator[float]:
    """Of the rules that pieces in one line make up."""
    first, *others = sorted(pieces, key=lambda piece: piece.top)
    yield first.top
    bottom = first.bottom
    for piece in others:
        if piece.top > bottom + _THICKEST:
            yield from (bottom, piece.top)
        bottom = max(bottom, piece.bottom)
    yield bottom
