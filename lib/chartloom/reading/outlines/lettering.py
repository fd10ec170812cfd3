"""Recognises runs of glyphs, and corrects the result by their exact geometry."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise
from statistics import median

from chartloom.reading.outlines.glyphs import Glyph, glyph_chains
from chartloom.reading.outlines.runs import Character, Run, cut_runs, likely_angles
from chartloom.reading.writing import SQUARE_HEIGHT, is_square
from chartloom.scene import Box, Element, Scene, Text

SURE = 0.9  # below this confidence, the angles of the scene's other text are tried too
CLEARLY_BETTER = 0.2
LEAST_CONFIDENCE = 0.5  # below this the shapes are left as they are
MOST_GLYPHS = 30_000  # a page of small print has a third as many; more than this is a map or an illustration
CROP_PIXELS = 48
CAPITAL_HEIGHT, SMALL_HEIGHT = 0.73, 0.54  # ems
SPACE = 0.24  # heights of the tall letters, beyond the run's usual gap
SUPERSCRIPTS = str.maketrans("0123456789+−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

Reading = list[tuple[Run, Text]]


def letter_outlines(scene: Scene) -> Scene:
    """The scene with Text in place of shapes that spell some. One with none comes back as it is, without any OCR."""
    chains = glyph_chains(scene)
    if not chains or sum(map(len, chains)) > MOST_GLYPHS:
        return scene
    angles = likely_angles(chains)
    readings = _read(chains, angles)
    seen = Counter(angle for angle, reading in zip(angles, readings, strict=True) if _confidence(reading) >= SURE)
    for angle in dict.fromkeys([0, 90, *(angle for angle, _ in seen.most_common(3))] if seen else []):
        doubtful = [i for i, reading in enumerate(readings) if angles[i] != angle and _confidence(reading) < SURE]
        for index, reading in zip(doubtful, _read([chains[i] for i in doubtful], [angle] * len(doubtful)), strict=True):
            if _merit(reading) > _merit(readings[index]) + CLEARLY_BETTER:
                readings[index] = reading
    if any(is_square(text.content) and text.confidence >= SURE for reading in readings for _, text in reading):
        _turn_squares(chains, angles, readings)
    replacements: dict[Element, Text | None] = {}
    for run, text in (entry for reading in readings for entry in reading if entry[1].confidence >= LEAST_CONFIDENCE):
        replacements.update((glyph.shape, None) for glyph in run.glyphs)
        replacements[run.glyphs[0].shape] = text
    elements = (replacements.get(element, element) for element in scene.elements)
    return Scene(scene.box, tuple(element for element in elements if element), scene.pixel)


def _turn_squares(chains: Sequence[list[Glyph]], angles: Sequence[int], readings: list[Reading]) -> None:
    """Chinese gives no sign of its angle, and at a wrong one falls apart into characters that still read well."""

    def letters(reading: Reading) -> float:
        return sum(len(text.content) * text.confidence**2 for _, text in reading) / max(len(reading), 1)

    def is_settled(index: int) -> bool:
        is_plain = not angles[index] or not any(is_square(text.content) for _, text in readings[index])
        return is_plain and _confidence(readings[index]) >= SURE

    unsettled = [index for index in range(len(chains)) if not is_settled(index)]
    for angle in (0, 45, 90, 30, 60, -45):
        for index, reading in zip(
            unsettled, _read([chains[i] for i in unsettled], [angle] * len(unsettled)), strict=True
        ):
            if letters(reading) > letters(readings[index]) + (CLEARLY_BETTER if angle else -CLEARLY_BETTER):
                readings[index] = reading
        unsettled = [i for i in unsettled if _merit(readings[i]) < SURE or readings[i][0][1].angle != angle]


def _confidence(reading: Reading) -> float:
    return min((text.confidence for _, text in reading), default=0.0)


def _merit(reading: Reading) -> float:
    """Text at the wrong angle falls apart into single letters, which OCR can be quite sure of."""
    return _confidence(reading) / max(len(reading), 1)


def _read(chains: Sequence[list[Glyph]], angles: Sequence[int]) -> list[Reading]:
    from chartloom.reading.ocr.recognizer import recognise
    from chartloom.scene.render import render

    runs = [cut_runs(chain, angle) for chain, angle in zip(chains, angles, strict=True)]
    parts = [part for chain in runs for run in chain for _, part in run.parts]
    drawings = [_unsigned(part).upright() for part in parts]
    crops = [render(drawing, CROP_PIXELS / drawing.box.height) for drawing in drawings]
    spelled = {
        part: _corrected(part, found.text, found.confidence)
        for part, found in zip(parts, recognise(crops), strict=True)
    }
    return [[(run, _text(run, spelled)) for run in chain] for chain in runs]


def _unsigned(run: Run) -> Run:
    """OCR often misses a leading minus, and the geometry does not."""
    return Run(run.characters[1:], run.angle) if len(run.characters) > 1 and run.characters[0].is_dash else run


def _corrected(run: Run, text: str, confidence: float) -> tuple[str, float]:
    body, letters = _unsigned(run), "".join(text.split())
    sign = "" if body is run else "−"
    if is_square(letters):  # the parts of one character stand side by side, so they cannot be counted
        return ("一" if sign and is_square(letters[0]) else sign) + text, confidence
    characters = body.characters
    stops = [_stop(character, body) for character in characters]
    if len(letters) != len(characters):
        letters = re.sub("[.,]", "", letters)
        if len(letters) != stops.count(""):
            return sign + text, confidence * (0.85 if len(characters) > 3 else 0.5)
        rest = iter(letters)
        letters = "".join(stop or next(rest) for stop in stops)
    if re.fullmatch(r"[\dOo.,%]+", letters) and all(map(_is_narrow, compress(characters, map(str.isalpha, letters)))):
        letters = re.sub("[Oo]", "0", letters)
    if letters == "0" and _is_narrow(characters[0]):  # a lone ring leaves OCR torn between 0 and O
        confidence = max(confidence, SURE)
    gaps = [(after.box.left - before.box.right) / body.height for before, after in pairwise(characters)]
    usual = min(median(gaps or [0]), 0.2)
    heard = set(accumulate(map(len, text.split())))  # the letters before which OCR found a space
    spelled = stops[0] or letters[0]
    for index, gap in enumerate(gaps, 1):
        narrow = sum(letter in "1.," for letter in letters[index - 1 : index + 1])  # these stand in a wide cell
        spaced = gap - usual > (SPACE / 2 if index in heard else SPACE) + 0.12 * narrow
        spelled += " " * spaced + (stops[index] or letters[index])
    return sign + spelled, confidence


def _is_narrow(character: Character) -> bool:
    return character.box.width < 0.76 * character.box.height


def _stop(character: Character, run: Run) -> str:
    """A full stop or a comma where the character is one, else nothing."""
    box = character.box
    if len(character.glyphs) > 1 or box.top < run.baseline - 0.3 * run.height or box.width > 0.35 * run.height:
        return ""
    return "," if box.bottom > run.baseline + 0.08 * run.height else "."


def _text(run: Run, spelled: dict[Run, tuple[str, float]]) -> Text:
    content, end = "", None
    for raised, part in run.parts:
        content += " " * (end is not None and part.characters[0].box.left - end > 0.45 * run.height)
        content += spelled[part][0].translate(SUPERSCRIPTS) if raised else spelled[part][0]
        end = part.characters[-1].box.right
    size = run.height / (SMALL_HEIGHT if re.fullmatch("[acegmnopqrsuvwxyz .,]+", content) else CAPITAL_HEIGHT)
    if is_square(content):
        size = max(character.box.height for character in run.characters) / SQUARE_HEIGHT
    box, color = Box.around(glyph.shape.box for glyph in run.glyphs), run.glyphs[0].shape.paint.color
    is_text = re.search(r"[\w%]", content)  # OCR has names for markers too: △, ■
    confidence = min(spelled[part][1] for _, part in run.parts) if is_text else 0.0
    return Text(content, box, size, color, float(run.angle), confidence)
