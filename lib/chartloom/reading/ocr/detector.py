"""Finds where the lines of text are."""

from __future__ import annotations

from math import atan2, cos, degrees, exp, radians, sin, sqrt
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.grouping import BoxIndex, linked
from chartloom.reading.ocr import text_network as network
from chartloom.reading.ocr.networks import open_network
from chartloom.reading.patches import patches_in
from chartloom.reading.quantiles import median_of
from chartloom.scene import Box

Image = NDArray[Any]

_GLYPH_HEIGHT = 10.0  # pixels at which the network sees small print well enough
_MOST_PIXELS = 2_600_000
_PAD = 8  # pixels: text that touches the edge is otherwise missed
_CORE = -0.5  # the logit from which a cell belongs to a core
_SURE = 0.5  # the probability of a core, on average over its cells
_LINE_HEIGHT, _END_MARGIN = 1.4, 0.25  # ems
_WIDEST_SPACE = 0.6  # ems
_SQUARE = 7.0  # degrees within which a line is level or upright
_LONG = 5.0  # ems, from which a core's shape tells its angle better than the network does


class Region(NamedTuple):
    x: float
    y: float
    length: float
    height: float
    angle: float  # of its length, in degrees anticlockwise from -90 to 90

    def offset_of(self, other: Region) -> tuple[float, float]:
        """Of its middle: along this region, and across it."""
        c, s, x, y = cos(radians(self.angle)), sin(radians(self.angle)), other.x - self.x, other.y - self.y
        return c * x - s * y, s * x + c * y


def glyph_boxes(pixels: Image) -> Image:
    """Dark blobs, as rows of left, top, width, height and area."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    grey = grey if np.median(grey[::8, ::8]) > 100 else 255 - grey
    dark = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 21, 28)
    return patches_in(dark)[1]


def glyph_height(stats: Image) -> float:
    """Of the small print, in pixels."""
    width, height, area = stats[:, 2], stats[:, 3], stats[:, 4]
    letters = (
        (height >= 4)
        & (height <= 80)
        & (width <= 1.1 * height)
        & (width >= 0.35 * height)
        & (area < 0.75 * width * height)
    )
    return float(np.quantile(height[letters], 0.35)) if letters.sum() >= 4 else 8.0


def detect(pixels: Image, small_print: float) -> list[Region]:
    rows, columns = pixels.shape[:2]
    scale = min(_GLYPH_HEIGHT / small_print, 2.5, sqrt(_MOST_PIXELS / (rows * columns)))
    scale = max(scale, min(1.0, sqrt(_MOST_PIXELS / 6 / (rows * columns))))
    width, height = max(round(columns * scale), 1), max(round(rows * scale), 1)
    resized = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    ground = median_of(resized[::8, ::8].reshape(-1, 3)).tolist()
    below, beside = (_PAD + -(side + 2 * _PAD) % network.COARSEST_STRIDE for side in (height, width))
    padded: Image = cv2.copyMakeBorder(resized, _PAD, below, _PAD, beside, cv2.BORDER_CONSTANT, value=ground)
    cores, details = open_network(network.WEIGHTS, width * height).run(
        None, {"planes": network.planes_of(padded)[None]}
    )
    labels, patches = patches_in((cores[0, 0] > _CORE).view(np.uint8), connectivity=4)
    regions = []
    for label, (left, top, across, down, area) in enumerate(patches.tolist(), 1):
        cells = np.argwhere(labels[top : top + down, left : left + across] == label) + np.array((top, left))
        sureness = 1 / (1 + np.exp(-cores[0, 0, cells[:, 0], cells[:, 1]]))
        if area > 2 and sureness.mean() > _SURE:
            x, y, length, thickness, angle = _line_along(cells, sureness, details[0])
            regions.append(Region((x - _PAD) / scale, (y - _PAD) / scale, length / scale, thickness / scale, angle))
    return _whole_lines(regions)


def _whole_lines(pieces: list[Region]) -> list[Region]:
    """A core may break at a space."""
    index = BoxIndex([Box.at(piece.x, piece.y).grown(piece.length / 2) for piece in pieces])
    pairs = (
        (i, j)
        for i, piece in enumerate(pieces)
        for j in index.meeting(Box.at(piece.x, piece.y).grown(piece.length / 2 + piece.height))
        if (pieces[j].length, j) < (piece.length, i) and _continues(piece, pieces[j])
    )
    lines = []
    for group in linked(pieces, pairs):
        longest = max(group, key=lambda piece: piece.length)
        ends = [longest.offset_of(piece)[0] + side * piece.length / 2 for piece in group for side in (-1, 1)]
        shift, turn = (min(ends) + max(ends)) / 2, radians(longest.angle)
        x, y = longest.x + shift * cos(turn), longest.y - shift * sin(turn)
        lines.append(longest._replace(x=x, y=y, length=max(ends) - min(ends)))
    return lines


def _continues(line: Region, piece: Region) -> bool:
    em, (along, across) = line.height / _LINE_HEIGHT, line.offset_of(piece)
    return (
        abs(line.angle - piece.angle) < _SQUARE
        and 0.65 < piece.height / line.height < 1.5
        and abs(across) < 0.25 * em
        and abs(along) - (line.length + piece.length) / 2 < (_WIDEST_SPACE - 2 * _END_MARGIN) * em
    )


def _line_along(cells: Image, sureness: Image, details: Image) -> Region:
    """`cells` are the rows and columns of one core."""
    rows, columns = (cells * network.CORE_STRIDE // network.DETAIL_STRIDE).T
    said = (details[:, rows, columns] @ sureness / sureness.sum()).tolist()
    em, angle = (
        network.USUAL_SIZE * exp(said[network.LOG_SIZE]),
        degrees(atan2(said[network.SINE], said[network.COSINE])) / 2,
    )
    points = (cells[:, ::-1] + 0.5) * network.CORE_STRIDE
    middle = sureness @ points / sureness.sum()
    offsets = points - middle
    (xx, xy), (_, yy) = (offsets.T @ offsets / len(offsets)).tolist()
    if 12 * (xx + yy) > (_LONG * em) ** 2:
        angle = degrees(atan2(-2 * xy, xx - yy)) / 2
    angle = 0.0 if abs(angle) < _SQUARE else 90.0 if abs(angle) > 90 - _SQUARE else angle
    direction = np.array((cos(radians(angle)), -sin(radians(angle))))
    along = offsets @ direction
    first, last = float(along.min()), float(along.max())
    x, y = (middle + (first + last) / 2 * direction).tolist()
    return Region(x, y, last - first + network.CORE_STRIDE + 2 * _END_MARGIN * em, _LINE_HEIGHT * em, angle)
