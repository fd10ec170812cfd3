"""Bars that only their outlines show: white ones, and those filled with a black-and-white pattern."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from chartloom.reading.channels import levels_from
from chartloom.reading.ocr.detector import Image
from chartloom.reading.patches import patches_in
from chartloom.reading.pixels.fills import Fills, is_patterned
from chartloom.scene import Box, Paint, Rect
from chartloom.scene.texture import ground_of, texture_of

_DARK = 70  # levels darker than the ground on both sides
_NARROWEST = 0.45  # text heights
_HATCH_PITCH = 1.1  # text heights between the lines of a pattern, at most
_MOST_CELLS = 5000

Cell = tuple[int, int, int, int]  # left, top, width and height


def find_outlined(pixels: Image, fills: Fills, texts: Sequence[Box], em: float) -> list[Rect]:
    """Also marks what it finds as solid and patterned in `fills`."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    dark = (
        (grey < min(sum(fills.paper) / 3 - _DARK, 150)) & (cv2.erode(fills.solid, np.ones((3, 3), np.uint8)) == 0)
    ).view(np.uint8)
    shortest = max(round(0.55 * em), 5) | 1
    level, upright = (
        cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, shortest), (shortest, 1))
    )
    rects = []
    for x, y, w, h in _with_stripes_joined(_cells_between(cv2.max(level, upright)), grey.shape, em):
        place = slice(y, y + h), slice(x, x + w)
        box = Box(x, y, x + w, y + h).grown(0.6)
        if min(w, h) < _NARROWEST * em or fills.solid[place].mean() > 0.5:
            continue
        if sum(box.holds(*text.center) for text in texts) > 1 or not _has_own_side(level, upright, x, y, w, h):
            continue
        inside = pixels[y + 1 : y + h - 1, x + 1 : x + w - 1]
        ground = ground_of(inside)
        bare = levels_from(inside, ground) < 40
        patterned, blank = is_patterned(bare, em), bare.mean() > 0.95
        is_key = max(w, h) > 1.5 * min(w, h) and h < 1.3 * em and w < 3 * em
        if patterned or is_key or (blank and max(w, h) > 1.2 * em):
            texture = texture_of(inside) if patterned or not blank else ()
            rects.append(Rect(box, Paint(fill=ground, stroke=(0, 0, 0), width=1, texture=texture)))
            fills.solid[place], fills.patterned[place] = 1, not blank
    return rects


def _cells_between(lines: Image) -> list[Cell]:
    stats = patches_in(1 - lines, connectivity=4)[1]
    left, top, width, height, area = stats.T
    is_oblong = (area > 0.8 * width * height) & (np.minimum(width, height) >= 2) & (area < 0.2 * lines.size)
    is_closed = (left > 0) & (top > 0) & (left + width < lines.shape[1]) & (top + height < lines.shape[0])
    return [(x, y, w, h) for x, y, w, h, _ in stats[is_oblong & is_closed][:_MOST_CELLS].tolist()]


def _with_stripes_joined(cells: list[Cell], shape: tuple[int, ...], em: float) -> list[Cell]:
    pitch, stripes = _HATCH_PITCH * em, np.zeros(shape, np.uint8)
    for x, y, w, h in cells:
        if min(w, h) <= pitch / 2 or (h <= pitch and w > 2.5 * h):
            stripes[y : y + h, x : x + w] = 1
    stacks = patches_in(cv2.morphologyEx(stripes, cv2.MORPH_CLOSE, np.ones((5, 1), np.uint8)))[1]
    striped = [
        (x, y, w, h)
        for x, y, w, h, area in stacks.tolist()
        if area > 0.9 * w * h and h > 2 * pitch and np.count_nonzero(np.diff(stripes[y : y + h, x + w // 2])) > h / em
    ]
    return striped + [c for c in cells if not any(x <= c[0] < x + w and y <= c[1] < y + h for x, y, w, h in striped)]


def _has_own_side(level: Image, upright: Image, x: int, y: int, w: int, h: int) -> bool:
    """A bar's end stops at both its corners, whereas the sides of a cell in a grid run on."""

    def runs_on(lines: Image, across: int, start: int, stop: int) -> bool:
        band = lines[max(across - 2, 0) : across + 3]
        return bool(
            band[:, max(start - 7, 0) : max(start - 4, 0)].all(axis=1).any()
            or band[:, stop + 4 : stop + 7].all(axis=1).any()
        )

    sides = [
        (level, y - 1, x, x + w),
        (level, y + h, x, x + w),
        (upright.T, x - 1, y, y + h),
        (upright.T, x + w, y, y + h),
    ]
    return not all(runs_on(*side) for side in sides)
