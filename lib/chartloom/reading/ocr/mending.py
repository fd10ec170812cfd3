"""The detector sometimes stops short of a word's end, or breaks it in two. The ink shows where it really goes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from chartloom.reading.grouping import BoxIndex, linked
from chartloom.reading.ocr.detector import Image, Region
from chartloom.scene import Box

_LETTER_GAP = 0.24  # of a region's height, which takes in its margins
_NARROW_SPACE, _SPACE = 0.5, 0.7  # of the height of a word's ink
_MOST_ADDED = 4  # glyphs at each end


def whole_words(regions: list[Region], blobs: Image) -> list[Region]:
    glyphs = [Box(left, top, left + width, top + height) for left, top, width, height, _ in blobs.tolist()]
    index = BoxIndex(glyphs)
    level = [region for region in regions if region.angle == 0]
    boxes, owned, inks = list[Box](), [], {}
    for region in level:
        box = Box.at(region.x, region.y).grown(region.length / 2, region.height / 2)
        row = box.grown(2.5 * region.height, 0)
        near = [i for i in index.meeting(row) if row.contains(glyphs[i])]
        own = {i for i in near if box.grown(-0.1 * region.height).holds(*glyphs[i].center)}
        for _ in range(_MOST_ADDED if own else 0):
            ink = Box.around(glyphs[i] for i in own)
            gap = min(_LETTER_GAP * region.height, 0.42 * ink.height)
            own |= {i for i in near if glyphs[i].overlap(ink, 0) >= -gap and _sits_on_line(glyphs[i], ink)}
        if own:
            letters = [glyphs[i] for i in own]
            tallest = max(glyph.height for glyph in letters)
            ink = inks[len(boxes)] = Box.around(
                glyph for glyph in letters if glyph.height > min(0.3 * tallest, glyph.width)
            )
            own |= {i for i in near if _is_sign(glyphs[i], ink)}
        boxes.append(Box.around([box, *(glyphs[i].grown(0.25 * region.height, 0) for i in own)]))
        owned.append(own)
    others = BoxIndex(boxes)
    pairs = [
        (i, j)
        for i, box in enumerate(boxes)
        for j in others.meeting(box)
        if j > i and owned[i] & owned[j] and box.overlap(boxes[j], 1) > 0.75 * max(box.height, boxes[j].height)
    ]
    pairs += [*_dashed(inks, glyphs, index), *_spaced(inks, glyphs, index)]
    whole = [Box.around(group) for group in linked(boxes, pairs)]
    return [region for region in regions if region.angle] + [
        Region(*box.center, box.width, box.height, 0.0) for box in whole
    ]


def typed_space(glyphs: Sequence[Box]) -> float:
    """The widest gap that one space leaves in a typewriter face, or 0 in any other. `glyphs` are from left to right."""
    steps = [b.mid(0) - a.mid(0) for a, b in pairwise(glyphs)]
    pitch = median(steps) if len(steps) >= 6 else 0.0
    even = sum(min(abs(step - pitch), abs(step - 2 * pitch)) < 0.13 * pitch for step in steps)
    return 1.6 * pitch if even > 0.8 * len(steps) else 0.0


def _spaced(inks: dict[int, Box], glyphs: list[Box], index: BoxIndex) -> Iterator[tuple[int, int]]:
    """The pairs of words on one line with no more than a space between them."""
    numbers, others = list(inks), BoxIndex(list(inks.values()))
    for first, ink in inks.items():
        for second in (numbers[i] for i in others.meeting(ink.spanning(0, ink.right, ink.right + 1.6 * ink.height))):
            other = inks[second]
            gap, heights = other.left - ink.right, sorted((ink.height, other.height))
            if gap <= _NARROW_SPACE * ink.height:
                if ink.overlap(other, 1) > 0.8 * heights[1]:
                    yield first, second
            elif ink.overlap(other, 1) > max(0.7 * heights[0], 0.5 * heights[1]):
                line = Box.around([ink, other])
                own = sorted(glyphs[i] for i in index.meeting(line) if line.contains(glyphs[i]))
                tall = [glyph for glyph in own if glyph.height > 0.3 * line.height]
                is_figures = min((glyph.height for glyph in tall), default=0) > 0.85 * line.height  # always evenly set
                if not is_figures and gap < typed_space(tall):
                    yield first, second


def _dashed(inks: dict[int, Box], glyphs: list[Box], index: BoxIndex) -> list[tuple[int, int]]:
    """The pairs of words with only a dash between them, as in `25–34`. `inks` are the boxes of their letters."""
    numbers, others = list(inks), BoxIndex(list(inks.values()))
    pairs = []
    for first, ink in inks.items():
        for dash in (glyphs[i] for i in index.meeting(ink.spanning(0, ink.right, ink.right + _SPACE * ink.height))):
            if is_dash(dash, ink) and dash.left >= ink.right - 1:
                # A minus stands closer to the next word than to this one.
                reach = max(dash.left - ink.right, 0) + 0.2 * ink.height + 1
                after = (numbers[i] for i in others.meeting(dash.spanning(0, dash.right, dash.right + reach)))
                least = dash.left - ink.right - 0.2 * ink.height - 1
                pairs += [(first, i) for i in after if inks[i].left - dash.right >= least and is_dash(dash, inks[i])]
    return pairs


def is_dash(glyph: Box, ink: Box) -> bool:
    is_flat = glyph.height < 0.35 * ink.height and 1.5 * glyph.height < glyph.width < 1.3 * ink.height
    return is_flat and abs(glyph.mid(1) - ink.mid(1)) < 0.25 * ink.height


def _is_sign(glyph: Box, ink: Box) -> bool:
    """A minus stands closer to its number than a tick mark does."""
    return is_dash(glyph, ink) and -1 <= ink.left - glyph.right < 0.3 * ink.height


def _sits_on_line(glyph: Box, ink: Box) -> bool:
    return (
        glyph.top >= ink.top - 0.35 * ink.height
        and abs(glyph.bottom - ink.bottom) <= 0.3 * ink.height
        and glyph.width < 1.6 * ink.height
    )
