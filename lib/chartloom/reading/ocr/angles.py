"""Finds the angle at which doubtful text reads best."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

from chartloom.reading.grouping import chains
from chartloom.reading.looks import is_grey
from chartloom.reading.ocr import recognizer
from chartloom.reading.ocr.ctc import Recognition
from chartloom.reading.ocr.detector import Image
from chartloom.reading.ocr.parting import glyph_columns
from chartloom.reading.ocr.strips import Strip, cut
from chartloom.reading.ocr.turned import detect_level
from chartloom.scene import Box
from chartloom.scene.elements import bounds

_SURE = 0.93
MAY_BE_UPRIGHT, LIKELY_UPRIGHT = 0.08, 0.6  # chances that a crop is upright text


def read_strips(strips: Sequence[Strip], least_upright: float = MAY_BE_UPRIGHT) -> list[Recognition]:
    return recognizer.recognise([strip.crop() for strip in strips], least_upright)


def best_turns(
    pixels: Image, read: list[tuple[Strip, Recognition]], least_upright: float = MAY_BE_UPRIGHT
) -> list[tuple[Strip, Recognition]]:
    """Try doubtful strips at other angles, whole and as a row of separate upright labels."""
    options: list[tuple[int, list[Strip]]] = []
    for index, (strip, result) in enumerate(read):
        aspect = float(strip.box.width / strip.box.height)
        upright = bool(abs(strip.angle) > 70)
        if result.confidence >= (0.985 if upright or len(result.text) < 3 else _SURE) and not _lies_down(strip, result):
            continue
        if len(strip.glyphs) == 1 and result.text and not is_grey(strip.color):  # a marker
            continue
        turns = (
            [180.0] * upright
            + [90.0, -90.0] * (aspect < (1.6 if result.text else 2.4))
            + [45.0] * bool(strip.angle == 0 and aspect < 1.5 and len(strip.glyphs) > 1)
        )
        options += [(index, cut(pixels, strip.region(turn), whole=True)) for turn in turns]
        if (
            strip.angle % 90 == 0
            and aspect >= 1.2
            and (result.confidence < 0.85 or _lies_down(strip, result))
            and 1 < len(columns := glyph_columns(strip, strip.zoom)) <= 40
        ):
            options.append(
                (
                    index,
                    [
                        part
                        for column in columns
                        for part in cut(pixels, column.region(90 if strip.angle == 0 else -90), whole=True)
                    ],
                )
            )
    results = iter(read_strips([strip for _, strips in options for strip in strips], least_upright))
    best = [[pair] for pair in read]
    for index, strips in options:
        other = [(strip, next(results)) for strip in strips]
        spelt_out = len(other) > 1 and all(len(result.text) < 2 for _, result in other) and read[index][0].angle == 0
        if other and _merit(other) > _merit(best[index]) + 0.2 * spelt_out:
            best[index] = other
    return [pair for pairs in best for pair in pairs]


def with_rows_turned(
    pixels: Image, read: list[tuple[Strip, Recognition]], small_print: float
) -> list[tuple[Strip, Recognition]]:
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
            strips = [
                strip
                for region in detect_level(pixels, band, angle, small_print)
                for strip in cut(pixels, region, whole=True)
            ]
            other = list(zip(strips, read_strips(strips), strict=True))
            if sum(result.confidence**4 for _, result in other) > 1.1 * sum(
                result.confidence**4 for _, result in best
            ) and _merit(other) > _merit(best):
                best = other
        if best is not row:
            read = [pair for pair in read if not band.contains(boxes.get(id(pair[0]), band.grown(1)))] + best
    return read


def _lies_down(strip: Strip, result: Recognition) -> bool:
    """The recogniser also reads digits that lie on their side, but upright ones are taller than they are wide."""
    digits = sum(map(str.isdigit, result.text))
    large = [
        glyph
        for glyph in strip.glyphs
        if max(glyph.width, glyph.height) > 0.5 * strip.box.height
        and min(glyph.width, glyph.height) > 0.15 * strip.box.height
    ]
    return (
        digits > len(result.text) / 3
        and len(large) >= digits
        and median(glyph.width / glyph.height for glyph in large) > 1.15
    )


def _merit(read: Sequence[tuple[Strip, Recognition]]) -> float:
    """Labels are seldom upside down or one foreign character long."""
    merits = [
        result.confidence
        + 0.02 * (strip.angle == 0)
        + 0.01 * (strip.angle == 90)
        - 0.5 * (abs(strip.angle) > 110)
        - 0.3 * (len(result.text) < 3 and not result.text.isascii())
        - 0.15 * _lies_down(strip, result)
        for strip, result in read
    ]
    return sum(merits) / len(merits)
