"""Joins the pieces in which text was drawn into the runs that a reader sees. Distances are in ems."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import atan2, degrees

from chartloom.scene import Box, Color, Text

WORD_GAP = 0.16  # from here a gap is a space
SEPARATE_WORD_GAP = 0.55  # the widest space between words that were drawn separately with no space character
RUN_GAP = 0.8  # from here a gap ends the run
OVERPRINT = 0.3  # a piece that starts this far back is another label
SAME_BASELINE = 0.12
SAME_PITCH = 0.04
SCRIPT_SIZE = 0.88  # of the run's size, at most

SUPERSCRIPTS = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_NUMBER = re.compile(r"[-−–+($€£]*\d[\d.,]*[%)kKM]?")
_THOUSANDS = re.compile(r"\D*\d{1,3} \d{3}([.,]\d+)?\D*")


@dataclass(slots=True)
class Piece:
    """Characters that were drawn together. `start`, `end` and `baseline` are measured along and across `direction`."""

    content: str
    box: Box
    size: float
    color: Color
    direction: tuple[float, float]  # a unit vector on the page
    start: float
    end: float
    baseline: float  # grows towards the foot of the letters
    source: int  # the same for pieces of one drawing operation
    spaced: bool = False  # a space character came before it
    place: int = 0  # in the painting order


def join_runs(pieces: Sequence[Piece]) -> list[tuple[int, Text]]:
    """The runs, each with its place in the painting order. `pieces` are in reading order."""
    label_starts = _evenly_spaced(pieces)
    runs: list[list[Piece]] = []
    words: list[list[str]] = []
    for index, piece in enumerate(pieces):
        addition = None if not runs or index in label_starts else _continuation(runs[-1], piece)
        if addition is None:
            runs.append([piece])
            words.append([piece.content])
        else:
            runs[-1].append(piece)
            words[-1].append(addition)
    return [(run[0].place, _text(run, "".join(parts))) for run, parts in zip(runs, words, strict=True)]


def _continuation(run: list[Piece], piece: Piece) -> str | None:
    """What `piece` adds to the run, or None where it starts another."""
    first, last = run[0], run[-1]
    size = max(first.size, piece.size)
    gap, drop = (piece.start - last.end) / size, (piece.baseline - first.baseline) / size
    if piece.direction != first.direction or gap > RUN_GAP:
        return None
    if abs(drop) > SAME_BASELINE:
        stacked = abs(last.baseline - first.baseline) > SAME_BASELINE * size  # a superscript over a subscript
        if piece.size > SCRIPT_SIZE * first.size or not -0.7 < drop < 0.45 or not -OVERPRINT - stacked < gap < 0.3:
            return None
        return piece.content.translate(SUPERSCRIPTS) if drop < 0 else piece.content
    if gap < -OVERPRINT and not (gap > -RUN_GAP and (_is_accent(last) or _is_accent(piece))):
        return None
    apart = piece.source != last.source
    if gap < WORD_GAP and not (piece.spaced and gap > -0.1):
        return (
            None
            if apart and _are_numbers(last, piece) and min(len(last.content), len(piece.content)) > 3
            else piece.content
        )
    if not piece.spaced:
        if _are_numbers(last, piece) and not (gap < 0.35 and _THOUSANDS.fullmatch(f"{last.content} {piece.content}")):
            return None
        # A writer that puts real spaces inside two like labels would have put one between them.
        if apart and (gap > SEPARATE_WORD_GAP or last.content.count(" ") == piece.content.count(" ") > 0):
            return None
    return " " + piece.content


def _is_accent(piece: Piece) -> bool:
    return unicodedata.category(piece.content[-1]) in ("Sk", "Mn", "Lm")


def _are_numbers(one: Piece, other: Piece) -> bool:
    return bool(_NUMBER.fullmatch(one.content) and _NUMBER.fullmatch(other.content))


def _evenly_spaced(pieces: Sequence[Piece]) -> set[int]:
    """The indices that start a tick label: the words of a sentence do not have their centres at one pitch."""
    starts: set[int] = set()
    for row in _rows(pieces):
        centres = [(pieces[index].start + pieces[index].end) / 2 for index in row]
        tolerance = SAME_PITCH * pieces[row[0]].size
        even = [abs(a - 2 * b + c) < tolerance for a, b, c in zip(centres, centres[1:], centres[2:], strict=False)]
        if even == [True]:
            starts.update(row[1:])
        for at in range(len(even) - 1):
            if even[at] and even[at + 1]:
                starts.update(row[at + 1 : at + 4])
    # Letters that are drawn one at a time can be evenly spaced too.
    return {
        index
        for index in starts
        if min(len(pieces[index].content), len(pieces[index - 1].content)) > 1
        or pieces[index].start - pieces[index - 1].end > 2 * WORD_GAP * pieces[index].size
    }


def _rows(pieces: Sequence[Piece]) -> Iterator[range]:
    start = 0
    for index in range(1, len(pieces) + 1):
        if index == len(pieces) or abs(pieces[index].baseline - pieces[start].baseline) > 0.1 * pieces[start].size:
            if index - start > 2:
                yield range(start, index)
            start = index


def _text(run: list[Piece], content: str) -> Text:
    first = run[0]
    box = first.box if len(run) == 1 else Box.around(piece.box for piece in run)
    angle = round(degrees(atan2(-first.direction[1], first.direction[0])), 1) + 0.0
    return Text(content if content.isascii() else content.translate(LIGATURES), box, first.size, first.color, angle)
