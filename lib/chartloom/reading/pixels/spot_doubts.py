"""Signs that a pictured scatter has other points than the markers that were found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial import KDTree

from chartloom.reading.doubts import GRAVE, REAL, SLIGHT, Doubt
from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.marker_network import LIKELY, SURE, Spot, ground_of

_MOST_AT_RISK = 0.06  # of a scatter's points
_HIDING = 0.3  # hidden markers for each that overlaps another
_DARKER = 1.22  # times the usual ink of a marker


def spot_doubts(spots: Sequence[Spot], pixels: Image) -> Iterator[Doubt]:
    markers = [spot for spot in spots if spot.score >= LIKELY]
    if not markers:
        return
    scores = np.array([spot.score for spot in spots])
    unsure = float(np.clip(1 - np.abs(scores - LIKELY) / (SURE - LIKELY), 0, 1).sum())
    centres = [(spot.x, spot.y) for spot in markers]
    room = KDTree(centres).query(centres, 2)[0][:, 1] / [spot.size for spot in markers]
    crowded = int((room < 0.75).sum())
    if (at_risk := (unsure + _HIDING * crowded) / len(markers)) > _MOST_AT_RISK / 2:
        reason = (
            f"{crowded} markers overlap, so others may be hidden under them"
            if _HIDING * crowded > unsure
            else f"some markers, about {max(round(unsure), 1)}, are faint or unclear: they may be missing or made up"
        )
        yield Doubt(GRAVE if at_risk > 3 * _MOST_AT_RISK else REAL if at_risk > _MOST_AT_RISK else SLIGHT, reason)
    lone = [spot for spot, free in zip(markers, room, strict=True) if free > 1.5]
    if (darker := _count_darker(lone[:300], pixels)) > 2 * _MOST_AT_RISK * len(markers):
        yield Doubt(REAL, f"some markers, {darker} in all, are darker than their like: each may be several points")


def _count_darker(spots: Sequence[Spot], pixels: Image) -> int:
    """See-through markers that lie exactly on one another add up to a stronger shade of one hue."""
    if len(spots) < 4:
        return 0
    ground, inks = ground_of(pixels), []
    for spot in spots:
        ink = (ground[spot.window(0.6)].astype(int) - pixels[spot.window(0.6)]).reshape(-1, 3)
        inks.append(ink[np.argsort(-np.abs(ink).sum(axis=1))[: 1 + len(ink) // 5]].mean(axis=0))
    strengths, sizes = np.linalg.norm(inks, axis=1) + 1e-6, np.array([spot.size for spot in spots])
    hues, usual = inks / strengths[:, None], int(np.argsort(strengths)[len(spots) // 3])
    alike = (np.linalg.norm(hues - hues[usual], axis=1) < 0.15) & (np.abs(np.log(sizes / sizes[usual])) < 0.15)
    return int((alike & (strengths > _DARKER * strengths[usual])).sum()) if alike.mean() > 0.6 else 0
