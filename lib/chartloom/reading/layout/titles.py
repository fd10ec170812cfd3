"""Titles, axis titles and captions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from chartloom.chart.numbers import parse_number
from chartloom.reading.writing import UNSPACED
from chartloom.scene import Box, Text

_CAPTION = re.compile(
    r"(fig(ure|ura|\.)?|chart|graph(ique)?|exhibit|diagram|abb(ildung|\.)|gr[aá]fi(co|k)|图|図)\s*[A-Z]?[.\-]?\s*[\dIVX]+",
    re.IGNORECASE,
)
# In text heights.
_TITLE_GAP = 6.0
_AXIS_TITLE_GAP = 3.2
_CAPTION_GAP = 12.0
_LINE_PITCH = 1.7
_MOST_LINES = 8


def wording(lines: Sequence[Text]) -> str:
    """Chinese and Japanese lines run on with no space."""
    joined = "\n".join(line.content for line in lines)
    return re.sub(f"(?<={UNSPACED})\n(?={UNSPACED})", "", joined).replace("\n", " ")


def _worded(text: Text) -> bool:
    return (
        parse_number(text.content) is None
        and text.confidence > 0.6
        and (len(text.content) > 1 or text.confidence == 1 or text.content.islower())
    )


def _is_in_paragraph(text: Text, texts: Sequence[Text]) -> bool:
    """Notes and subtitles run over several lines that start under one another."""
    em = text.size
    return abs(text.angle) < 10 and any(
        abs(other.box.left - text.box.left) < 0.4 * em
        and 0.6 < abs(other.box.mid(1) - text.box.mid(1)) / em < _LINE_PITCH
        and other.box.width > 15 * em
        for other in texts
    )


def axis_title(texts: Sequence[Text], plot: Box, labels: Box, dim: int, em: float) -> list[Text]:
    """The words beyond an axis' `labels`, set along it."""
    across = 1 - dim
    side = 1 if labels.mid(across) > plot.mid(across) else -1

    def gap(text: Text) -> float:
        return text.box.low(across) - labels.high(across) if side > 0 else labels.low(across) - text.box.high(across)

    def along(text: Text) -> bool:
        return abs(abs(text.angle) - 90 * dim) < 10 or len(text.content) == 1

    near = [
        text
        for text in texts
        if along(text)
        and _worded(text)
        and -0.3 * em < gap(text) < _AXIS_TITLE_GAP * max(em, text.size)
        and not _CAPTION.match(text.content)
        and abs(text.box.mid(dim) - plot.mid(dim)) < 0.2 * plot.size(dim) + em
        and not _is_in_paragraph(text, texts)
    ]
    if near:
        first = min(near, key=gap)
        lines = [
            text
            for text in near
            if dim and abs(text.box.mid(across) - first.box.mid(across)) < _LINE_PITCH * first.size
        ] or [first]
        return sorted(lines, key=lambda text: text.box.mid(across) * (-1 if text.angle < 0 else 1))
    # Otherwise a value axis may be headed by a few words above it.
    above = [
        t
        for t in texts
        if dim and _worded(t) and 0 < min(plot.top, labels.top) - t.box.mid(1) < 2.2 * em and t.size <= 1.15 * em
    ]
    heads = [t for t in above if t.box.overlap(labels, 0) > 0 and t.box.width < 0.4 * plot.width]
    return [t for t in heads if not _is_in_paragraph(t, texts)][:1]


def chart_title(texts: Sequence[Text], figure: Box, em: float) -> list[Text]:
    """The most prominent lines in the block above the chart."""
    above = [
        t
        for t in texts
        if abs(t.angle) < 10
        and _worded(t)
        and t.box.mid(1) < figure.top + 0.5 * em
        and t.box.overlap(figure, 0) > 0.5 * t.box.width
    ]
    block: list[Text] = []
    edge = figure.top
    for text in sorted(above, key=lambda text: -text.box.bottom)[:_MOST_LINES]:
        if edge - text.box.bottom > (2.2 if block else _TITLE_GAP * 0.6) * max(em, text.size):
            break
        block.append(text)
        edge = min(edge, text.box.top)
    if not block:
        return []
    largest = max(block, key=lambda text: text.size * (1 if len(text.content) > 8 else 0.8))
    lines = [t for t in block if t.size > 0.86 * largest.size and t.box.overlap(largest.box, 0) > 0]
    lines.sort(key=lambda text: text.box.top)
    # Running text that merely ends above the chart has more lines than a title.
    return lines if len(lines) <= 3 and largest.size >= 0.85 * em else []


def find_caption(texts: Sequence[Text], figure: Box, em: float) -> list[Text]:
    """The nearest paragraph that opens like `Figure 3`."""
    heads = [t for t in texts if abs(t.angle) < 10 and _CAPTION.match(t.content)]

    def distance(paragraph: list[Text]) -> float:
        box = Box.around(line.box for line in paragraph)
        return box.distance(figure) + (0 if box.overlap(figure, 0) > 0 else 3 * em)

    paragraphs = [_paragraph(head, texts) for head in heads]
    best = min(paragraphs, key=distance, default=[])
    return best if best and distance(best) <= max(_CAPTION_GAP * max(em, best[0].size), 2.2 * figure.height) else []


def _paragraph(head: Text, texts: Sequence[Text]) -> list[Text]:
    em = head.size
    lines = [head]
    level = [text for text in texts if abs(text.angle) < 10 and 0.75 < text.size / em < 1.3 and text is not head]
    for text in sorted(level, key=lambda text: text.box.left):
        if (
            abs(text.box.mid(1) - head.box.mid(1)) < 0.4 * em
            and 0 <= text.box.left - lines[-1].box.right < 1.6 * em
            and not _CAPTION.match(text.content)
        ):
            lines.append(text)
    span = Box.around(line.box for line in lines)
    for text in sorted(level, key=lambda text: text.box.top):
        pitch = (text.box.mid(1) - lines[-1].box.mid(1)) / em
        aligned = min(abs(text.box.left - span.left), abs(text.box.mid(0) - span.mid(0))) < 1.2 * em
        if (
            0.6 < pitch < _LINE_PITCH * 0.9
            and aligned
            and len(lines) < _MOST_LINES
            and _worded(text)
            and not _CAPTION.match(text.content)
        ):
            lines.append(text)
    return lines
