"""Filled regions: bars, backgrounds, areas and slices."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from chartloom.reading.channels import largest_channel
from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.blocks import Block, exact_box
from chartloom.reading.pixels.regions import Region, find_regions, square
from chartloom.reading.quantiles import median_of
from chartloom.scene import Box, Color, Paint, Polygon, Rect, Shape
from chartloom.scene.texture import texture_of

_MOST_COLORS = 48
_TINT = 9  # levels from the paper within which a colour is only shading


@dataclass
class Fills:
    shapes: list[Shape]
    paper: Color
    ground: Image  # the picture as it would be without strokes and markers
    solid: Image  # where marks, rather than paper or a backdrop, fill it
    patterned: Image  # where ink belongs to a fill's hatching


def find_fills(pixels: Image, em: float, noise: float) -> Fills:
    palette, labels = _posterise(pixels, noise)
    paper = palette[0]
    ground = np.zeros(labels.shape, np.uint8)  # indexes into the palette, from 1; 0 where unknown
    ground[cv2.morphologyEx((labels == 0).view(np.uint8), cv2.MORPH_OPEN, square(3)) > 0] = 1
    solid, patterned = np.zeros(labels.shape, np.uint8), np.zeros(labels.shape, np.uint8)
    shapes: list[Shape] = []
    backdrops: list[Shape] = []
    slivers = []
    for index, color in enumerate(palette[1:], 1):
        for region in find_regions(pixels, labels == index, color, paper, em):
            window, mask = region.window, region.mask
            left, top = window[1].start, window[0].start
            if region.kind == "backdrop":
                backdrops.append(Rect(Box(left, top, window[1].stop, window[0].stop), Paint(fill=color)))
                ground[window][mask] = index + 1
            elif region.kind == "sliver":
                slivers.append((index, region))
            elif region.kind == "blob":
                shapes.append(_polygon(mask, left, top, color))
                ground[window][mask], solid[window][mask] = index + 1, 1
            for block in region.blocks:
                place = slice(top + block.top, top + block.bottom), slice(left + block.left, left + block.right)
                own = labels[place] == index
                texture = texture_of(pixels[place]) if min(own.shape) > 0.5 * em and is_patterned(own, em) else ()
                box = exact_box(pixels, Block(place[1].start, place[0].start, place[1].stop, place[0].stop), color)
                shapes.append(Rect(box, Paint(fill=_mean(pixels[place][own]) if own.any() else color, texture=texture)))
                inside = mask[block.top : block.bottom, block.left : block.right]
                ground[place][inside], solid[place][inside], patterned[place] = index + 1, 1, bool(texture)
    for index, region in sorted(slivers, key=lambda sliver: -sliver[1].mask.sum()):
        if _is_wedged(region, solid, ground):  # a thin slice or layer, rather than a thick line
            shapes.append(_polygon(region.mask, region.window[1].start, region.window[0].start, palette[index]))
            ground[region.window][region.mask], solid[region.window][region.mask] = index + 1, 1
    _, nearest = cv2.distanceTransformWithLabels(
        (ground == 0).view(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    known = np.array([paper, *palette], np.uint8)[np.concatenate([[1], ground[ground > 0]])]
    return Fills(backdrops + shapes, paper, known.take(nearest, axis=0, mode="clip"), solid, patterned)


def _is_wedged(region: Region, solid: Image, ground: Image) -> bool:
    rows, columns = region.window
    reach = 4
    place = slice(rows.start, rows.stop + 2 * reach), slice(columns.start, columns.stop + 2 * reach)
    mask = np.pad(region.mask.view(np.uint8), reach)
    ring = cv2.dilate(mask, square(2 * reach + 1)) > cv2.dilate(mask, square(2 * reach - 1))
    beside, colors = np.pad(solid, reach)[place][ring] > 0, np.pad(ground, reach)[place][ring]
    # A line over one fill has that fill on both sides.
    return bool(beside.mean() > 0.3 and np.bincount(colors[beside]).max() < 0.7 * len(colors))


def is_patterned(own: Image, em: float) -> bool:
    """Hatching is spread all over a fill, unlike the error bars and lines that cross it."""
    cells = cv2.resize(
        (~own).astype(np.float32),
        [max(round(size / em / 1.5), 1) for size in own.shape[::-1]],
        interpolation=cv2.INTER_AREA,
    )
    return bool(cells.mean() > 0.05 and (cells > 0.25 * cells.mean()).mean() > 0.85)


def _mean(samples: Image) -> Color:
    red, green, blue = (int(channel) for channel in median_of(samples[:: 1 + len(samples) // 400]))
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
    if (
        max(on_rim) > 0.5 and np.abs(colors[peaks[int(np.argmax(on_rim))]] - colors[peaks[0]]).max() > 32
    ):  # the paper is what surrounds the chart, even where bars cover more
        peaks.insert(0, peaks.pop(int(np.argmax(on_rim))))
    away = np.abs(colors[:, None].astype(np.int16) - colors[peaks].astype(np.int16)[None]).max(axis=2)
    table = np.full(1 << 18, 255, np.uint8)
    nearest = away.argmin(axis=1)
    table[present] = np.where(away.min(axis=1) <= np.where(nearest == 0, radius, 1.5 * radius), nearest, 255)
    return [_mean(colors[peak][None]) for peak in peaks], table[keys]


def _polygon(mask: Image, left: int, top: int, color: Color) -> Polygon:
    # Doubled, so that the contour runs nearer to the pixels' outer edges than to their centres.
    grown = cv2.dilate(np.pad(mask.view(np.uint8), 1).repeat(2, axis=0).repeat(2, axis=1), square(3))
    contour = max(cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    return Polygon((contour[::2, 0] + 0.5) / 2 + (left - 1, top - 1), Paint(fill=color))
