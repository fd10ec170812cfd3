"""Sorts the patches of one colour into backdrops, rectangles and other fills."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import cv2
import numpy as np

from chartloom.reading.looks import is_grey
from chartloom.reading.ocr.detector import Image
from chartloom.reading.patches import patches_in
from chartloom.reading.pixels.blocks import Block, as_blocks
from chartloom.scene import Color

Window = tuple[slice, slice]

_BLOB = 0.75  # text heights of inscribed radius, from which any shape is a fill rather than a stroke or marker
_SLIVER = 2.5  # pixels of inscribed radius
_BACKDROP_TINT = 70  # levels from the paper, on average
_SHOWING = 18  # levels from the paper of a grid line that shows through a fill


class Region(NamedTuple):
    kind: Literal["backdrop", "blocks", "blob", "sliver"]
    window: Window
    mask: Image
    blocks: Sequence[Block] = ()


def square(size: int) -> Image:
    return np.ones((size, size), np.uint8)


def _closed(mask: Image, gap: int) -> Image:
    padded = cv2.copyMakeBorder(mask, gap, gap, gap, gap, cv2.BORDER_CONSTANT, value=0)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(gap))[gap:-gap, gap:-gap]


def _components(mask: Image, least: int) -> Iterator[tuple[Window, Image]]:
    labels, stats = patches_in(mask, connectivity=4)
    for i in (np.flatnonzero(stats[:, 4] >= least) + 1).tolist():
        left, top, width, height, _ = stats[i - 1].tolist()
        window = slice(top, top + height), slice(left, left + width)
        yield window, labels[window] == i


def _shifted(inner: Window, outer: Window) -> Window:
    rows, columns = (slice(a.start + b.start, a.stop + b.start) for a, b in zip(inner, outer, strict=True))
    return rows, columns


def find_regions(pixels: Image, own: Image, color: Color, paper: Color, em: float) -> Iterator[Region]:
    left, top, width, height = cv2.boundingRect(own.view(np.uint8))
    frame = slice(max(top - 2, 0), top + height + 2), slice(max(left - 2, 0), left + width + 2)
    core = cv2.morphologyEx(own[frame].astype(np.uint8), cv2.MORPH_OPEN, square(3))
    gap = 2 * max(round(0.2 * em), 2) + 1
    if abs(sum(color) - sum(paper)) <= 3 * _BACKDROP_TINT and min(width, height) > 6 * em:
        for bridged in (gap + 4, 5):  # the wider gap can reach a legend's box of the same colour
            for inner, whole in _components(_closed(core, bridged), round(36 * em**2)):
                if _is_backdrop(whole, core[inner], em):
                    yield Region("backdrop", _shifted(inner, frame), whole & (core[inner] > 0))
                    core[inner][whole] = 0
    for inner, whole in _components(_closed(core, gap), 12):
        window = _shifted(inner, frame)
        # Lines drawn over a fill are bridged, but paper that shows between two bars is not.
        bare = _between(pixels[window], color, paper) & (core[inner] == 0)
        pieces = [(_shifted(part, window), mask) for part, mask in _components((whole & ~bare).view(np.uint8), 9)]
        blocks = [as_blocks(mask, em) for _, mask in pieces]
        if None in blocks and len(pieces) > 2 and min(whole.shape) > em and (joined := as_blocks(whole, em)):
            yield Region("blocks", window, whole, joined)  # hatched with paper
        elif (
            None in blocks
            and len(pieces) > 1
            and _depth(whole) > _BLOB * em
            and _only_hairlines(pixels[window][whole & bare], paper)
        ):
            yield Region("blob", window, whole)
        else:
            for (place, mask), found in zip(pieces, blocks, strict=True):
                if (
                    found
                    and is_grey(color)
                    and min(mask.shape) <= 4
                    and max(mask.shape) > 3 * min(mask.shape)
                    and not _stands_alone(own, place)
                ):
                    continue  # a piece of a thick grid line
                if found and not _is_stretch_of_line(found, mask, own, place, em):
                    yield Region("blocks", place, mask, found)
                elif (
                    not found
                    and (depth := _depth(mask)) > _SLIVER
                    and (depth > _BLOB * em or max(mask.shape) > 2.5 * em)
                ):
                    yield Region("blob" if depth > _BLOB * em else "sliver", place, mask)


def _is_stretch_of_line(blocks: Sequence[Block], mask: Image, own: Image, place: Window, em: float) -> bool:
    """Whether a thin block is only a level part of a thick line."""
    thickness = max(block.bottom - block.top for block in blocks)
    if thickness > max(4, 0.4 * em) or mask.shape[1] < thickness:
        return False
    return len(mask) > thickness + 2 or not _stands_alone(own, place)


def _stands_alone(own: Image, place: Window) -> bool:
    rows, columns = (slice(max(side.start - 3, 0), side.stop + 3) for side in place)
    return bool(own[rows, columns].sum() <= own[place].sum() + 3)


def _only_hairlines(gaps: Image, paper: Color) -> bool:
    """Whether what parts a region is grid lines showing through it, rather than paper."""
    return bool((np.abs(gaps.astype(int) - paper).max(axis=1) > _SHOWING).mean() > 0.7)


def _depth(mask: Image) -> float:
    return float(cv2.distanceTransform(np.pad(mask.view(np.uint8), 1), cv2.DIST_L2, 3).max())


def _between(pixels: Image, color: Color, paper: Color) -> Image:
    """Where a pixel is `color` thinned with paper."""
    low, high = np.minimum(color, paper) - 10, np.maximum(color, paper) + 10
    return np.asarray(cv2.inRange(pixels, low.clip(0, 255), high.clip(0, 255)) > 0)


def _is_backdrop(whole: Image, core: Image, em: float) -> bool:
    """A large rectangle with other things drawn on it. One with nothing on it is a pale bar."""
    if min(whole.shape) < 6 * em or core.mean() > 0.993:
        return False
    sides = [whole[2].mean(), whole[:, 2].mean(), whole[:, -3].mean(), whole[-3].mean()]
    rim = np.concatenate([core[2], core[:, 2], core[:, -3], core[-3]])
    patterned = core.mean() < 0.9 and whole.mean() > 0.99 and np.abs(np.diff(rim.astype(int))).sum() > len(rim) / em
    return bool(sides[0] > 0.4 and sorted(sides)[-2] > 0.85 and sorted(sides)[-3] > 0.6 and not patterned)
