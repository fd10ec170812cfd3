"""The characters of a PDF page, gathered into the pieces in which they were drawn."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import repeat
from math import hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartloom.documents.drawing.matrix import Matrix
from chartloom.documents.drawing.runs import OVERPRINT, RUN_GAP, SAME_BASELINE, WORD_GAP, Piece
from chartloom.documents.pdf import calls
from chartloom.documents.pdf.calls import Handle
from chartloom.documents.pdf.sheet import Sheet
from chartloom.scene import Box, Color

SPACES = [0x09, 0x0A, 0x0D, 0x20, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000]
# pdfium marks a hyphen at the end of a line with 2. Other control codes stand for glyphs that name no character.
READABLE = dict.fromkeys((*range(32), 65535), "�") | {0x02: "-", 0xFFFE: "-", 0xAD: "-", 0xF02D: "−"}
UNNOTICED_GAP = 0.3  # ems: a smaller gap where pdfium sees none comes from a lopsided letter, such as j
TYPICAL_INK_HEIGHT = 0.72  # ems: a digit or a capital


class TextObject(NamedTuple):
    matrix: Matrix  # from text space to the display
    clip: Box
    color: Color
    place: int


def read_pieces(sheet: Sheet, objects: dict[Handle, TextObject]) -> list[Piece]:
    """The characters of any text object that is not among `objects` are left out."""
    if not objects:
        return []
    text_page = sheet.page.get_textpage()
    try:
        return _pieces(calls.address(text_page.raw), text_page.count_chars(), sheet.to_display, objects)
    finally:
        text_page.close()


def _pieces(page: Handle, count: int, to_display: Matrix, objects: dict[Handle, TextObject]) -> list[Piece]:
    all_codes = np.fromiter(map(calls.char_code, repeat(page), range(count)), np.uint32, count)
    blank = np.isin(all_codes, SPACES)
    inked = np.flatnonzero(~blank)
    handles, shown = list(objects), list(objects.values())
    numbers = {handle: number for number, handle in enumerate(handles)}
    owners = map(calls.char_object, repeat(page), inked.tolist())
    sources = np.fromiter(map(numbers.get, owners, repeat(-1)), np.intp, len(inked))
    chars, sources = inked[sources >= 0], sources[sources >= 0]
    if not len(chars):
        return []

    # pdfium invents spaces of its own at gaps, which say nothing of what the author wrote.
    spaced = (chars > 0) & blank[chars - 1]
    spaced[spaced] = ~np.fromiter(map(calls.char_is_generated, repeat(page), (chars[spaced] - 1).tolist()), bool)

    turn, shift = np.reshape(to_display[:4], (2, 2)), to_display[4:]
    origins = _for_each(calls.char_origin, page, chars, 2) @ turn + shift
    corners = _for_each(calls.char_box, page, chars, 4).reshape(-1, 2, 2).transpose(0, 2, 1) @ turn + shift
    low, high = corners.min(axis=1), corners.max(axis=1)

    matrices = np.array([text.matrix for text in shown])
    stretch = np.maximum(np.hypot(matrices[:, 0], matrices[:, 1]), 1e-9)
    directions = (matrices[:, :2] / stretch[:, None]).round(4) + 0.0
    ems = np.abs(matrices[:, 0] * matrices[:, 3] - matrices[:, 1] * matrices[:, 2]) / stretch
    used, firsts = np.unique(sources, return_index=True)
    font_sizes = np.fromiter(map(calls.char_font_size, repeat(page), chars[firsts].tolist()), float)
    directions[used[font_sizes < 0]] *= -1
    ems[used] *= np.abs(font_sizes)
    _correct_sizes(ems, sources, (high - low).max(axis=1))

    along, size = directions[sources], ems[sources]
    starts = (origins * along).sum(axis=1)
    ends = ((low + high) * along).sum(axis=1) - starts  # the ink is about midway along a character's advance
    baselines = origins[:, 1] * along[:, 0] - origins[:, 0] * along[:, 1]
    gaps = np.where(starts[1:] == starts[:-1], 0, starts[1:] - ends[:-1]) / size[1:]  # a ligature shares one origin
    breaks = (sources[1:] != sources[:-1]) | (np.abs(np.diff(baselines)) > SAME_BASELINE * size[1:])
    word_gaps = np.where(blank[chars[1:] - 1], WORD_GAP, UNNOTICED_GAP) + _letter_spacing(gaps, sources)
    breaks |= (gaps < -OVERPRINT) | (gaps > np.where(spaced[1:], RUN_GAP, word_gaps))
    first = np.flatnonzero(np.concatenate([[True], breaks]))
    after = np.append(first[1:], len(chars))

    codes = all_codes[chars].tolist()
    letters = [" " + chr(code) if space else chr(code) for code, space in zip(codes, spaced.tolist(), strict=True)]
    boxes = np.hstack([np.minimum.reduceat(low, first), np.maximum.reduceat(high, first)]).tolist()
    columns = first, after, sources[first], size[first].round(3), starts[first], ends[after - 1], baselines[first]
    headings = [(x, y) for x, y in directions.tolist()]
    pieces = []
    for edges, begin, stop, source, em, start, end, baseline in zip(boxes, *(c.tolist() for c in columns), strict=True):
        text, box, content = shown[source], Box(*edges), "".join(letters[begin:stop])
        if text.clip.holds(*box.center):
            spaced_piece, content = content[0] == " ", _readable(content.lstrip(" "))
            heading = headings[source]
            pieces.append(
                Piece(content, box, em, text.color, heading, start, end, baseline, source, spaced_piece, text.place)
            )
    return pieces


def _readable(content: str) -> str:
    if content.isprintable():
        return content
    return content.translate(READABLE).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _for_each(function: Callable[..., int], page: Handle, chars: NDArray[np.intp], width: int) -> NDArray[np.float64]:
    """Calls a function that writes `width` doubles for each character."""
    rows = np.zeros((len(chars), width))
    start, step = rows.ctypes.data, rows.strides[0]
    slots = (range(start + 8 * column, start + rows.nbytes, step) for column in range(width))
    deque(map(function, repeat(page), chars.tolist(), *slots), maxlen=0)
    return rows


def _correct_sizes(ems: NDArray[np.float64], sources: NDArray[np.intp], extents: NDArray[np.float64]) -> None:
    """A Type 3 font may have any unit, so where the stated size cannot be right it is taken from the ink."""
    ink = np.zeros_like(ems)
    np.maximum.at(ink, sources, extents)
    wrong = (ink > 4 * ems) | ((ink < ems / 20) & (ink > 0))
    ems[wrong] = ink[wrong] / TYPICAL_INK_HEIGHT
    np.maximum(ems, 1e-3, out=ems)


def _letter_spacing(gaps: NDArray[np.float64], sources: NDArray[np.intp]) -> NDArray[np.float64]:
    """For each gap, the tightest one in its text object, if that is slight: the text is then letter-spaced."""
    tightest = np.full(sources.max() + 1, np.inf)
    within = sources[1:] == sources[:-1]
    np.minimum.at(tightest, sources[1:][within], gaps[within])
    return np.where(tightest < WORD_GAP, tightest.clip(0, None), 0)[sources[1:]]


def restore_minus_signs(pieces: list[Piece], shapes: dict[int, Box]) -> tuple[list[Piece], frozenset[int]]:
    """A font of 256 characters has no true minus, so writers stamp one as a form with a single bar in it.

    `shapes` are such forms by their place on the canvas. Returns the pieces with their signs, and the places used.
    """
    if not shapes:
        return pieces, frozenset()
    places, boxes = list(shapes), np.array(list(shapes.values()))
    centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    restored, used = [], set()
    for piece in pieces:
        # The stamp is painted next to its text, which keeps the search short.
        near = slice(*np.searchsorted(places, (piece.place - 8, piece.place + 8)))
        x, y = piece.direction
        for place, (cx, cy), extent in zip(places[near], centres[near].tolist(), sizes[near].tolist(), strict=True):
            length = hypot(*extent)
            middle, rise = cx * x + cy * y, (piece.baseline - (cy * x - cx * y)) / piece.size
            gap = (piece.start - middle - length / 2) / piece.size
            if place not in used and 0.3 < length / piece.size < 0.9 and 0.15 < rise < 0.45 and -0.05 < gap < 0.45:
                used.add(place)
                box, start = Box.around((piece.box, shapes[place])), middle - length / 2 - 0.1 * piece.size
                piece = replace(piece, content="−" + piece.content, box=box, start=start)
        restored.append(piece)
    return restored, frozenset(used)
