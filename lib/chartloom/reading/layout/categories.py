"""The labels along a category axis, with wrapped lines joined and run-together labels parted."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from math import cos, radians, sin
from statistics import median
from typing import NamedTuple

from chartloom.chart.numbers import parse_number
from chartloom.reading.grouping import chains
from chartloom.reading.layout.titles import wording
from chartloom.scene import Box, Text

_NEAREST = 4.0  # text heights from the plot to its first label, at most
_LINE_PITCH = 1.55  # text heights between the lines of one label, at most


class Label(NamedTuple):
    text: str
    at: float
    parts: tuple[Text, ...]

    @property
    def box(self) -> Box:
        return Box.around(part.box for part in self.parts)


def find_labels(
    texts: Sequence[Text], box: Box, dim: int, em: float, places: Sequence[float], period: float
) -> list[Label]:
    """The labels beside `box` that run along `dim`. `places` are where the marks are, `period` apart."""
    options = []
    texts = [_own_words(text, box, places) for text in texts] if dim == 0 and places else texts
    for side in (1, -1) if dim == 0 else (-1, 1):
        lines = _row(texts, box, em, side) if dim == 0 else _column(texts, box, em, side)
        if lines:
            options.append(_without_ticks(_labels(lines, texts, box, dim, side, places, period)))
    usual = options[0] if options else []
    return max(options, key=len) if len(usual) < 2 and options else usual


def _own_words(text: Text, box: Box, places: Sequence[float]) -> Text:
    """OCR runs the last label of one panel into the first of the next."""
    span, content = text.box, text.content
    if text.confidence == 1 or text.angle or span.top < box.bottom or (box.left < span.left and span.right < box.right):
        return text
    parts = [text]
    for cut in (index for index, character in enumerate(content) if character == " "):
        left, right = (span.left + span.width * index / len(content) for index in (cut, cut + 1))
        parts.append(replace(text, content=content[:cut], box=span._replace(right=left)))
        parts.append(replace(text, content=content[cut + 1 :], box=span._replace(left=right)))
    misses = {part: min(abs(part.box.mid(0) - end) for end in (places[0], places[-1])) for part in parts}
    best = min(parts, key=misses.__getitem__)
    return best if misses[best] < 0.5 * text.size < misses[text] / 2 else text


def _without_ticks(labels: list[Label]) -> list[Label]:
    """OCR takes the tick mark after a label for a dash. Grades such as `AA-` keep theirs."""

    def bare(label: Label) -> str:
        found = re.fullmatch(r"(.*\S) [-–—−]|(.*[^\W\dA-Z])[-–—−]", label.text)
        return found[1] or found[2] if found and label.parts[-1].confidence < 1 else label.text

    return [label._replace(text=bare(label)) for label in labels]


def _slanted(text: Text) -> bool:
    return abs(text.angle) > 8


def _row(texts: Sequence[Text], box: Box, em: float, side: int) -> list[Text]:
    def gap(text: Text) -> float:
        return text.box.top - box.bottom if side > 0 else box.top - text.box.bottom

    near = [
        text
        for text in texts
        if -0.45 * em <= gap(text) <= _NEAREST * em
        and (
            text.box.overlap(box, 0) > -0.5 * em
            if _slanted(text)
            else box.left - em <= text.box.mid(0) <= box.right + em
        )
    ]
    if not near:
        return []
    rows = chains(near, gap, 0.55 * em)
    # A stray word can lie nearer than the labels, and an axis title lies beyond them.
    row = next((row for row in rows if len(row) > 1), rows[0])
    if sum(map(_slanted, row)) > len(row) / 2:
        return [text for text in near if _slanted(text) or (text in row and len(text.content) < 3)]
    return [text for text in row if gap(text) <= gap(row[0]) + 0.8 * em]


def _column(texts: Sequence[Text], box: Box, em: float, side: int) -> list[Text]:
    def gap(text: Text) -> float:
        return text.box.left - box.right if side > 0 else box.left - text.box.right

    beside = [
        text
        for text in texts
        if gap(text) >= -0.45 * em
        and box.top - 0.7 * em <= text.box.mid(1) <= box.bottom + 0.7 * em
        and gap(text) < 25 * em
    ]
    beside = [text for text in beside if abs(abs(text.angle) - 90) > 8] or beside
    columns = [
        column
        for edge in ((Box.high, Box.low, Box.mid) if side < 0 else (Box.low, Box.high, Box.mid))
        for column in chains(beside, lambda text, edge=edge: edge(text.box, 0), 0.45 * em)  # type: ignore[misc]
        if min(map(gap, column)) <= 1.5 * _NEAREST * em
    ]
    if not columns:
        return []
    nearest = min(min(map(gap, column)) for column in columns if len(column) > 1 or all(len(c) == 1 for c in columns))
    column = max((c for c in columns if min(map(gap, c)) <= nearest + 1.5 * em), key=len)
    for text in sorted(beside, key=gap):  # a wide space, as in typewriter faces, parts the words of one label
        if text not in column and any(_follows(text, other) or _follows(other, text) for other in column):
            column = [*column, text]
    bounds = Box.around(text.box for text in column)
    return [
        t
        for t in beside
        if t in column
        or (t.box.overlap(bounds, 0) > 0.6 * t.box.width and all(t.box.overlap(o.box, 1) < 0 for o in column))
    ]


def _follows(first: Text, second: Text) -> bool:
    is_level = abs(first.box.mid(1) - second.box.mid(1)) < 0.3 * first.size and not (first.angle or second.angle)
    are_words = all(
        text.confidence < 1 and len(text.content) > 1 and not parse_number(text.content) for text in (first, second)
    )
    return is_level and are_words and 0 <= second.box.left - first.box.right < 1.1 * first.size


def _rejoined(row: list[Text], places: Sequence[float]) -> list[Text]:
    """Two words a space apart are one label where only together they are centred on a mark."""

    def off_centre(box: Box) -> float:
        return min((abs(box.mid(0) - place) for place in places), default=0.0)

    whole: list[Text] = []
    for text in sorted(row, key=lambda text: text.box.left):
        if whole and _follows(last := whole[-1], text):
            both = Box.around([last.box, text.box])
            if off_centre(both) < 0.5 * text.size < min(off_centre(last.box), off_centre(text.box)):
                text = replace(whole.pop(), content=f"{last.content} {text.content}", box=both)
        whole.append(text)
    return whole


def _labels(
    lines: list[Text], texts: Sequence[Text], box: Box, dim: int, side: int, places: Sequence[float], period: float
) -> list[Label]:
    em = median(text.size for text in lines)
    if dim == 0 and not any(map(_slanted, lines)):
        staggered = _staggered(lines, texts, side, places, period)
        lines = [*lines, *staggered]
        parted = lines if staggered else [piece for text in lines for piece in _parted(text, places, period)]
        parted = _rejoined(parted, places)
        return sorted(
            _wrapped(parted, [text for text in texts if text not in lines], box, side, places, period),
            key=lambda label: label.at,
        )
    anchors = min(anchorings(lines, dim, side), key=lambda anchors: _misfit(anchors, places, period))
    angle = median(abs(text.angle) for text in lines)
    pitch = _LINE_PITCH * em / (1 if dim else max(sin(radians(angle)), 0.3))
    labels = []
    for group in chains(lines, anchors.__getitem__, min(pitch, 0.62 * period)):
        for block in _within_period(group, anchors, places, period):
            rows = _in_reading_order(block)
            ends = [min(row, key=lambda text: text.box.distance(box)) for row in (rows[0], rows[-1])]
            parts = tuple(text for row in rows for text in row)
            labels.append(Label(_joined(parts), sum(map(anchors.__getitem__, ends)) / 2, parts))
    return labels


def _staggered(
    lines: Sequence[Text], texts: Sequence[Text], side: int, places: Sequence[float], period: float
) -> list[Text]:
    """Where labels would collide, every other one is set on a second row."""

    def mark_of(text: Text) -> int | None:
        return next((i for i, place in enumerate(places) if abs(place - text.box.mid(0)) < 0.25 * period), None)

    if len(lines) < 2 or len(places) not in (2 * len(lines) - 1, 2 * len(lines), 2 * len(lines) + 1):
        return []
    first, em = Box.around(text.box for text in lines), lines[0].size
    beyond = [t for t in texts if 0.7 * em < side * (t.box.mid(1) - first.mid(1)) < 2.5 * em and mark_of(t) is not None]
    second = next(iter(chains(beyond, lambda text: side * text.box.mid(1), 0.5 * em)), [])
    marks = [mark_of(text) for text in (*lines, *second)]
    return second if len(marks) == len(places) and set(marks) == set(range(len(places))) else []


def _in_reading_order(block: Sequence[Text]) -> list[list[Text]]:
    """Line by line, at the label's own angle. OCR may have broken a line into pieces."""
    turn = radians(median(text.angle for text in block))
    rows = chains(block, lambda t: t.box.mid(0) * sin(turn) + t.box.mid(1) * cos(turn), 0.45 * block[0].size)
    return [sorted(row, key=lambda t: t.box.mid(0) * cos(turn) - t.box.mid(1) * sin(turn)) for row in rows]


def _within_period(
    group: list[Text], anchors: dict[Text, float], places: Sequence[float], period: float
) -> list[list[Text]]:
    """Long labels of neighbouring marks can leave no gap between them."""
    if anchors[group[-1]] - anchors[group[0]] < 0.9 * period or not places:
        return [group]
    blocks: dict[float, list[Text]] = {}
    for text in group:
        blocks.setdefault(min(places, key=lambda place: abs(place - anchors[text])), []).append(text)
    return list(blocks.values())


def _joined(lines: Sequence[Text]) -> str:
    return wording(lines).replace("- ", "-") if len(lines) > 1 else lines[0].content


def anchorings(lines: list[Text], dim: int, side: int) -> list[dict[Text, float]]:
    """A slanted label points at its tick with its near end, or is centred on it."""
    centres = {text: text.box.mid(dim) for text in lines}
    if not any(8 < abs(text.angle) < 82 for text in lines):
        return [centres]
    ends = {}
    for text in lines:
        rising = (text.angle > 0) == (side > 0)
        inset = 0.5 * text.size * abs(sin(radians(text.angle if dim == 0 else 90 - text.angle)))
        ends[text] = text.box.high(dim) - inset if rising else text.box.low(dim) + inset
    return [ends, centres]


def _misfit(anchors: dict[Text, float], places: Sequence[float], period: float) -> float:
    ordered = sorted(anchors.values())
    steps = [b - a for a, b in itertools.pairwise(ordered)] or [0.0]
    uneven = median(abs(step - median(steps)) for step in steps)
    if not places:
        return uneven
    overrun = max(min(places) - ordered[0] - period / 4, 0) + max(ordered[-1] - max(places) - period / 4, 0)
    lopsided = abs(min(places) + max(places) - ordered[0] - ordered[-1]) / 2 if len(ordered) == len(places) else 0
    return 2 * uneven + overrun + lopsided + median(min(abs(at - place) for place in places) for at in ordered)


def _parted(text: Text, places: Sequence[float], period: float) -> list[Text]:
    """Split text that runs under several marks where each part then sits under one."""
    box, content = text.box, text.content
    under = [place for place in places if box.left - 0.1 * period < place < box.right + 0.1 * period]
    if len(under) < 2 or box.width < 1.25 * period or (parse_number(content) and len(content) < 7):
        return [text]
    advance = box.width / len(content)
    breaks = [
        i
        for i in range(1, len(content))
        if content[i] == " " or (content[i].isupper() and not content[i - 1].isupper() and content[i - 1] != " ")
    ]
    if len(breaks) < len(under) - 1 and len(content) % len(under) == 0 and content.isdigit():
        breaks = list(range(0, len(content), len(content) // len(under)))[1:]
    pieces, start = [], 0
    for place in under[:-1]:
        # Each label is centred on its mark, so it ends as far after the mark as it began before it.
        wanted = 2 * (place - box.left) / advance - start
        cut = min((i for i in breaks if i > start), key=lambda i: abs(i - wanted), default=None)
        if cut is None:
            return [text]
        pieces.append((start, cut))
        start = cut
    pieces.append((start, len(content)))
    parts = [
        replace(text, content=content[a:b].strip(), box=box.spanning(0, box.left + a * advance, box.left + b * advance))
        for a, b in pieces
    ]
    centred = all(
        part.content and part.box.width < 1.25 * period and abs(part.box.mid(0) - place) < 0.27 * period
        for part, place in zip(parts, under, strict=True)
    )
    return parts if centred else [text]


def _wrapped(
    heads: list[Text], texts: Sequence[Text], box: Box, side: int, places: Sequence[float], period: float
) -> list[Label]:
    blocks = [[head] for head in heads]
    bounds = Box.around(head.box for head in heads).grown(3 * heads[0].size, 8 * heads[0].size)
    nearby = [text for text in texts if bounds.contains(text.box) and not _slanted(text)]
    pieces = []
    for line in nearby:
        parts = _parted(line, places, period)
        is_title = 1 < len(parts) < len(heads) and abs(line.box.mid(0) - box.mid(0)) < 0.6 * line.size
        pieces += [] if is_title else parts
    for text in sorted(pieces, key=lambda piece: side * piece.box.mid(1)):
        block = min(blocks, key=lambda block: abs(block[0].box.mid(0) - text.box.mid(0)))
        last, em = block[-1], block[0].size
        pitch = side * (text.box.mid(1) - last.box.mid(1)) / em
        centred = abs(text.box.mid(0) - block[0].box.mid(0)) < 0.7 * em
        if centred and 0.5 < pitch < _LINE_PITCH + 0.15 and 0.7 < text.size / em < 1.35:
            block.append(text)
    for block in blocks:  # the axis title can lie right under the middle label
        deepest = all(len(other) < len(block) for other in blocks if other is not block)
        if len(block) > 1 and deepest and abs(block[-1].box.mid(0) - box.mid(0)) < 0.6 * block[0].size:
            pitch = abs(block[-1].box.mid(1) - block[-2].box.mid(1)) / block[0].size
            both_fit = block[-2].box.width + block[-1].box.width < 0.8 * period  # so nothing had to wrap
            if pitch > 1.27 or block[-1].box.width > 1.1 * period or parse_number(block[0].content) or both_fit:
                block.pop()
    return [Label(_joined(block[::side]), block[0].box.mid(0), tuple(block)) for block in blocks]


def labels_among_marks(texts: Sequence[Text], boxes: Sequence[Box], dim: int, em: float) -> list[Label]:
    """Names printed in, beside or just above each bar, where the axis has none."""
    labels = []
    for box in boxes:
        near = [
            t
            for t in texts
            if t.box.distance(box) < 1.5 * em and t.box.mid(dim) < box.high(dim) and parse_number(t.content) is None
        ]
        if not near:
            return []
        text = min(near, key=lambda text: abs(text.box.mid(dim) - box.mid(dim)))
        labels.append(Label(text.content, box.mid(dim), (text,)))
    return labels if len({label.parts[0] for label in labels}) == len(labels) else []
