"""Error bars in the ink."""

from __future__ import annotations

import cv2
import numpy as np

from chartloom.reading.ocr.detector import Image
from chartloom.reading.patches import patches_in
from chartloom.reading.pixels.straight import Ink, Run, as_line, measure_run, opened
from chartloom.scene import Line

# In text heights.
_THICKEST = 0.3
_SHORTEST_WHISKER = 0.9


def take_whiskers(ink: Ink, em: float, visible: float) -> list[Line]:
    """Remove error bars and their caps: exactly straight strokes that end in the open."""
    lines = []
    for dim, view in ((1, ink.turned()), (0, ink)):
        contrast = np.ascontiguousarray(view.contrast)
        mask = ((contrast > visible) & (contrast >= cv2.dilate(contrast, np.ones((3, 1), np.uint8)) * 0.45)).view(
            np.uint8
        )
        thickest = max(round(_THICKEST * em), 3) + 1
        straight = opened(mask, round(_SHORTEST_WHISKER * em), 1)
        thin = mask & ~opened(mask, 1, thickest) & 1
        for left, top, width, height, area in patches_in(straight)[1].tolist():
            if height >= thickest or area < 0.8 * width * height:
                continue
            columns = left + np.flatnonzero(thin[top : top + height, left : left + width].any(axis=0))
            if len(columns) < 0.4 * em:
                continue
            right, middle = left + width, top + height // 2
            beyond = [
                mask[max(top - 2, 0) : top + height + 2, edge].any()
                for edge in (slice(max(left - 3, 0), max(left - 1, 0)), slice(right + 1, right + 3))
            ]
            caps = [_cap(mask, thin, edge, middle, em) for edge in (left, right - 1)]
            run = measure_run(view, top, top + height, columns)
            steady = np.abs(np.diff(contrast[max(top - 1, 0) : top + height + 1, columns].astype(int), axis=1)).max(
                axis=0
            )
            steady = (steady <= 12).mean() > 0.6
            if (
                not steady
                or (all(beyond) and not any(caps))
                or (dim == 0 and not any(caps) and (any(beyond) or not run.neutral))
            ):
                continue
            run.left, run.right = left, right
            view.contrast[max(top - 1, 0) : top + height + 1, columns] = 0
            lines.append(as_line(run, dim))
            for cap in filter(None, caps):
                column, first, last = cap
                view.contrast[first - 1 : last + 1, max(column - 2, 0) : column + 3] = 0
                lines.append(as_line(Run(0, 1, first, last, column + 0.5, 0, run.color, True, 0), 1 - dim))
    return lines


def _cap(mask: Image, thin: Image, column: int, row: int, em: float) -> tuple[int, int, int] | None:
    """The column and the first and last rows of a short bar across the end of a horizontal stroke."""
    line = mask[:, column]
    up, down = int(line[row::-1].argmin()), int(line[row:].argmin())
    if min(up, down) < 3 or abs(up - down) > 2 or up + down > 5 * em:
        return None
    aside = (
        mask[row - up + 1, max(column - 4, 0) : column + 5].sum()
        + mask[row + down - 1, max(column - 4, 0) : column + 5].sum()
    )
    waist = mask[row - 2 - (up > 4), max(column - 5, 0) : column + 6].sum()
    return (column, row - up + 1, row + down) if aside <= 7 and waist <= 4 else None
