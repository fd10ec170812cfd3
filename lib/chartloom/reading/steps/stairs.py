"""Follows one step line through a picture, tread by tread."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.reading.geometry import Floats
from chartloom.reading.raster import runs_of

Amounts = NDArray[np.float32]
_Tread = tuple[int, int, float]  # its first and last columns, and its level
_TURN = 2.5  # pixels of tread that a change of level must gain
_UNDER = 0.3  # the worth of another line's ink, under which this one may run
_SHORTEST = 4  # pixels of tread


@dataclass
class Stairs:
    """In the pixels of the raster."""

    edges: Floats  # where it starts, each riser, and where it ends
    levels: Floats  # of the treads between them
    tips: list[float | None]  # where a riser that opens or closes it ends
    markers: Floats
    width: float
    amounts: Amounts
    has_hidden_end: bool

    @property
    def path(self) -> Floats:
        corners = np.column_stack([np.repeat(self.edges, 2)[1:-1], np.repeat(self.levels, 2)])
        ends = [
            corners[end] if tip is None else (corners[end, 0], tip) for end, tip in zip((0, -1), self.tips, strict=True)
        ]
        return np.vstack([ends[0], corners, ends[1]])

    def level_over(self, left: float, right: float) -> tuple[float, bool]:
        """The level of a stretch of one tread, and whether it shows. Steps of a pixel pass for one tread."""
        level = self.levels[int(np.searchsorted(self.edges[1:-1], (left + right) / 2))]
        return _level(self.amounts, left, right, level, self.width)


def _level(amounts: Amounts, left: float, right: float, near: float, width: float) -> tuple[float, bool]:
    inset, reach = 0.25 * (right - left), round(width / 2 + 1.5)
    top = max(int(near) - reach, 0)
    patch = amounts[top : int(near) + reach + 1, max(int(left + inset), 0) : int(right - inset) + 1]
    profile = np.quantile(patch, 0.6, axis=1) if patch.size else np.zeros(1)
    if profile.max() < 0.3:
        return near, False
    return top + 0.5 + float(np.average(np.arange(len(profile)), weights=profile)), True


def follow_stairs(own: Amounts, others: Amounts, em: float) -> Stairs | None:
    inked = np.maximum(own, others)
    rows = _best_rows(cv2.blur(np.maximum(own, _UNDER * others), (1, 3)))
    is_own = cv2.dilate(own, np.ones((3, 1), np.uint8))[rows, np.arange(len(rows))] > 0.5
    seen = [run for run in runs_of(is_own) if run[1] - run[0] > 0.8 * em]  # tick marks are shorter
    if not seen:
        return None
    first, last = seen[0][0], seen[-1][1]
    width = float(np.median(own[:, is_own].sum(axis=0)).clip(1, 8))
    markers = _markers(own, width)
    treads = _treads(own, rows, (first, last), markers, width, em)
    if len(treads) < 3:
        return None
    risers = [_riser(inked, (a[1] + b[0]) / 2, a[2], b[2], 3 + width + (b[0] - a[1]) / 2) for a, b in pairwise(treads)]
    edges, tips = np.array([first + width / 4, *risers, last - width / 4]), list[float | None]()
    for x, _, radius in markers.tolist():
        edges[np.abs(edges - x) < radius + 2] = x
    has_hidden_end = False
    for end, way in ((0, 1), (-1, -1)):
        level = treads[end][2]
        if len(near := markers[markers[:, 0] == edges[end]]):
            tip = float(near[0, 1])
        else:
            edges[end], tip, is_hidden = _tip(own, inked, edges[end], way, level, width)
            has_hidden_end |= is_hidden
        tips.append(tip if abs(tip - level) > width / 2 + 1 else None)
    return Stairs(edges, np.array([tread[2] for tread in treads]), tips, markers[:, :2], width, own, has_hidden_end)


def _treads(
    own: Amounts, rows: np.ndarray, span: tuple[int, int], markers: Floats, width: float, em: float
) -> list[_Tread]:
    first, last = span
    cuts = [first, *(first + 1 + np.flatnonzero(np.abs(np.diff(rows[first:last])) > 1)).tolist(), last]
    runs = [(a, b, _level(own, a, b, float(np.median(rows[a:b])) + 0.5, width)[0]) for a, b in pairwise(cuts)]
    runs = [run for run in runs if run[1] - run[0] >= _SHORTEST + width]
    usual = np.median([b - a for a, b, _ in runs] or [0])
    treads: list[_Tread] = []
    for index, run in enumerate(runs):
        is_bump = 0 < index < len(runs) - 1 and abs(runs[index - 1][2] - runs[index + 1][2]) < 0.8
        is_marked = ((markers[:, 0] > run[0] - 2) & (markers[:, 0] < run[1] + 2)).any()
        if run[1] - run[0] < min(1.2 * em, 0.4 * usual) and (is_bump or is_marked):
            continue  # across a marker
        if treads and abs(treads[-1][2] - run[2]) < 0.8:
            run = treads.pop()[0], run[1], run[2]
        treads.append(run)
    return treads


def _best_rows(gains: np.ndarray) -> NDArray[np.intp]:
    """The row in each column that covers the most ink with the fewest turns."""
    totals, turns, sources = np.zeros(len(gains)), [], []
    for column in gains.T:
        sources.append(int(totals.argmax()))
        turns.append(totals < totals.max() - _TURN)
        totals = np.maximum(totals, totals.max() - _TURN) + column
    rows = [int(totals.argmax())]
    for has_turned, source in zip(turns[:0:-1], sources[:0:-1], strict=True):
        rows.append(source if has_turned[rows[-1]] else rows[-1])
    return np.array(rows[::-1])


def _markers(own: Amounts, width: float) -> Floats:
    """The middle and radius of each spot that is thicker than the line, hollow ones too."""
    mask = (own > 0.4).view(np.uint8)
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [c for c, link in zip(contours, tree[0], strict=True) if link[3] >= 0 and max(cv2.boundingRect(c)[2:]) < 14]
    cv2.drawContours(mask, holes, -1, 1, cv2.FILLED)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 5)
    count, spots, _, middles = cv2.connectedComponentsWithStats((depth > 0.6 * width + 1.4).view(np.uint8))
    return np.array([(*(middles[i] + 0.5), depth[spots == i].max()) for i in range(1, min(count, 400))]).reshape(-1, 3)


def _riser(inked: Amounts, near: float, first: float, last: float, reach: float) -> float:
    top, bottom = sorted((int(first), int(last)))
    left = max(int(near - reach), 0)
    profile = np.median(inked[top : bottom + 1, left : int(near + reach) + 1], axis=0)
    if bottom - top < 2 * reach or not profile.any():
        return near
    return left + 0.5 + float(np.average(np.arange(len(profile)), weights=profile))


def _tip(own: Amounts, inked: Amounts, edge: float, way: int, level: float, width: float) -> tuple[float, float, bool]:
    """Where the line ends, if it turns up or down at its last column, and whether it may go on under another."""
    middle = edge + way * width / 4
    columns = slice(max(int(middle - width / 2), 0), int(middle + width / 2) + 1)
    is_own, is_inked = (amounts[:, columns].max(axis=1) > 0.5 for amounts in (own, inked))
    closed = np.convolve(is_inked, np.ones(5), "same") > 0  # over the grid lines that cross it
    top, bottom = next((run for run in runs_of(closed) if run[0] <= level < run[1]), (0, 0))
    rows = top + np.flatnonzero(is_own[top:bottom])
    if not len(rows):
        return edge, level, True
    far = float(rows[np.abs(rows - level).argmax()] + 0.5)
    if abs(far - level) <= width / 2 + 1:
        return edge, level, bottom - top > 2 * width + 8
    is_hidden = (bottom - far if far > level else far - top) > width + 4
    return (
        _riser(inked, middle, level, far, width + 1),
        far + float(np.sign(far - level)) * (0.5 - width / 4),
        is_hidden,
    )
