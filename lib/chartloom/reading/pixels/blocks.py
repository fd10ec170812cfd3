"""Rectangles in a mask, and their edges to a fraction of a pixel."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.quantiles import median_of
from chartloom.scene import Box, Color

_RAGGED = 0.12  # of a stepped outline that may stray from its steps


class Block(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


def as_blocks(mask: Image, em: float) -> list[Block] | None:
    """The rectangles that a region is made of: one, or several that stand side by side."""
    height, width = mask.shape
    if max(height, width) < 1.4 * em:  # small enough to be a marker, which must then be sharply square
        return [Block(0, 0, width, height)] if mask.mean() > 0.97 and min(height, width) >= 3 else None
    upright, sideways = _steps(mask, em), _steps(mask.T, em)
    if sideways and (not upright or _unevenness(sideways) + 0.08 < _unevenness(upright)):
        return [Block(block.top, block.left, block.bottom, block.right) for block in sideways]
    return upright


def _unevenness(blocks: list[Block]) -> float:
    """Bars that touch are equally thick, and mostly stand on one line."""
    widths = np.array([block.right - block.left for block in blocks])
    multiples = widths / np.quantile(widths, 0.3, method="lower")
    standing = max(np.unique(np.array(edges) // 2, return_counts=True)[1].max() for edges in zip(*blocks, strict=True))
    return float(
        np.abs(multiples - multiples.round().clip(1, 2)).clip(0, 1).mean()
        + 0.3 * (1 - standing / len(blocks))
        + 0.1 * (len(blocks) > 1)
    )


def _steps(mask: Image, em: float) -> list[Block] | None:
    """Runs of columns that start and end on the same rows."""
    height, width = mask.shape
    tops, bottoms = mask.argmax(axis=0), height - mask[::-1].argmax(axis=0)
    jumps = np.flatnonzero((np.abs(np.diff(tops)) > 1) | (np.abs(np.diff(bottoms)) > 1)) + 1
    blocks: list[Block] = []
    for left, right in zip([0, *jumps.tolist()], [*jumps.tolist(), width], strict=True):
        if right - left < 3:
            continue
        top, bottom = int(median_of(tops[left:right])), int(median_of(bottoms[left:right]))
        level = (np.abs(tops[left:right] - top) <= 1) & (np.abs(bottoms[left:right] - bottom) <= 1)
        if level.mean() < 0.75:
            continue
        last = blocks[-1] if blocks else None
        if last and abs(last.top - top) <= 1 and abs(last.bottom - bottom) <= 1:
            blocks[-1] = last._replace(right=right)  # a notch left by a label or an error bar
        else:
            blocks.append(Block(left, top, right, bottom))
    blocks = _without_notches(blocks, em)
    if not blocks or (len(blocks) > 1 and median_of([b.bottom - b.top for b in blocks]) < 0.7 * em):
        return None
    if (
        len(blocks) > 4
        and median_of([b.right - b.left for b in blocks]) <= 5
        and np.abs(np.diff([b.top for b in blocks], 2)).mean() < 2.5
    ):
        return None  # a smooth slope
    if len(blocks) == 1 and blocks[0].right - blocks[0].left > max(0.7 * width, width - 0.8 * em):
        blocks = [blocks[0]._replace(left=0, right=width)]
    inside = sum(int(mask[b.top : b.bottom, b.left : b.right].sum()) for b in blocks)
    area = sum((b.right - b.left) * (b.bottom - b.top) for b in blocks)
    if (
        max(height, width) < 4 * em
        and min(height, width) < 1.6 * em
        and len(blocks) > 1
        and min(inside / area, inside / mask.sum()) < 0.985
    ):
        return None  # round markers that overlap
    if (
        max(height, width) < 2.5 * em
        and min(height, width) > 5
        and not (mask[0, [0, -1]].any() or mask[-1, [0, -1]].any())
        and mask.mean() < 0.9
    ):
        return None
    covered = sum(b.right - b.left for b in blocks)
    return (
        blocks
        if inside >= (1 - _RAGGED) * mask.sum()
        and inside > 0.72 * area
        and width - covered <= min(1.5 * _RAGGED * width, 0.8 * em + 2 * len(blocks))
        else None
    )


def _without_notches(blocks: list[Block], em: float) -> list[Block]:
    """A short dent between two equal steps is where something was drawn over a bar."""
    index = 0
    while index + 2 < len(blocks):
        first, dent, last = blocks[index : index + 3]
        level = abs(first.top - last.top) <= 1 and abs(first.bottom - last.bottom) <= 1
        shallow = 0 <= dent.top - first.top <= 1.5 * em and 0 <= first.bottom - dent.bottom <= 1.5 * em
        widths = [block.right - block.left for block in (first, dent, last)]
        if level and shallow and abs(widths[1] - widths[0]) > 2 and len(blocks) <= 5:
            blocks[index : index + 3] = [first._replace(right=last.right)]
        else:
            index += 1
    return blocks


def exact_box(pixels: Image, block: Block, color: Color) -> Box:
    left, top, right, bottom = block
    rows, columns = pixels[top : bottom : 1 + (bottom - top) // 24], pixels[:, left : right : 1 + (right - left) // 24]
    return Box(
        left - _overhang(rows[:, max(left - 4, 0) : left][:, ::-1], color),
        top - _overhang(columns[max(top - 4, 0) : top][::-1].swapaxes(0, 1), color),
        right + _overhang(rows[:, right : right + 4], color),
        bottom + _overhang(columns[bottom : bottom + 4].swapaxes(0, 1), color),
    )


def _overhang(outside: Image, color: Color) -> float:
    """How far a fill goes on into the blended pixels beyond it, or to the middle of its outline."""
    if outside.shape[1] < 4:
        return 0.0
    steps = np.sort(outside, axis=0)[len(outside) // 2].astype(float)
    beyond = steps[3] if np.abs(steps[2] - steps[3]).max() < 40 else steps[2]
    towards = color - beyond
    span = float(towards @ towards)
    if span < 15**2:
        return 0.5 if np.abs(steps[0] - color).max() > 15 else 0.0  # a seam between two bars
    shares = (steps[:3] - beyond) @ towards / span
    foreign = np.abs(steps[:3] - beyond - shares.clip(0, 1)[:, None] * towards).max(axis=1) > 28
    if foreign[:2].any():
        return 0.5 * (1 + int(np.flatnonzero(foreign)[-1]))
    return float(np.minimum.accumulate(shares.clip(0, 1)).sum())
