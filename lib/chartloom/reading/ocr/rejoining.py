"""A word that was detected in pieces, which touch or overlap, is read again as one."""

from __future__ import annotations

from dataclasses import replace
from math import cos, radians, sin

import numpy as np

from chartloom.reading.grouping import BoxIndex, linked
from chartloom.reading.ocr.angles import read_strips
from chartloom.reading.ocr.detector import Image, Region
from chartloom.reading.ocr.strips import cut
from chartloom.reading.ocr.words import Word, as_word
from chartloom.reading.writing import is_square
from chartloom.scene import Box
from chartloom.scene.elements import bounds

_LETTER_GAP = 0.22  # text heights: less than a space
_BELIEVED = 0.8


def rejoined(pixels: Image, words: list[Word]) -> list[Word]:
    pieces = [word for word in words if any(map(str.isalpha, word.text.content)) and not word.text.content[0].isdigit()]
    boxes = [bounds(word.strip.corners() @ _axes(word.text.angle).T) for word in pieces]  # along and across each line
    index = BoxIndex(boxes)
    pairs = [
        (i, j)
        for i, box in enumerate(boxes)
        for j in index.meeting(box.grown(_LETTER_GAP * pieces[i].text.size, 0))
        if j > i
        and pieces[i].text.angle == pieces[j].text.angle
        and box.overlap(boxes[j], 1) > 0.6 * max(box.height, boxes[j].height)
    ]
    for group in linked(range(len(pieces)), pairs):
        own, box = [pieces[i] for i in sorted(group, key=lambda i: boxes[i].left)], Box.around(boxes[i] for i in group)
        are_characters = all(is_square(word.text.content) for word in own)
        if len(own) > 1 and are_characters and sum(boxes[i].width for i in group) <= box.width:
            words = [*(word for word in words if word not in own), _side_by_side(own)]
        elif len(own) > 1 and (whole := _read_whole(pixels, own, box)):
            words = [*(word for word in words if word not in own), whole]
    return words


def _side_by_side(pieces: list[Word]) -> Word:
    """Chinese characters read as well alone as together."""
    texts = [word.text for word in pieces]
    content, box = "".join(text.content for text in texts), Box.around(text.box for text in texts)
    text = replace(texts[0], content=content, box=box, confidence=min(text.confidence for text in texts))
    return replace(pieces[0], text=text)


def _axes(angle: float) -> Image:
    along, across = cos(radians(angle)), sin(radians(angle))
    return np.array([(along, -across), (across, along)])


def _read_whole(pixels: Image, pieces: list[Word], box: Box) -> Word | None:
    angle = pieces[0].text.angle
    x, y = (box.center @ _axes(angle)).tolist()
    strips = cut(pixels, Region(x, y, box.width + 0.4 * box.height + 2, 1.4 * box.height + 2, angle), whole=True)[:1]
    for strip, result in zip(strips, read_strips(strips), strict=True):
        if result.confidence > _BELIEVED and len(result.text) >= max(len(word.text.content) for word in pieces):
            return as_word(strip, result.text, result.confidence)
    return None
