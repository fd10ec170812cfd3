"""Thin upright strokes in the ink: axes and grid lines."""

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
class Run:
    top: int
    bottom: int
    left: int
    right: int
    at: float
    strength: float
    color: Color
    neutral: bool
    covered: int


def opened(mask: Image, across: int, down: int) -> Image:
    return cv2.morphologyEx(
        mask, cv2.MORPH_OPEN, np.ones((down | 1, across | 1), np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=0
    )


def take_rules(ink: Ink, em: float, faint: float) -> list[Line]:
    """Remove axes and grid lines from the ink, and return them."""
    found = [(dim, view, _long_runs(view, em, faint)) for dim, view in enumerate((ink, ink.turned()))]
    lines = []
    for dim, view, runs in found:
        for run in runs:
            siblings = sum(
                abs(o.left - run.left) + abs(o.right - run.right) < em and abs(o.strength - run.strength) < 25
                for o in runs
            )
            if run.neutral or siblings >= 4:
                _wipe(view, run)
                lines.append(as_line(run, dim))
    return lines


def as_line(run: Run, dim: int) -> Line:
    ends = np.array([(run.left, run.at), (run.right, run.at)], float)
    return Line(ends[:, ::-1].copy() if dim else ends, Paint(stroke=run.color, width=min(run.bottom - run.top, 2)))


def _long_runs(ink: Ink, em: float, faint: float) -> list[Run]:
    contrast = np.ascontiguousarray(ink.contrast)
    thickest = max(round(_THICKEST * em), 3) + 1
    ridge = cv2.subtract(contrast, opened(contrast, 1, thickest + 1))
    thin = ((ridge > faint) & (ridge >= cv2.dilate(ridge, np.ones((3, 1), np.uint8)) // 2)).view(np.uint8)
    gap = np.ones((1, round(_DASH_GAP * em) | 1), np.uint8)
    drawn = opened(
        cv2.morphologyEx(thin, cv2.MORPH_CLOSE, gap, borderType=cv2.BORDER_CONSTANT, borderValue=0), round(1.2 * em), 1
    ) | opened(thin, 5, 1)
    filled = drawn.sum(axis=1)
    rows = np.flatnonzero(
        (filled >= 1.5 * em)
        & (filled >= cv2.dilate(filled.astype(np.float32), np.ones((5, 1), np.uint8)).ravel() * 0.8)
    )
    runs = []
    for band in chains(rows.tolist(), float, 1):
        top, bottom = band[0], band[-1] + 1
        if bottom - top > thickest:
            band = [top + int(filled[top:bottom].argmax())]
            top, bottom = band[0], band[0] + 1
        on = np.asarray(drawn[top:bottom].any(axis=0))
        passable = (
            on | (contrast[top:bottom].max(axis=0) > faint) | ink.hidden[max(top - 2, 0) : bottom + 2].any(axis=0)
        )
        bridged = cv2.morphologyEx(
            passable.view(np.uint8)[None], cv2.MORPH_CLOSE, gap, borderType=cv2.BORDER_CONSTANT, borderValue=0
        )[0]
        inked = (contrast[top:bottom].max(axis=0) > faint) | ink.hidden[max(top - 2, 0) : bottom + 2].any(axis=0)
        # A solid line that stops and starts again belongs to two panels.
        solid = np.abs(np.diff(inked[bridged > 0].astype(int))).sum() <= 6 and contrast[top:bottom].max() > 8 * faint
        passable = (
            cv2.morphologyEx(inked.view(np.uint8)[None], cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))[0]
            if solid
            else bridged
        )
        edges = np.flatnonzero(np.diff(passable, prepend=0, append=0))
        for start, stop in zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True):
            own = start + np.flatnonzero(on[start:stop] & thin[top:bottom, start:stop].any(axis=0))
            if len(own) < 1.2 * em or own[-1] - own[0] < _SHORTEST_RULE * em:
                continue
            run = measure_run(ink, top, bottom, own)
            visible = (~ink.hidden[top, run.left : run.right].astype(bool)).sum()
            over_fill, behind_fill = (
                (ink.hidden[top, own] == BY_FILL).sum(),
                (ink.hidden[top, own[0] : own[-1]] == BY_FILL).sum(),
            )
            if 0.8 * em < over_fill < 0.4 * behind_fill and np.diff(own).max() > 0.4 * (own[-1] - own[0]):
                continue  # an error bar, drawn over its bar, in line with a tick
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


def measure_run(ink: Ink, top: int, bottom: int, columns: Image) -> Run:
    first, last = max(top - 1, 0), min(bottom + 1, len(ink.contrast))
    some = columns[:: 1 + len(columns) // 100]
    profile = np.median(ink.contrast[first:last, some], axis=1) + 1e-6
    row = first + int(profile.argmax())
    color = np.median(ink.pixels[row, some], axis=0)
    neutral = np.ptp(color - np.median(ink.ground[row, some], axis=0)) <= _NEUTRAL or np.ptp(color) <= _NEUTRAL / 2
    at = first + 0.5 + float(profile @ np.arange(len(profile)) / profile.sum())
    strength = float(np.quantile(ink.contrast[row, some], 0.75))
    return Run(
        top,
        bottom,
        int(columns[0]),
        int(columns[-1]) + 1,
        at,
        strength,
        (int(color[0]), int(color[1]), int(color[2])),
        bool(neutral),
        len(columns),
    )


def _wipe(ink: Ink, run: Run) -> None:
    """Leave what crosses the stroke, and what is drawn on it in a stronger or another colour."""
    columns = slice(max(run.left - 1, 0), run.right + 1)
    top, bottom = max(run.top - 1, 0), min(run.bottom + 1, len(ink.contrast))
    for _ in range(2):  # a soft line has skirts
        top -= top > 0 and (ink.contrast[top - 1, columns] > 12).mean() > 0.4
        bottom += bottom < len(ink.contrast) and (ink.contrast[bottom, columns] > 12).mean() > 0.4
    band = ink.contrast[top:bottom, columns]
    tint = ink.pixels[top:bottom, columns].astype(np.int16) - ink.ground[top:bottom, columns]
    own = np.ptp(np.subtract(run.color, ink.ground[(top + bottom) // 2, (run.left + run.right) // 2], dtype=int))
    other = (band > 1.35 * run.strength + 20) | (np.ptp(tint, axis=2) > own + _NEUTRAL)
    if top > 0 and bottom < len(ink.contrast):
        above, below = (
            cv2.dilate(np.ascontiguousarray(ink.contrast[row, columns])[None], np.ones((1, 3), np.uint8))[0]
            for row in (top - 1, bottom)
        )
        other |= np.minimum(above, below) > max(0.5 * run.strength, 25)
    band[~other] = 0
