"""Lays out a `text` element and its spans."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import hypot

from chartloom.documents.drawing.matrix import Matrix, map_box
from chartloom.documents.drawing.runs import Piece, join_runs
from chartloom.documents.svg import metrics
from chartloom.documents.svg.styles import Cascade, Style
from chartloom.documents.svg.tree import Node, tag_of
from chartloom.documents.svg.values import length, lengths
from chartloom.scene import Box, Color, Text

# How far below the stated y the alphabetic baseline lies, in ems.
BASELINES = {"middle": 0.26, "central": 0.35, "mathematical": 0.36, "hanging": 0.72, "ideographic": -0.21}
BASELINES |= {"text-before-edge": 0.9, "text-top": 0.9, "text-after-edge": -0.21, "text-bottom": -0.21}
SHIFTS = {"super": "0.4em", "sub": "-0.2em"}
ANCHORS = {"middle": 0.5, "end": 1.0}
METRIC_ERROR = 0.35  # ems by which a placed letter may miss the end of the last, since the real font is unknown


@dataclass(slots=True)
class _Letter:
    text: str
    style: Style
    drop: float
    advance: float
    indentation: bool  # a space that only lays out the XML
    x: float | None = None
    y: float | None = None
    dx: float | None = None
    dy: float | None = None
    left: float = 0.0
    baseline: float = 0.0


def lay_out(
    node: Node, style: Style, cascade: Cascade, matrix: Matrix, viewport: Box, ink: Callable[[Style], Color | None]
) -> list[Text]:
    """`ink` gives the colour in which a style paints, or None where it paints nothing."""
    letters: list[_Letter] = []
    em = float(style["font-size"])
    _gather(node, style, cascade, viewport, 0.0, letters)
    while letters and letters[-1].text == " ":
        letters.pop()
    letters = [one for one, after in pairwise(letters) if not one.indentation or after.x is None] + letters[-1:]
    _position(letters)
    if all(letter.x is not None and abs(letter.baseline - letters[0].baseline) < em / 2 for letter in letters):
        letters.sort(key=lambda letter: letter.left)  # a formula may be written font by font
    pieces: list[Piece] = []
    spaced = False
    for span in _spans(letters):
        content = "".join(letter.text for letter in span).replace("\u200b", "").replace("\xa0", " ")
        inked = [letter for letter in span if letter.text not in " \xa0\u200b"]
        if inked and (color := ink(span[0].style)):
            piece = _piece(inked, " ".join(content.split()), color, matrix, spaced or content[0] == " ")
            if pieces and not piece.spaced and 0 < piece.start - pieces[-1].end < METRIC_ERROR * piece.size:
                pieces[-1].end = piece.start
            pieces.append(piece)
        spaced = content.endswith(" ") if content else spaced
    # A halo is the same text painted first in another colour.
    return list({(text.content, *map(round, text.box)): text for _, text in join_runs(pieces)}.values())


def _gather(node: Node, style: Style, cascade: Cascade, viewport: Box, rise: float, letters: list[_Letter]) -> None:
    em, first = float(style["font-size"]), len(letters)
    shift = style.get("baseline-shift", "")
    rise += length(SHIFTS.get(shift, shift), em, em)
    drop = BASELINES.get(style.get("alignment-baseline", ""), BASELINES.get(style.get("dominant-baseline", ""), 0)) * em
    family, weight = style.get("font-family", ""), style.get("font-weight", "")
    spacing = length(style.get("letter-spacing"), em)

    def add(content: str | None) -> None:
        for text in content or "":
            indentation = text in "\t\r\n"
            if indentation or text == " ":
                text = " "
                if not letters or letters[-1].text == " ":
                    continue
            letters.append(
                _Letter(text, style, drop - rise, metrics.advance(text, family, weight) * em + spacing, indentation)
            )

    add(node.text)
    for child in node:
        if tag_of(child) in ("tspan", "a", "textPath"):
            inner = cascade.style(child, style)
            if inner.get("display") != "none":
                _gather(child, inner, cascade, viewport, rise, letters)
        add(child.tail)
    own = letters[first:]
    for name, whole in (("x", viewport.width), ("y", viewport.height), ("dx", viewport.width), ("dy", viewport.height)):
        for letter, value in zip(own, lengths(node.get(name), em, whole), strict=False):
            if getattr(letter, name) is None:
                setattr(letter, name, value)
    if (wanted := length(node.get("textLength"), em)) > 0 and (natural := sum(letter.advance for letter in own)):
        for letter in own:
            letter.advance *= wanted / natural


def _position(letters: list[_Letter]) -> None:
    """Each absolute position starts a chunk, which is anchored as a whole."""
    x = y = 0.0
    chunks: list[list[_Letter]] = []
    for letter in letters:
        if not chunks or letter.x is not None or letter.y is not None:
            chunks.append([])
        chunks[-1].append(letter)
        x = (x if letter.x is None else letter.x) + (letter.dx or 0)
        y = (y if letter.y is None else letter.y) + (letter.dy or 0)
        letter.left, letter.baseline = x, y + letter.drop
        x += letter.advance
    for chunk in chunks:
        width = chunk[-1].left + chunk[-1].advance - chunk[0].left
        shift = width * ANCHORS.get(chunk[0].style.get("text-anchor", ""), 0)
        for letter in chunk:
            letter.left -= shift


def _spans(letters: list[_Letter]) -> list[list[_Letter]]:
    spans: list[list[_Letter]] = []
    for _, styled in groupby(letters, lambda letter: id(letter.style)):
        for index, letter in enumerate(styled):
            if not index or letter.x is not None or letter.y is not None or letter.dx or letter.dy:
                spans.append([])
            spans[-1].append(letter)
    return spans


def _piece(letters: list[_Letter], content: str, color: Color, matrix: Matrix, spaced: bool) -> Piece:
    em, y = float(letters[0].style["font-size"]), letters[0].baseline
    left, right = letters[0].left, letters[-1].left + letters[-1].advance
    above, below = metrics.ink_height(content)
    bearing = metrics.SIDE_BEARING * em
    box = map_box(Box(left + bearing, y - above * em, right - bearing, y + below * em), matrix)
    a, b, c, d, e, f = matrix
    stretch = hypot(a, b)
    ux, uy = a / stretch, b / stretch
    page_x, page_y = a * left + c * y + e, b * left + d * y + f
    start = page_x * ux + page_y * uy
    size = max(round(em * abs(a * d - b * c) / stretch, 3), 1e-3)
    end, baseline = start + (right - left) * stretch, page_y * ux - page_x * uy
    return Piece(content, box, size, color, (ux, uy), start, end, baseline, source=0, spaced=spaced)
