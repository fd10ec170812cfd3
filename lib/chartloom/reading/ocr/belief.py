"""Tells short text from markers and ticks that happen to read as letters."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from chartloom.reading.ocr.words import Word
from chartloom.scene import Box, Text

_MARKER_LIKE = re.compile(r"[\W_oO0xXvVyYAIlT口一十。丶人△○□]*|\D\W*")


def believable(words: Sequence[Word], known: Sequence[Word]) -> list[Word]:
    """Markers and dashes are read as short texts too, so those must look like the other text and be set like it."""

    def is_sure(text: Text) -> bool:
        if _MARKER_LIKE.fullmatch(text.content) and not re.fullmatch(r"0[.,]0+%?|0%", text.content):
            return False
        return len(text.content) > 2 or (len(text.content) == 2 and text.confidence > 0.97)

    sure = [word.text for word in known] + [word.text for word in words if is_sure(word.text)]

    def like_text(text: Text) -> bool:
        return (
            any(
                max(np.abs(np.subtract(text.color, other.color))) < 70 and 0.55 < text.size / other.size < 1.6
                for other in sure
            )
            or not sure
        )

    foreign = any(ord(character) > 0x2000 and character.isalpha() for text in sure for character in text.content)
    short = [
        word.text
        for word in words
        if word.text not in sure and like_text(word.text) and (foreign or max(word.text.content) < "\u2000")
    ]

    def is_set_like_text(text: Text) -> bool:
        if (
            text.content in "1Il|"
            and sum(
                other.content in "1Il|"
                and abs(other.box.top - text.box.top) < 2
                and abs(other.box.bottom - text.box.bottom) < 2
                for other in short
            )
            > 3
        ):
            return False  # a row of tick marks
        peers = sure + [other for other in short if other.content != text.content and other.confidence > 0.9]
        close = [peer for peer in peers if peer.box.distance(text.box) < 1.5 * text.size and text.confidence > 0.9]
        return (
            in_line(text.box, peers)
            or in_line(text.box, close, 1)
            or (text.confidence > 0.97 and not known and text.content[0] not in "0oOxXaevVYAI1lT")
        )

    return [word for word in words if word.text in sure or (word.text in short and is_set_like_text(word.text))]


def in_line(box: Box, texts: Sequence[Text], least: int = 2) -> bool:
    """Whether `box` continues a row or a column of labels."""
    like = [
        t
        for t in texts
        if 0.55 * t.size < max(box.height, box.width * (t.angle != 0)) < 1.15 * t.size
        or (t.angle and box.width < 1.1 * t.size)
    ]
    row = [
        t
        for t in like
        if min(abs(t.box.top - box.top), abs(t.box.bottom - box.bottom)) < 0.2 * t.size
        and t.box.overlap(box, 0) < 0
        and len(t.content) < 12
    ]
    column = [
        t
        for t in like
        if min(abs(edge(t.box, 0) - edge(box, 0)) for edge in (Box.low, Box.mid, Box.high)) < 0.3 * t.size
        and t.box.overlap(box, 1) < 0
        and len(t.content) < 12
    ]
    return max(len(row), len(column)) >= least
