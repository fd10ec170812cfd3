"""All the text in a picture, label by label."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from statistics import median

import cv2
import numpy as np

from chartloom.chart.numbers import parse_number
from chartloom.reading.grouping import BoxIndex, touching
from chartloom.reading.looks import is_grey
from chartloom.reading.ocr.angles import LIKELY_UPRIGHT, best_turns, read_strips, with_rows_turned
from chartloom.reading.ocr.belief import believable, in_line
from chartloom.reading.ocr.ctc import Recognition
from chartloom.reading.ocr.detector import Image, Region, detect, glyph_boxes, glyph_height
from chartloom.reading.ocr.mending import is_dash, whole_words
from chartloom.reading.ocr.parting import figures_apart, labels_apart
from chartloom.reading.ocr.rejoining import rejoined
from chartloom.reading.ocr.strips import Strip, cut
from chartloom.reading.ocr.turned import straightened
from chartloom.reading.ocr.words import Word, as_word, with_exponents
from chartloom.reading.raster import apart
from chartloom.reading.writing import is_square
from chartloom.scene import Box, Text
from chartloom.scene.elements import bounds

_DOUBTFUL = 0.5
_MOST_OVERLOOKED = 60


def find_text(pixels: Image) -> list[Word]:
    blobs = glyph_boxes(pixels)
    plain = _without_color(pixels)
    small_print = glyph_height(blobs)
    regions = whole_words(straightened(pixels, detect(pixels, small_print), small_print), blobs)
    strips = [strip for region in regions for strip in _cleanest_cut(pixels, plain, region)]
    read = best_turns(pixels, list(zip(strips, read_strips(strips), strict=True)))
    read = with_rows_turned(pixels, read, small_print)
    words = _words_of(read)
    words += _words_of(_read_anyway([strip for strip, result in read if not result.text], words))
    usual = median(word.text.size for word in words) if words else 0
    words = [word for word in words if len(word.text.content) > 2 or word.text.size < 2.2 * usual]
    words = _distinct([word for word in words if any(character.isalnum() for character in word.text.content)])
    words = believable(words, [])
    tried: list[Box] = []
    for source, found in ((plain, glyph_boxes(plain)), (pixels, blobs)):
        words += believable(_overlooked(source, found, [word.text for word in words], tried), words)
    return with_exponents(pixels, rejoined(pixels, words))


def _words_of(read: Iterable[tuple[Strip, Recognition]]) -> list[Word]:
    return [
        as_word(*part)
        for strip, result in read
        if result.confidence > _DOUBTFUL
        for piece in labels_apart(strip, result)
        for part in figures_apart(*piece)
    ]


def _read_anyway(strips: Sequence[Strip], words: Sequence[Word]) -> Iterable[tuple[Strip, Recognition]]:
    """What looks upright at no angle may be in another script or upside down, and a ring among labels is a 0."""
    texts = [word.text for word in words if len(word.text.content) > 1 and word.text.confidence > 0.9]
    strips = [
        strip
        for strip in strips
        if len(strip.glyphs) != 1 or (_is_hollow(strip) and in_line(bounds(strip.corners()), texts, 3))
    ]
    return zip(strips, read_strips(strips, 0), strict=True)


def _is_hollow(strip: Strip) -> bool:
    middle = strip.pixels[int(strip.box.mid(1)), int(strip.box.mid(0))]
    return bool(apart(middle, strip.ground) < apart(middle, strip.color))


def _without_tick(strip: Strip) -> Strip:
    """No label ends in a dash."""
    *rest, last = strip.glyphs
    return strip.part(strip.box.left, last.left) if rest and is_dash(last, Box.around(rest)) else strip


def _is_word(content: str, others: Sequence[Text]) -> bool:
    """Markers and ticks pass for simple Chinese characters, so those count only beside others."""
    return content.isalpha() and (not is_square(content) or any(is_square(text.content) for text in others))


def _without_color(pixels: Image) -> Image:
    """Grey text stays, and the coloured lines that cross it fade out."""
    red, green, blue = cv2.split(pixels)
    lightest, darkest = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    return cv2.cvtColor(
        cv2.add(lightest, cv2.subtract(cv2.subtract(lightest, darkest), np.full_like(red, 50))), cv2.COLOR_GRAY2RGB
    )


def _cleanest_cut(pixels: Image, plain: Image, region: Region) -> list[Strip]:
    strips = cut(pixels, region)
    if not strips or not is_grey(strips[0].ground) or min(strips[0].ground) <= 200:
        return strips
    # A glyph that a coloured line touches is lost with that line.
    least = _length_of(strips) + 0.2 * region.height if strips[0].glyphs else 0.6 * _length_of(strips)
    if not strips[0].glyphs or (least < region.length - 0.4 * region.height and is_grey(strips[0].color)):
        cleaner = cut(plain, region)
        if cleaner and cleaner[0].glyphs and _length_of(cleaner) > least:
            return cleaner
    return strips


def _length_of(strips: Sequence[Strip]) -> float:
    return Box.around(strip.box for strip in strips).width / strips[0].zoom


def _distinct(words: list[Word]) -> list[Word]:
    """Neighbouring regions can both take in the same ink."""
    words = sorted(words, key=lambda word: -word.text.box.area)
    index = BoxIndex([word.text.box for word in words])

    def repeats(word: Word, other: Word) -> bool:
        return (
            word.text.angle % 90 == other.text.angle % 90 == 0
            and word.text.box.shared_area(other.text.box) > 0.7 * word.text.box.area
        )

    return [
        word
        for i, word in enumerate(words)
        if not any(j < i and repeats(word, words[j]) for j in index.meeting(word.text.box))
    ]


def _overlooked(pixels: Image, blobs: Image, texts: Sequence[Text], tried: list[Box]) -> list[Word]:
    """The detector misses lone digits and crowded numbers, which then show as glyph-sized ink. Adds to `tried`."""
    if not texts:
        return []
    em = median(text.size for text in texts)
    known = BoxIndex([text.box for text in texts] + tried)
    width, height, area = blobs[:, 2:].T
    small = blobs[
        (width < 3 * em)
        & (height < 1.5 * em)
        & (area > 1)
        & ((area < 0.85 * width * height) | (np.minimum(width, height) < 0.3 * em))
    ]
    boxes = [
        box
        for left, top, w, h, _ in small[:1500].tolist()
        if not known.meeting((box := Box(left, top, left + w, top + h)).grown(-0.5))
    ]
    groups = touching(boxes, [box.grown(0.22 * em, -0.2 * box.height) for box in boxes])
    boxes = [
        box
        for group in groups
        if 0.4 * em < (box := Box.around(group)).height < 1.6 * em
        and box.width < 7 * em
        and ((len(group) > 1 and box.width > box.height) or in_line(box, texts, 1))
    ]
    regions = [
        Region(*box.center, box.width + 0.7 * em, box.height + 0.6 * em, 0.0) for box in boxes[:_MOST_OVERLOOKED]
    ]
    strips = [_without_tick(strip) for region in regions for strip in cut(pixels, region, whole=True) if strip.glyphs]
    tried += boxes
    colors = np.array([text.color for text in texts if len(text.content) > 1] or [texts[0].color])
    strips = [strip for strip in strips if np.abs(colors - strip.color).max(axis=1).min() < 70]
    read = list(zip(strips, read_strips(strips, LIKELY_UPRIGHT), strict=True))
    if any(text.angle for text in texts if len(text.content) < 8):  # they may be turned like the other labels
        read = best_turns(pixels, read, LIKELY_UPRIGHT)
    words = [
        as_word(strip, result.text, result.confidence)
        for strip, result in read
        if result.confidence > 0.8 and (parse_number(result.text) or _is_word(result.text, texts))
    ]
    return words
