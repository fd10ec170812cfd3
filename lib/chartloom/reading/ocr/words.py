"""Recognised text with its size and place, and with exponents raised."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chartloom.reading.ocr import recognizer
from chartloom.reading.ocr.detector import Image, Region
from chartloom.reading.ocr.strips import Strip, cut
from chartloom.reading.writing import SQUARE_HEIGHT, is_square
from chartloom.scene import Box, Text
from chartloom.scene.elements import bounds

_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹OolI", "01234567890011")
_ASCENT, _X_HEIGHT, _DESCENT = 0.74, 0.55, 0.2  # in ems, for common typefaces


@dataclass(frozen=True, eq=False)
class Word:
    """A Text with the pixels that it was read from."""

    text: Text
    strip: Strip


def as_word(strip: Strip, content: str, confidence: float) -> Word:
    height = strip.box.height / strip.zoom
    if strip.glyphs:
        tall = re.search(r"[^acegmnopqrsuvwxyz\s.,\-]", content) is not None
        low = 1.0 if re.search(r"[gjpqy()\[\]|@]", content) else 0.5 if re.search(r"[,;/$Q]", content) else 0.0
        ems = SQUARE_HEIGHT if is_square(content) else (_ASCENT if tall else _X_HEIGHT) + low * _DESCENT
        size = (height - 0.5) / ems
    else:
        size = 0.8 * height
    box = bounds(strip.corners())
    if not strip.glyphs and strip.angle % 90 == 0:
        box = box.grown(-0.15 * size)
    return Word(Text(content, box, max(size, 3.0), strip.color, strip.angle, min(confidence, 0.999)), strip)


def with_exponents(pixels: Image, words: list[Word]) -> list[Word]:
    """`10³` is recognised as `103`, or detected in pieces, so look again at whatever may be a power of ten."""
    for word in [
        word
        for word in words
        if word.text.angle == 0 and re.fullmatch(r"(.{0,5}[×x] ?)?1[0O]?.{0,4}", word.text.content)
    ]:
        box, em = word.text.box, word.text.size
        around = Box(
            box.left - 0.3 * em,
            box.top - 0.55 * em,
            max(box.right + 0.3 * em, box.left + 3 * em),
            box.bottom + 0.3 * em,
        )
        strips = cut(pixels, Region(*around.center, around.width, around.height, 0.0)) if word in words else []
        raised = _raised(strips[0].glyphs) if strips else []
        if not raised:
            continue
        strip = strips[0]
        digits = [
            glyph for glyph in raised if glyph.height > 0.8 * glyph.width or glyph.height > 0.3 * strip.box.height
        ]
        if not digits:
            continue
        base = strip.part(strip.box.left, raised[0].left)
        mantissa, exponent = recognizer.recognise([base.crop(), strip.part(digits[0].left, digits[-1].right).crop()])
        power = exponent.text.translate(_LOWERED).lstrip("-−")
        if mantissa.text.translate(_LOWERED).endswith("10") and re.fullmatch(r"\d{1,2}", power):
            content = mantissa.text.translate(_LOWERED) + ("-" * (raised[0] not in digits) + power).translate(_RAISED)
            whole = as_word(
                strip.part(strip.box.left, raised[-1].right), content, min(mantissa.confidence, exponent.confidence)
            )
            whole = replace(whole, text=replace(whole.text, size=as_word(base, "10", 1).text.size))
            words = [other for other in words if not whole.text.box.holds(*other.text.box.center)] + [whole]
    return words


def _raised(glyphs: Sequence[Box]) -> list[Box]:
    """The small glyphs that follow closely on those of the baseline, and stand above it."""
    if len(glyphs) < 2:
        return []
    tallest = max(glyph.height for glyph in glyphs[:3])
    start, base = next((i, glyph) for i, glyph in enumerate(glyphs) if glyph.height > 0.85 * tallest)
    first = next(
        (
            i
            for i, g in enumerate(glyphs)
            if i > start
            and g.bottom < base.bottom - 0.22 * base.height
            and g.height < 0.95 * base.height
            and g.top < base.top + 0.3 * base.height
        ),
        None,
    )
    raised: list[Box] = []
    for index in range(first, len(glyphs)) if first else ():
        if (
            glyphs[index].left - glyphs[index - 1].right > 0.45 * base.height
            or glyphs[index].bottom > base.bottom - 0.2 * base.height
        ):
            break
        raised.append(glyphs[index])
    return raised if raised and min(glyph.top for glyph in raised) < base.top - 0.08 * base.height else []
