"""The detector sometimes stops short of a word's end, or breaks it in two. The ink shows where it really goes."""

from __future__ import annotations

from chartloom.reading.grouping import BoxIndex, linked
from chartloom.reading.ocr.detector import Image, Region
from chartloom.scene import Box

_LETTER_GAP = 0.24  # of a region's height, which takes in its margins
_MOST_ADDED = 4  # glyphs at each end


def whole_words(regions: list[Region], blobs: Image) -> list[Region]:
    glyphs = [Box(left, top, left + width, top + height) for left, top, width, height, _ in blobs.tolist()]
    index = BoxIndex(glyphs)
    level = [region for region in regions if region.angle == 0]
    boxes, owned = [], []
    for region in level:
        box = Box.at(region.x, region.y).grown(region.length / 2, region.height / 2)
        row = box.grown(2.5 * region.height, 0)
        near = [i for i in index.meeting(row) if row.contains(glyphs[i])]
        own = {i for i in near if box.grown(-0.1 * region.height).holds(*glyphs[i].center)}
        for _ in range(_MOST_ADDED if own else 0):
            ink = Box.around(glyphs[i] for i in own)
            gap = min(_LETTER_GAP * region.height, 0.42 * ink.height)
            own |= {i for i in near if glyphs[i].overlap(ink, 0) >= -gap and _sits_on_line(glyphs[i], ink)}
        boxes.append(Box.around([box, *(glyphs[i].grown(0.25 * region.height, 0) for i in own)]))
        owned.append(own)
    others = BoxIndex(boxes)
    pairs = [
        (i, j)
        for i, box in enumerate(boxes)
        for j in others.meeting(box)
        if j > i and owned[i] & owned[j] and box.overlap(boxes[j], 1) > 0.75 * max(box.height, boxes[j].height)
    ]
    whole = [Box.around(group) for group in linked(boxes, pairs)]
    return [region for region in regions if region.angle] + [
        Region(*box.center, box.width, box.height, 0.0) for box in whole
    ]


def _sits_on_line(glyph: Box, ink: Box) -> bool:
    return (
        glyph.top >= ink.top - 0.35 * ink.height
        and abs(glyph.bottom - ink.bottom) <= 0.3 * ink.height
        and glyph.width < 1.6 * ink.height
    )
