"""All the text in a picture, label by label."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from chartloom.chart.numbers import parse_number
from chartloom.reading.grouping import BoxIndex, chains, touching
from chartloom.reading.looks import is_grey
from chartloom.reading.ocr import recognizer
from chartloom.reading.ocr.detector import Image, Region, detect, glyph_boxes, glyph_height
from chartloom.reading.ocr.recognizer import Recognition
from chartloom.reading.ocr.strips import Strip, cut
from chartloom.reading.ocr.turned import detect_level, straightened
from chartloom.scene import Box, Text
from chartloom.scene.elements import bounds

_SURE, _DOUBTFUL = 0.93, 0.5
_MOST_OVERLOOKED = 60
_MARKER_LIKE = re.compile(r"[\W_oO0xXvVyYAIlT口一十。丶人△○□]*|\D\W*")
_PLAIN = str.maketrans("★☆⋆∗＊✱■□●○▪◆，：（）", "******••••••,:()")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_FIGURE = re.compile(r"[-−$€£]?\d[\d.,]*(?:%|[kKM]\b)?")
_ASCENT, _X_HEIGHT, _DESCENT = 0.74, 0.55, 0.2  # in ems, for common typefaces


@dataclass(frozen=True, eq=False)
class Word:
    """A Text with the pixels that it was read from."""

    text: Text
    strip: Strip


def find_text(pixels: Image) -> list[Word]:
    blobs = glyph_boxes(pixels)
    plain = _without_color(pixels)
    small_print = glyph_height(blobs)
    regions = straightened(pixels, detect(pixels, small_print), small_print)
    strips = [strip for region in regions for strip in _cleanest_cut(pixels, plain, region)]
    read = _best_turns(pixels, list(zip(strips, _recognise(strips), strict=True)))
    read = _with_rows_turned(pixels, read, small_print)
    words = [_word(*part) for strip, result in read if result.confidence > _DOUBTFUL for piece in _labels_apart(strip, result) for part in _figures_apart(*piece)]
    usual = median(word.text.size for word in words) if words else 0
    words = [word for word in words if len(word.text.content) > 2 or word.text.size < 2.2 * usual]
    words = _distinct([word for word in words if any(character.isalnum() for character in word.text.content)])
    words = _believable(words, [])
    for source, found in ((plain, glyph_boxes(plain)), (pixels, blobs)):
        words += _believable(_overlooked(source, found, [word.text for word in words]), words)
    return words


def _believable(words: Sequence[Word], known: Sequence[Word]) -> list[Word]:
    """Markers and dashes are read as short texts too, so those must look like the other text and be set like it."""

    def is_sure(text: Text) -> bool:
        if _MARKER_LIKE.fullmatch(text.content) and not re.fullmatch(r"0[.,]0+%?|0%", text.content):
            return False
        return len(text.content) > 2 or (len(text.content) == 2 and text.confidence > 0.97)

    sure = [word.text for word in known] + [word.text for word in words if is_sure(word.text)]

    def like_text(text: Text) -> bool:
        return any(max(np.abs(np.subtract(text.color, other.color))) < 70 and 0.55 < text.size / other.size < 1.6 for other in sure) or not sure

    foreign = any(ord(character) > 0x2000 and character.isalpha() for text in sure for character in text.content)
    short = [word.text for word in words if word.text not in sure and like_text(word.text) and (foreign or max(word.text.content) < "\u2000")]

    def is_set_like_text(text: Text) -> bool:
        peers = sure + [other for other in short if other.content != text.content and other.confidence > 0.9]
        close = [peer for peer in peers if peer.box.distance(text.box) < 1.5 * text.size and text.confidence > 0.9]
        return _in_line(text.box, peers) or _in_line(text.box, close, 1) or (text.confidence > 0.97 and not known and text.content[0] not in "0oOxXaevVYAI1lT")

    return [word for word in words if word.text in sure or (word.text in short and is_set_like_text(word.text))]


def _without_color(pixels: Image) -> Image:
    """Grey text stays, and the coloured lines that cross it fade out."""
    red, green, blue = cv2.split(pixels)
    lightest, darkest = cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue)
    return cv2.cvtColor(cv2.add(lightest, cv2.subtract(cv2.subtract(lightest, darkest), 50)), cv2.COLOR_GRAY2RGB)


def _cleanest_cut(pixels: Image, plain: Image, region: Region) -> list[Strip]:
    strips = cut(pixels, region)
    if strips and not strips[0].glyphs and is_grey(strips[0].ground) and min(strips[0].ground) > 200:
        cleaner = cut(plain, region)
        if cleaner and cleaner[0].glyphs and Box.around(strip.box for strip in cleaner).width > 0.6 * strips[0].box.width:
            return cleaner
    return strips


def _recognise(strips: Sequence[Strip]) -> list[Recognition]:
    return recognizer.recognise([strip.crop() for strip in strips])


def _best_turns(pixels: Image, read: list[tuple[Strip, Recognition]]) -> list[tuple[Strip, Recognition]]:
    """Try doubtful strips at other angles, whole and as a row of separate upright labels."""
    options: list[tuple[int, list[Strip]]] = []
    for index, (strip, result) in enumerate(read):
        aspect = strip.box.width / strip.box.height
        upright = abs(strip.angle) > 70
        if result.confidence >= (0.985 if upright or len(result.text) < 3 else _SURE):
            continue
        turns = [180.0] * upright + [90.0, -90.0] * (aspect < 1.6) + [45.0] * (strip.angle == 0 and aspect < 1.5 and len(strip.glyphs) > 1)
        options += [(index, cut(pixels, strip.region(turn), whole=True)) for turn in turns]
        if strip.angle % 90 == 0 and aspect >= 1.2 and result.confidence < 0.85 and 1 < len(columns := _columns(strip, strip.zoom)) <= 40:
            options.append((index, [part for column in columns for part in cut(pixels, column.region(90 if strip.angle == 0 else -90), whole=True)]))
    results = iter(_recognise([strip for _, strips in options for strip in strips]))
    best = [[pair] for pair in read]
    for index, strips in options:
        other = [(strip, next(results)) for strip in strips]
        if other and _merit(other) > _merit(best[index]):
            best[index] = other
    return [pair for pairs in best for pair in pairs]


def _with_rows_turned(pixels: Image, read: list[tuple[Strip, Recognition]], small_print: float) -> list[tuple[Strip, Recognition]]:
    """Labels too short to show their angle read badly as a row. Try that row at the usual angles."""
    boxes = {id(strip): bounds(strip.corners()) for strip, _ in read}
    short = [pair for pair in read if len(pair[1].text) <= 8]
    for row in chains(short, lambda pair: boxes[id(pair[0])].mid(1), 0.5 * small_print):
        band = Box.around(boxes[id(strip)] for strip, _ in row).grown(3 * small_print, 0.5 * small_print)
        poor = sum(result.confidence < 0.9 or strip.angle != row[0][0].angle for strip, result in row)
        if len(row) < 5 or poor < 0.3 * len(row) or band.height > 6 * small_print:
            continue
        best = row
        for angle in (45.0, 90.0):
            strips = [strip for region in detect_level(pixels, band, angle, small_print) for strip in cut(pixels, region, whole=True)]
            other = list(zip(strips, _recognise(strips), strict=True))
            if sum(result.confidence**4 for _, result in other) > 1.1 * sum(result.confidence**4 for _, result in best) and _merit(other) > _merit(best):
                best = other
        if best is not row:
            read = [pair for pair in read if not band.contains(boxes.get(id(pair[0]), band.grown(1)))] + best
    return read


def _merit(read: Sequence[tuple[Strip, Recognition]]) -> float:
    """Labels are seldom upside down or one foreign character long."""
    merits = [
        result.confidence + 0.02 * (strip.angle == 0) + 0.01 * (strip.angle == 90) - 0.5 * (abs(strip.angle) > 110) - 0.3 * (len(result.text) < 3 and not result.text.isascii())
        for strip, result in read
    ]
    return sum(merits) / len(merits)


def _columns(strip: Strip, slack: float) -> list[Strip]:
    edges: list[list[float]] = []
    for glyph in strip.glyphs:
        if edges and glyph.left <= edges[-1][1] + slack:
            edges[-1][1] = max(edges[-1][1], glyph.right)
        else:
            edges.append([glyph.left, glyph.right])
    return [strip.part(left, right) for left, right in edges]


def _places(strip: Strip, result: Recognition) -> list[float]:
    width = strip.crop().shape[1]
    return [strip.box.mid(0) + (place - 0.5) * width for place in result.places]


def _labels_apart(strip: Strip, result: Recognition) -> list[tuple[Strip, str, list[float], float]]:
    """Split a line at gaps that are wider than a space."""
    text, places = result.text.translate(_PLAIN), _places(strip, result)
    height = median(glyph.height for glyph in strip.glyphs) if strip.glyphs else 0
    cuts = [(0, strip.box.left)]
    for before, after in pairwise(_columns(strip, 0)):
        middle = (before.box.right + after.box.left) / 2
        index = bisect(places, middle)
        digits = text[:index].rstrip()[-1:].isdigit() and text[index:].lstrip()[:1].isdigit()
        if after.box.left - before.box.right > max(height, 0.75 * strip.box.height) * (1.35 if digits else 1.0) and cuts[-1][0] < index < len(text):
            cuts.append((index, middle))
    cuts.append((len(text), strip.box.right))
    pieces = []
    for (start, left), (stop, right) in pairwise(cuts):
        piece = text[start:stop]
        start += len(piece) - len(piece.lstrip(" •·"))
        pieces.append((strip.part(left, right), piece.strip(" •·"), places[start:stop], result.confidence))
    return pieces


def _figures_apart(strip: Strip, text: str, places: list[float], confidence: float) -> list[tuple[Strip, str, float]]:
    """Numbers that stand close are detected as one line."""
    figures = list(_FIGURE.finditer(text))
    if len(figures) < 2 or _FIGURE.sub("", text).strip() or re.search(r"\d[-−]\d", text):
        return [(strip, text, confidence)]
    gaps = [(a.right, b.left) for a, b in pairwise(strip.glyphs)]
    pitch = median(b - a for a, b in pairwise(places))
    cuts = [(0, strip.box.left)]
    for before, after in pairwise(figures):
        low, high = places[before.end() - 1], places[after.start()]
        gap = max((gap for gap in gaps if low - pitch / 2 < sum(gap) / 2 < high + pitch / 2), key=lambda gap: gap[1] - gap[0], default=None)
        grouped = parse_number(text[cuts[-1][0] : after.end()]) is not None
        # `100 200` may be one number or two, but `1 200` and `100 000` are hardly ever two.
        open_ = len(before[0]) >= 3 and after[0][0] != "0"
        if not grouped or (open_ and (gap[1] - gap[0] > 0.8 * strip.box.height if gap else high - low > 2 * pitch)):
            cuts.append((after.start(), sum(gap) / 2 if gap else (low + high) / 2))
    cuts.append((len(text), strip.box.right))
    return [(strip.part(left, right), text[start:stop].strip(), confidence) for (start, left), (stop, right) in pairwise(cuts) if right > left + 1]


def _word(strip: Strip, content: str, confidence: float) -> Word:
    content, height = _with_exponent(content, strip)
    if strip.glyphs:
        tall = re.search(r"[^acegmnopqrsuvwxyz\s.,\-]", content) is not None
        low = 1.0 if re.search(r"[gjpqy()\[\]|@]", content) else 0.5 if re.search(r"[,;/$Q]", content) else 0.0
        size = (height / strip.zoom - 0.5) / ((_ASCENT if tall else _X_HEIGHT) + low * _DESCENT)
    else:
        size = 0.8 * height / strip.zoom
    box = bounds(strip.corners())
    if not strip.glyphs and strip.angle % 90 == 0:
        box = box.grown(-0.15 * size)
    return Word(Text(content, box, max(size, 3.0), strip.color, strip.angle, min(confidence, 0.999)), strip)


def _with_exponent(content: str, strip: Strip) -> tuple[str, float]:
    """`10³` is recognised as `103`. Also returns the height of the text without its exponent."""
    power = re.fullmatch(r"(.*10)\^?([-−]?\d{1,2})", content.replace(" ", ""))
    glyphs = strip.glyphs
    if len(glyphs) >= 2 and re.search(r"10.{1,4}$", content):
        base = glyphs[0]
        raised = [glyph for glyph in glyphs if glyph.bottom < base.bottom - 0.25 * base.height and glyph.left >= base.right]
        if glyphs[-1] in raised and base.height > 0.5 * strip.box.height and glyphs[-1].top < base.top - 0.08 * base.height:
            if power is None:
                return content, base.height
            minus = raised[0].width > 1.5 * raised[0].height and power[2].isdigit()
            return power[1] + ("-" * minus + power[2]).translate(_RAISED), base.height
    return content, strip.box.height


def _distinct(words: list[Word]) -> list[Word]:
    """Neighbouring regions can both take in the same ink."""
    words = sorted(words, key=lambda word: -word.text.box.area)
    index = BoxIndex([word.text.box for word in words])

    def repeats(word: Word, other: Word) -> bool:
        return word.text.angle % 90 == other.text.angle % 90 == 0 and word.text.box.shared_area(other.text.box) > 0.7 * word.text.box.area

    return [word for i, word in enumerate(words) if not any(j < i and repeats(word, words[j]) for j in index.meeting(word.text.box))]


def _in_line(box: Box, texts: Sequence[Text], least: int = 2) -> bool:
    """Whether `box` continues a row or a column of labels."""
    like = [t for t in texts if 0.55 * t.size < max(box.height, box.width * (t.angle != 0)) < 1.15 * t.size or (t.angle and box.width < 1.1 * t.size)]
    row = [t for t in like if min(abs(t.box.top - box.top), abs(t.box.bottom - box.bottom)) < 0.2 * t.size and t.box.overlap(box, 0) < 0 and len(t.content) < 12]
    column = [t for t in like if min(abs(edge(t.box, 0) - edge(box, 0)) for edge in (Box.low, Box.mid, Box.high)) < 0.3 * t.size and t.box.overlap(box, 1) < 0 and len(t.content) < 12]
    return max(len(row), len(column)) >= least


def _overlooked(pixels: Image, blobs: Image, texts: Sequence[Text]) -> list[Word]:
    """The detector misses lone digits and crowded numbers, which then show as glyph-sized ink."""
    if not texts:
        return []
    em = median(text.size for text in texts)
    known = BoxIndex([text.box for text in texts])
    left, top, width, height, area = blobs.T
    small = blobs[(width < 3 * em) & (height < 1.5 * em) & ((area < 0.85 * width * height) | (np.minimum(width, height) < 0.3 * em))]
    boxes = [box for left, top, w, h, _ in small[:1500].tolist() if not known.meeting((box := Box(left, top, left + w, top + h)).grown(-0.5))]
    groups = touching(boxes, [box.grown(0.22 * em, -0.2 * box.height) for box in boxes])
    boxes = [box for group in groups if 0.4 * em < (box := Box.around(group)).height < 1.6 * em and box.width < 7 * em and ((len(group) > 1 and box.width > box.height) or _in_line(box, texts, 1))]
    regions = [Region(*box.center, box.width + 0.7 * em, box.height + 0.6 * em, 0.0) for box in boxes[:_MOST_OVERLOOKED]]
    strips = [strip for region in regions for strip in cut(pixels, region, whole=True) if strip.glyphs]
    read = _best_turns(pixels, list(zip(strips, _recognise(strips), strict=True)))
    words = [_word(strip, result.text, result.confidence) for strip, result in read if result.confidence > 0.8 and (parse_number(result.text) or result.text.isalpha() and result.text.isascii())]
    return words
