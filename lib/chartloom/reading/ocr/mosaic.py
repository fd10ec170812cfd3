"""Most of a chart holds no print. The parts that may are packed together, so that the detector sees only those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.channels import largest_channel
from chartloom.reading.patches import patches_in
from chartloom.reading.quantiles import median_of

Image = NDArray[Any]
Window = tuple[slice, slice]

# In pixels, at the detector's scale.
_RULE = 33  # an edge that runs straight for this long is no letter's
_LETTERS = 48  # a stroke that is larger than this both ways is a line or an outline
_CROWD = 11  # across the window in which edges are counted
_MARGIN = 12  # of surroundings that the detector needs
_GAP = 8  # between parts, and around them: text that touches the edge is otherwise missed
_CELL = 8  # parts keep their place within cells of this size, since the network is not even across one
_STRIDE = 32  # of the network

_FAINTEST = 36  # levels across an edge of print
_CROWDED = 0.3  # of a window, in edges of each direction: more than a line has
_WORTH_PACKING = 0.85  # of the whole picture's area


def look_at_print(pixels: Image, network: Callable[[Image], Image]) -> Image:
    """What `network`, which gives a number for each pixel, says where there may be print; 0 elsewhere."""
    rows, columns = pixels.shape[:2]
    chance = np.zeros((rows, columns), np.float32)
    parts = _parts(_may_be_print(pixels))
    if not parts:
        return chance
    places, size = _packed(parts)
    if size[0] * size[1] > _WORTH_PACKING * rows * columns:
        places, size = _packed(parts := [(slice(0, rows), slice(0, columns))])
    ground = median_of(pixels[::8, ::8].reshape(-1, 3))
    mosaic = np.tile(ground.astype(np.uint8), (*size, 1))
    for part, place in zip(parts, places, strict=True):
        mosaic[place] = pixels[part]
    seen = network(mosaic)
    for part, place in zip(parts, places, strict=True):
        chance[part] = seen[place]
    return chance


def _box(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def _may_be_print(pixels: Image) -> Image:
    """Short edges of both directions, which are either in small patches or crowded."""
    edges = []
    for step, rule in ((_box(3, 1), _box(1, _RULE)), (_box(1, 3), _box(_RULE, 1))):
        change = largest_channel(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, step))
        edge = cv2.threshold(change, _FAINTEST, 1, cv2.THRESH_BINARY)[1]
        edges.append(cv2.morphologyEx(edge, cv2.MORPH_TOPHAT, rule))
    counts = [cv2.boxFilter(edge, -1, (_CROWD, _CROWD), normalize=False) for edge in edges]
    both, either = cv2.min(*counts), cv2.max(*edges)
    labels, stats = patches_in(either)
    width, height = stats[:, 2], stats[:, 3]
    is_small = np.concatenate([[False], (np.minimum(width, height) <= _LETTERS) & (np.maximum(width, height) >= 6)])
    ys, xs = np.divmod(np.flatnonzero(either.view(bool)), either.shape[1])
    crowd = both[ys, xs]
    keep = (is_small[labels[ys, xs]] & (crowd > 8)) | (crowd > _CROWDED * _CROWD**2)
    mask = np.zeros_like(either)
    mask[ys[keep], xs[keep]] = 1
    return mask


def _parts(mask: Image) -> list[Window]:
    """Boxes that do not overlap."""
    mask = cv2.dilate(mask, _box(2 * _MARGIN + 1, 2 * _MARGIN + 1))
    rows, columns = mask.shape
    cells = np.ascontiguousarray(mask[_CELL // 2 :: _CELL, _CELL // 2 :: _CELL])
    while cells.size:
        stats = patches_in(cells)[1]
        if (stats[:, 2] * stats[:, 3] == stats[:, 4]).all():
            return [
                (slice(top, min(top + height, rows)), slice(left, min(left + width, columns)))
                for left, top, width, height, _ in (_CELL * stats).tolist()
            ]
        for left, top, width, height, _ in stats.tolist():
            cells[top : top + height, left : left + width] = 1
    return []


def _packed(parts: Sequence[Window]) -> tuple[list[Window], tuple[int, int]]:
    """Each part's place, as high up as it fits with the tallest first, and the rows and columns that they take."""
    sizes = [(rows.stop - rows.start + _GAP, columns.stop - columns.start + _GAP) for rows, columns in parts]
    area = sum(height * width for height, width in sizes)
    least = max(max(width for _, width in sizes), round(area / max(sqrt(area), *(height for height, _ in sizes))))
    columns = _whole_strides(least + _GAP)
    skyline = np.zeros(columns - _GAP, int)
    places = list(parts)
    for index in sorted(range(len(parts)), key=sizes.__getitem__, reverse=True):
        height, width = sizes[index]
        steps = np.flatnonzero(np.diff(skyline[: len(skyline) - width + 1], prepend=-1)).tolist()
        top, left = min((int(skyline[left : left + width].max()), left) for left in steps)
        skyline[left : left + width + -width % _CELL] = top + height + -height % _CELL
        places[index] = slice(top + _GAP, top + height), slice(left + _GAP, left + width)
    return places, (_whole_strides(int(skyline.max()) + _GAP), columns)


def _whole_strides(length: int) -> int:
    return length + -length % _STRIDE
