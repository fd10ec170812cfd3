"""Filled regions: bars, backgrounds, areas and slices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.blocks import Block, as_blocks, exact_box
from chartloom.scene import Box, Color, Paint, Polygon, Rect, Shape
from chartloom.scene.texture import texture_of

_MOST_COLORS = 48
_TINT = 9  # levels from the paper within which a colour is only shading
_BLOB = 0.75  # text heights of inscribed radius, from which any shape is a fill rather than a stroke or marker
_PALE = 185


@dataclass
class Fills:
    shapes: list[Shape]
    paper: Color
    ground: Image  # the picture as it would be without strokes and markers
    solid: Image  # where marks, rather than paper or a backdrop, fill it
    patterned: Image  # where ink belongs to a fill's hatching


def square(size: int) -> Image:
    return np.ones((size, size), np.uint8)


def largest_channel(pixels: Image) -> Image:
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def find_fills(pixels: Image, em: float, noise: float) -> Fills:
    palette, labels = _posterise(pixels, noise)
    paper = palette[0]
    ground = np.zeros(labels.shape, np.uint8)  # indexes into the palette, from 1; 0 where unknown
    ground[cv2.morphologyEx((labels == 0).astype(np.uint8), cv2.MORPH_OPEN, square(3)) > 0] = 1
    solid, patterned = np.zeros(labels.shape, np.uint8), np.zeros(labels.shape, np.uint8)
    shapes: list[Shape] = []
    backdrops: list[Shape] = []
    for index, color in enumerate(palette[1:], 1):
        for window, mask, blocks, broken in _regions(pixels, labels == index, color, paper, em):
            left, top = window[1].start, window[0].start
            if (blocks is None or mask.size > 0.2 * labels.size) and _is_backdrop(mask, color, paper, em):
                backdrops.append(Rect(Box(left, top, window[1].stop, window[0].stop), Paint(fill=color)))
                own = cv2.morphologyEx((labels[window] == index).astype(np.uint8), cv2.MORPH_OPEN, square(3)) > 0
                ground[window][own & mask] = index + 1
                continue
            if blocks is None:
                shapes.append(_polygon(mask, left, top, color))
                ground[window][mask], solid[window][mask] = index + 1, 1
            for block in blocks or ():
                place = slice(top + block.top, top + block.bottom), slice(left + block.left, left + block.right)
                own = labels[place] == index
                texture = texture_of(pixels[place]) if min(own.shape) > 0.5 * em and _is_patterned(own, em) else ()
                box = exact_box(pixels, Block(place[1].start, place[0].start, place[1].stop, place[0].stop), color)
                fill = _mean(pixels[place][own]) if own.any() else color
                shapes.append(Rect(box, Paint(fill=fill, texture=texture)))
                inside = mask[block.top : block.bottom, block.left : block.right]
                ground[place][inside] = index + 1
                solid[place][inside] = 1
                patterned[place] = bool(texture)
    _, nearest = cv2.distanceTransformWithLabels((ground == 0).astype(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL)
    known = np.concatenate([[1], ground[ground > 0]])
    colors = np.array([paper, *palette], np.uint8)
    return Fills(backdrops + shapes, paper, colors[known[nearest.clip(0, len(known) - 1)]], solid, patterned)


def _is_patterned(own: Image, em: float) -> bool:
    """Hatching is spread all over a fill, unlike the error bars and lines that cross it."""
    cells = cv2.resize((~own).astype(np.float32), [max(round(size / em / 1.5), 1) for size in own.shape[::-1]], interpolation=cv2.INTER_AREA)
    return bool(cells.mean() > 0.05 and (cells > 0.25 * cells.mean()).mean() > 0.85)


def _mean(samples: Image) -> Color:
    red, green, blue = (int(channel) for channel in np.median(samples[:: 1 + len(samples) // 400], axis=0))
    return red, green, blue


def _posterise(pixels: Image, noise: float) -> tuple[list[Color], Image]:
    """The colours of flat patches, the paper first, and each pixel's index among them or 255."""
    spread = largest_channel(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, square(2)))
    flat = cv2.erode((spread <= 5 + 2 * noise).astype(np.uint8), square(2)) > 0
    coarse = pixels >> 2
    keys = coarse[..., 0].astype(np.int32) << 12 | coarse[..., 1].astype(np.int32) << 6 | coarse[..., 2]
    present = np.flatnonzero(np.bincount(keys.ravel(), minlength=1 << 18))
    counts = np.bincount(keys[flat], minlength=1 << 18)[present]
    colors = np.column_stack([present >> 12, present >> 6 & 63, present & 63]) * 4 + 2
    radius = _TINT + 2.5 * noise
    peaks: list[int] = []
    remaining = counts.copy()
    while len(peaks) < _MOST_COLORS and (not peaks or remaining.max() > 0):
        peak = int(remaining.argmax())
        near = np.abs(colors - colors[peak]).max(axis=1) <= radius
        if not peaks or remaining[near].sum() >= 5 + 10 * noise:
            peaks.append(peak)
        elif remaining[peak] < 2:
            break
        remaining[near] = 0
    rim = np.concatenate([side[::3] for side in (pixels[2], pixels[-3], pixels[:, 2], pixels[:, -3])]).astype(int)
    on_rim = [float((np.abs(rim - colors[peak]).max(axis=1) <= radius).mean()) for peak in peaks]
    if max(on_rim) > 0.5:  # the paper is what surrounds the chart, even where bars cover more
        peaks.insert(0, peaks.pop(int(np.argmax(on_rim))))
    away = np.abs(colors[:, None].astype(np.int16) - colors[peaks].astype(np.int16)[None]).max(axis=2)
    table = np.full(1 << 18, 255, np.uint8)
    nearest = away.argmin(axis=1)
    table[present] = np.where(away.min(axis=1) <= np.where(nearest == 0, radius, 1.5 * radius), nearest, 255)
    return [_mean(colors[peak][None]) for peak in peaks], table[keys]


def _components(mask: Image, least: int) -> Iterator[tuple[tuple[slice, slice], Image]]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for i in (np.flatnonzero(stats[1:, 4] >= least) + 1).tolist():
        left, top, width, height, _ = stats[i].tolist()
        window = slice(top, top + height), slice(left, left + width)
        yield window, labels[window] == i


def _shifted(inner: tuple[slice, slice], outer: tuple[slice, slice]) -> tuple[slice, slice]:
    rows, columns = (slice(a.start + b.start, a.stop + b.start) for a, b in zip(inner, outer, strict=True))
    return rows, columns


def _regions(pixels: Image, own: Image, color: Color, paper: Color, em: float) -> Iterator[tuple[tuple[slice, slice], Image, list[Block] | None, bool]]:
    """The solid regions of one colour: each one's place, its mask, and its rectangles if it is made of them."""
    left, top, width, height = cv2.boundingRect(own.view(np.uint8))
    gap = 2 * max(round(0.2 * em), 2) + 1
    frame = slice(max(top - gap, 0), top + height + gap), slice(max(left - gap, 0), left + width + gap)
    core = cv2.morphologyEx(own[frame].astype(np.uint8), cv2.MORPH_OPEN, square(3))
    closed = cv2.morphologyEx(core, cv2.MORPH_CLOSE, square(gap), borderType=cv2.BORDER_CONSTANT, borderValue=0) | core
    for inner, whole in _components(closed, 12):
        window = _shifted(inner, frame)
        # Lines drawn over a fill are bridged, but paper that shows between two bars is not.
        bare = _between(pixels[window], color, paper) & (core[inner] == 0)
        pieces = [(_shifted(part, window), mask) for part, mask in _components((whole & ~bare).view(np.uint8), 9)]
        blocks = [as_blocks(mask, em) for _, mask in pieces]
        if None in blocks and len(pieces) > 2 and min(whole.shape) > em and (joined := as_blocks(whole, em)):
            yield window, whole, joined, True
        elif len(pieces) > 3 and _is_backdrop(whole, color, paper, em) and as_blocks(whole, em) is None:
            yield window, whole, None, True
        else:
            rejoin = None in blocks and len(pieces) > 1 and _depth(whole) > _BLOB * em and _only_hairlines(whole, bare, pixels[window], paper)
            for (place, mask), found in [((window, whole), None)] if rejoin else zip(pieces, blocks, strict=True):
                thin = found and max(block.bottom - block.top for block in found) <= max(4, 0.4 * em)
                if thin and found and (len(mask) > found[0].bottom - found[0].top + 2 or _runs_on(own, place)):
                    continue
                if found or _depth(mask) > _BLOB * em:
                    yield place, mask, found or None, False


def _runs_on(own: Image, place: tuple[slice, slice]) -> bool:
    """Whether a thin block is just a level stretch of a thick line."""
    rows, columns = (slice(max(side.start - 3, 0), side.stop + 3) for side in place)
    return bool(own[rows, columns].sum() > own[place].sum() + 3 and place[1].stop - place[1].start > place[0].stop - place[0].start)


def _only_hairlines(whole: Image, bare: Image, pixels: Image, paper: Color) -> bool:
    """Whether what parts a region is grid lines showing through it, rather than paper."""
    return bool((np.abs(pixels[whole & bare].astype(int) - paper).max(axis=1) > 2 * _TINT).mean() > 0.7)


def _depth(mask: Image) -> float:
    return float(cv2.distanceTransform(np.pad(mask.view(np.uint8), 1), cv2.DIST_L2, 3).max())


def _between(pixels: Image, color: Color, paper: Color) -> Image:
    """Where a pixel is `color` thinned with paper."""
    low, high = np.minimum(color, paper) - 10, np.maximum(color, paper) + 10
    return np.asarray(cv2.inRange(pixels, low.clip(0, 255), high.clip(0, 255)) > 0)


def _is_backdrop(mask: Image, color: Color, paper: Color, em: float) -> bool:
    """A pale rectangle with other things drawn on it."""
    if min(mask.shape) < 6 * em or abs(sum(color) - sum(paper)) > 3 * (255 - _PALE):
        return False
    sides = [mask[2].mean(), mask[:, 2].mean(), mask[:, -3].mean(), mask[-3].mean()]
    return bool(sides[0] > 0.4 and sorted(sides)[-2] > 0.85 and sorted(sides)[-3] > 0.6)


def _polygon(mask: Image, left: int, top: int, color: Color) -> Polygon:
    # Doubled, so that the contour runs nearer to the pixels' outer edges than to their centres.
    grown = cv2.dilate(np.pad(mask.view(np.uint8), 1).repeat(2, axis=0).repeat(2, axis=1), square(3))
    contour = max(cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    return Polygon((contour[::2, 0] + 0.5) / 2 + (left - 1, top - 1), Paint(fill=color))
