"""Splits a detected line that holds several labels."""

from __future__ import annotations

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise
from math import inf
from statistics import median

from chartloom.chart.numbers import parse_number
from chartloom.reading.ocr.ctc import Recognition
from chartloom.reading.ocr.mending import typed_space
from chartloom.reading.ocr.strips import Strip
from chartloom.scene import Box

_PLAIN = str.maketrans("★☆⋆∗＊✱■□●○▪◆，：（）", "******••••••,:()")
_SIGNS = str.maketrans("−–—", "---")
# A legend's key is read as a symbol, or as one Chinese character before a name that has no other.
_NAME = re.compile(r"[ •·=—]*(?:[\u4e00-\u9fff] *(?=[A-Za-z][ -~]{3,}$))?([^\W\d].+)")
_FIGURE = re.compile(r"[-−$€£]?\d[\d.,]*(?:%|[kKM]\b)?")


def glyph_columns(strip: Strip, slack: float) -> list[Strip]:
    columns: list[list[Box]] = []
    reach = -inf
    for glyph in strip.glyphs:
        if glyph.left > reach + slack:
            columns.append([])
        columns[-1].append(glyph)
        reach = max(reach, glyph.right)
    return [replace(strip, glyphs=tuple(glyphs), box=Box.around(glyphs)) for glyphs in columns]


def _places(strip: Strip, result: Recognition) -> list[float]:
    width = strip.crop().shape[1]
    return [strip.box.mid(0) + (place - 0.5) * width for place in result.places]


def labels_apart(strip: Strip, result: Recognition) -> list[tuple[Strip, str, list[float], float]]:
    """Split a line at gaps that are wider than a space."""
    text, places = result.text.translate(_PLAIN), _places(strip, result)
    height = median(glyph.height for glyph in strip.glyphs) if strip.glyphs else 0
    cuts = [(0, strip.box.left)]
    columns = glyph_columns(strip, 0)
    widest_space = (
        typed_space([column.box for column in columns]) if sum(map(str.isalpha, text)) > len(text) / 2 else 0.0
    )
    for before, after in pairwise(columns):
        if after.box.left - before.box.right < widest_space:
            continue
        middle = (before.box.right + after.box.left) / 2
        index = bisect(places, middle)
        digits = text[:index].rstrip()[-1:].isdigit() and text[index:].lstrip()[:1].isdigit()
        if after.box.left - before.box.right > max(height, 0.75 * strip.box.height) * (
            1.35 if digits else 1.0
        ) and cuts[-1][0] < index < len(text):
            cuts.append((index, middle))
    cuts.append((len(text), strip.box.right))
    pieces = []
    for (start, left), (stop, right) in pairwise(cuts):
        piece = text[start:stop]
        name = _NAME.fullmatch(piece)
        start += name.start(1) if name else len(piece) - len(piece.lstrip(" •·|"))
        part = _after_key(strip.part(left, right), places[start]) if name else strip.part(left, right)
        pieces.append((part, text[start:stop].strip(" •·|"), places[start:stop], result.confidence))
    return pieces


def _after_key(strip: Strip, first_letter: float) -> Strip:
    """Ink that stands apart before a name, and was read as nothing, is its legend key."""
    height = strip.box.height
    for before, after in reversed(list(pairwise(glyph_columns(strip, 0)))):
        is_apart = after.box.left - before.box.right > 0.3 * height
        if is_apart and before.box.right < first_letter - 0.3 * height and after.box.left < first_letter + 0.2 * height:
            return strip.part(after.box.left, strip.box.right)
    return strip


def figures_apart(strip: Strip, text: str, places: list[float], confidence: float) -> list[tuple[Strip, str, float]]:
    """Numbers that stand close are detected as one line."""
    # Between digits a dash makes a range or a date, unless the line starts with one too.
    is_signed = len(re.findall(r"[-−–—]\d", text)) > 1 and text[0] in "-−–—"
    text = text.translate(_SIGNS) if is_signed else text
    figures = list(_FIGURE.finditer(text))
    if len(figures) < 2 or _FIGURE.sub("", text).strip() or (re.search(r"\d[-−]\d", text) and not is_signed):
        return [(strip, text, confidence)]
    gaps = [(a.right, b.left) for a, b in pairwise(strip.glyphs)]
    pitch = median(b - a for a, b in pairwise(places))
    cuts = [(0, strip.box.left)]
    for before, after in pairwise(figures):
        low, high = places[before.end() - 1], places[after.start()]
        gap = max(
            (gap for gap in gaps if low - pitch / 2 < sum(gap) / 2 < high + pitch / 2),
            key=lambda gap: gap[1] - gap[0],
            default=None,
        )
        grouped = parse_number(text[cuts[-1][0] : after.end()]) is not None
        # `100 200` may be one number or two, but `1 200` and `100 000` are hardly ever two.
        open_ = len(before[0]) >= 3 and after[0][0] != "0"
        if not grouped or (open_ and (gap[1] - gap[0] > 0.8 * strip.box.height if gap else high - low > 2 * pitch)):
            cuts.append((after.start(), sum(gap) / 2 if gap else (low + high) / 2))
    cuts.append((len(text), strip.box.right))
    return [
        (strip.part(left, right), text[start:stop].strip(), confidence)
        for (start, left), (stop, right) in pairwise(cuts)
        if right > left + 1
    ]
