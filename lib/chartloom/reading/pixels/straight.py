"""Thin upright strokes in the ink: axes, grid lines and error bars."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from chartloom.reading.grouping import chains
from chartloom.reading.ocr.detector import Image
from chartloom.scene import Color, Line, Paint

# In text heights.
_THICKEST = 0.3
_DASH_GAP = 0.7
_SHORTEST_RULE = 4.0
_SHORTEST_WHISKER = 0.9
_NEUTRAL = 36  # levels between the channels of a grey stroke, over its ground

BY_FILL, BY_TEXT = 1, 2


@dataclass
class Ink:
    """What is drawn over the ground. Its arrays are edited as strokes are taken out."""

    pixels: Image
    ground: Image
    contrast: Image
    hidden: Image  # where a grid line could be passing behind a fill or a label

    def turned(self) -> Ink:
        return Ink(self.pixels.swapaxes(0, 1), self.ground.swapaxes(0, 1), self.contrast.T, self.hidden.T)


@dataclass
class _Run:
    top: int
    bottom: int
    left: int
    right: int
    at: float
    strength: float
    color: Color
    neutral: bool
    covered: int


def _open(mask: Image, across: int, down: int) -> Image:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((down | 1, across | 1), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=0)


def take_rules(ink: Ink, em: float, faint: float) -> list[Line]:
    """Remove axes and grid lines from the ink, and return them."""
    found = [(dim, view, _long_runs(view, em, faint)) for dim, view in enumerate((ink, ink.turned()))]
    lines = []
    for dim, view, runs in found:
        for run in runs:
            siblings = sum(abs(o.left - run.left) + abs(o.right - run.right) < em and abs(o.strength - run.strength) < 25 for o in runs)
            if run.neutral or siblings >= 4:
                _wipe(view, run)
                lines.append(_line(run, dim))
    return lines


def _line(run: _Run, dim: int) -> Line:
    ends = np.array([(run.left, run.at), (run.right, run.at)], float)
    return Line(ends[:, ::-1].copy() if dim else ends, Paint(stroke=run.color, width=min(run.bottom - run.top, 2)))


def _long_runs(ink: Ink, em: float, faint: float) -> list[_Run]:
    contrast = np.ascontiguousarray(ink.contrast)
    thickest = max(round(_THICKEST * em), 3) + 1
    ridge = cv2.subtract(contrast, _open(contrast, 1, thickest + 1))
    thin = ((ridge > faint) & (ridge >= cv2.dilate(ridge, np.ones((3, 1), np.uint8)) // 2)).view(np.uint8)
    gap = np.ones((1, round(_DASH_GAP * em) | 1), np.uint8)
    drawn = _open(cv2.morphologyEx(thin, cv2.MORPH_CLOSE, gap, borderType=cv2.BORDER_CONSTANT, borderValue=0), round(1.2 * em), 1) | _open(thin, 5, 1)
    filled = drawn.sum(axis=1)
    rows = np.flatnonzero((filled >= 1.5 * em) & (filled >= cv2.dilate(filled.astype(np.float32), np.ones((5, 1), np.uint8)).ravel() * 0.8))
    runs = []
    for band in chains(rows.tolist(), float, 1):
        top, bottom = band[0], band[-1] + 1
        if bottom - top > thickest:
            band = [top + int(filled[top:bottom].argmax())]
            top, bottom = band[0], band[0] + 1
        on = drawn[top:bottom].any(axis=0)
        passable = on | (contrast[top:bottom].max(axis=0) > faint) | ink.hidden[max(top - 2, 0) : bottom + 2].any(axis=0)
        passable = cv2.morphologyEx(passable.view(np.uint8)[None], cv2.MORPH_CLOSE, gap, borderType=cv2.BORDER_CONSTANT, borderValue=0)[0]
        edges = np.flatnonzero(np.diff(passable, prepend=0, append=0))
        for start, stop in zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True):
            own = start + np.flatnonzero(on[start:stop] & thin[top:bottom, start:stop].any(axis=0))
            if len(own) < 1.2 * em or own[-1] - own[0] < _SHORTEST_RULE * em:
                continue
            run = _measured(ink, top, bottom, own)
            visible = (~ink.hidden[top, run.left : run.right].astype(bool)).sum()
            in_the_open = (ink.hidden[top, own] == 0).sum()
            if in_the_open < 0.6 * em and len(own) < 0.5 * (stop - start):
                continue
            if len(own) >= 0.18 * visible and on[run.left : run.right].sum() >= 0.6 * visible:
                # It may go on behind the outermost bar.
                behind = start + np.flatnonzero(ink.hidden[top, start:stop] == BY_FILL)
                if len(behind) and run.neutral:
                    ends = start + np.flatnonzero(thin[top:bottom, start:stop].any(axis=0))
                    run.left, run.right = int(min(behind[0] + 1, ends[0])), int(max(behind[-1], ends[-1] + 1))
                runs.append(run)
    return runs


def _measured(ink: Ink, top: int, bottom: int, columns: Image) -> _Run:
    first, last = max(top - 1, 0), min(bottom + 1, len(ink.contrast))
    some = columns[:: 1 + len(columns) // 100]
    profile = np.median(ink.contrast[first:last, some], axis=1) + 1e-6
    row = first + int(profile.argmax())
    color = np.median(ink.pixels[row, some], axis=0)
    neutral = np.ptp(color - np.median(ink.ground[row, some], axis=0)) <= _NEUTRAL or np.ptp(color) <= _NEUTRAL / 2
    at = first + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
    strength = float(np.quantile(ink.contrast[row, some], 0.75))
    return _Run(top, bottom, int(columns[0]), int(columns[-1]) + 1, at, strength, (int(color[0]), int(color[1]), int(color[2])), bool(neutral), len(columns))


def _wipe(ink: Ink, run: _Run) -> None:
    """Leave what crosses the stroke, and what is drawn on it in a stronger or another colour."""
    top, bottom = max(run.top - 1, 0), min(run.bottom + 1, len(ink.contrast))
    columns = slice(max(run.left - 1, 0), run.right + 1)
    band = ink.contrast[top:bottom, columns]
    tint = ink.pixels[top:bottom, columns].astype(np.int16) - ink.ground[top:bottom, columns]
    own = np.ptp(np.subtract(run.color, ink.ground[(top + bottom) // 2, (run.left + run.right) // 2], dtype=int))
    other = (band > 1.35 * run.strength + 20) | (np.ptp(tint, axis=2) > own + _NEUTRAL)
    if top > 0 and bottom < len(ink.contrast):
        above, below = (cv2.dilate(np.ascontiguousarray(ink.contrast[row, columns])[None], np.ones((1, 3), np.uint8))[0] for row in (top - 1, bottom))
        other |= np.minimum(above, below) > max(0.5 * run.strength, 25)
    band[~other] = 0


def take_whiskers(ink: Ink, em: float, visible: float) -> list[Line]:
    """Remove error bars and their caps: exactly straight strokes that end in the open."""
    lines = []
    for dim, view in ((1, ink.turned()), (0, ink)):
        contrast = np.ascontiguousarray(view.contrast)
        mask = ((contrast > visible) & (contrast >= cv2.dilate(contrast, np.ones((3, 1), np.uint8)) * 0.45)).view(np.uint8)
        thickest = max(round(_THICKEST * em), 3) + 1
        straight = _open(mask, round(_SHORTEST_WHISKER * em), 1)
        thin = mask & ~_open(mask, 1, thickest) & 1
        _, labels, stats, _ = cv2.connectedComponentsWithStats(straight)
        for index, (left, top, width, height, area) in enumerate(stats.tolist()[1:], 1):
            if height >= thickest or area < 0.8 * width * height:
                continue
            columns = left + np.flatnonzero(thin[top : top + height, left : left + width].any(axis=0))
            if len(columns) < 0.4 * em:
                continue
            right, middle = left + width, top + height // 2
            beyond = [mask[max(top - 2, 0) : top + height + 2, edge].any() for edge in (slice(max(left - 3, 0), max(left - 1, 0)), slice(right + 1, right + 3))]
            caps = [_cap(mask, thin, edge, middle, em) for edge in (left, right - 1)]
            run = _measured(view, top, top + height, columns)
            steady = np.abs(np.diff(contrast[max(top - 1, 0) : top + height + 1, columns].astype(int), axis=1)).max(axis=0)
            steady = (steady <= 12).mean() > 0.6
            if not steady or (all(beyond) and not any(caps)) or (dim == 0 and not any(caps) and (any(beyond) or not run.neutral)):
                continue
            run.left, run.right = left, right
            view.contrast[max(top - 1, 0) : top + height + 1, columns] = 0
            lines.append(_line(run, dim))
            for cap in filter(None, caps):
                column, first, last = cap
                view.contrast[first - 1 : last + 1, max(column - 2, 0) : column + 3] = 0
                lines.append(_line(_Run(0, 1, first, last, column + 0.5, 0, run.color, True, 0), 1 - dim))
    return lines


def _cap(mask: Image, thin: Image, column: int, row: int, em: float) -> tuple[int, int, int] | None:
    """The column and the first and last rows of a short bar across the end of a horizontal stroke."""
    line = mask[:, column]
    up, down = int(line[row::-1].argmin()), int(line[row:].argmin())
    if min(up, down) < 3 or abs(up - down) > 2 or up + down > 5 * em:
        return None
    aside = mask[row - up + 1, max(column - 4, 0) : column + 5].sum() + mask[row + down - 1, max(column - 4, 0) : column + 5].sum()
    waist = mask[row - 2 - (up > 4), max(column - 5, 0) : column + 6].sum()
    return (column, row - up + 1, row + down) if aside <= 7 and waist <= 4 else None
