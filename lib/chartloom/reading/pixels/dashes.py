"""Joins up the dashes and dots of broken lines."""

from __future__ import annotations

import cv2
import numpy as np
from scipy.spatial import KDTree

from chartloom.reading.grouping import linked
from chartloom.reading.ocr.detector import Image
from chartloom.reading.patches import patches_in

# In text heights.
_LONGEST_DASH = 2.2
_THICKEST = 0.42
_WIDEST_GAP = 0.9
_IN_LINE = 0.8  # the cosine of the sharpest turn from one dash to the next


def bridge_dashes(mask: Image, em: float) -> tuple[Image, Image]:
    """The mask with its gaps bridged, and the bridges alone."""
    labels, stats = patches_in(mask)
    count = len(stats)
    centres = np.zeros((count, 2))
    bridges = np.zeros_like(mask)
    if not 2 < count < 3000:
        return mask, bridges
    ends: list[Image] = []
    headings: list[Image] = []
    owners: list[int] = []
    widths: dict[int, float] = {}
    for index in range(count):
        left, top, width, height, area = stats[index].tolist()
        rows, columns = np.nonzero(labels[top : top + height, left : left + width] == index + 1)
        points = np.column_stack([columns + left, rows + top]).astype(float)
        centres[index] = points.mean(axis=0)
        if area < 2:
            continue
        axis = np.linalg.eigh(np.cov(points.T) + 1e-6)[1][:, 1]
        along = (points - centres[index]) @ axis
        reach = float(np.ptp(along)) + 1
        if (
            reach <= _LONGEST_DASH * em
            and area / reach <= _THICKEST * em
            and np.ptp((points - centres[index]) @ (-axis[1], axis[0])) < _THICKEST * em + 0.15 * reach
        ):
            widths[index] = area / reach
            tips = [centres[index] + axis * along.min(), centres[index] + axis * along.max()]
            directions = [-axis, axis] if reach > 1.8 * widths[index] else [np.zeros(2)] * 2
        else:  # a marker or a solid stretch, which dashes may leave from its sides
            tips = [points[columns == 0].mean(axis=0), points[columns == width - 1].mean(axis=0)]
            directions = [np.zeros(2)] * 2
        ends += tips
        owners += [index, index]
        headings += directions
    if len(widths) < 2:
        return mask, bridges
    tips_ = np.array(ends)
    links = []
    for a, b in KDTree(tips_).query_pairs(_WIDEST_GAP * em + 1):
        gap = tips_[b] - tips_[a]
        distance = float(np.hypot(*gap)) or 1.0
        aims = [
            float(heading @ gap) * sign / distance
            for heading, sign in ((headings[a], 1), (headings[b], -1))
            if heading.any()
        ]
        if owners[a] != owners[b] and (owners[a] in widths or owners[b] in widths) and min(aims, default=1) > _IN_LINE:
            links.append((distance * (2 - min(aims, default=0.9)), a, b))
    taken: set[int] = set()
    chosen: dict[tuple[int, int], tuple[int, int]] = {}
    for _, a, b in sorted(links):
        pair = min(owners[a], owners[b]), max(owners[a], owners[b])
        if not {a, b} & taken and pair not in chosen:
            taken |= {a, b}
            chosen[pair] = a, b
    chain_of = {index: chain for chain in linked(range(count), chosen) for index in chain}
    orderly = {
        id(chain): _is_orderly([i for i in chain if i in widths], centres, stats, em)
        for chain in {id(c): c for c in chain_of.values()}.values()
    }
    for pair, (a, b) in chosen.items():
        if orderly[id(chain_of[pair[0]])]:
            width = min(widths.get(index, np.inf) for index in pair)
            cv2.line(
                bridges,
                tips_[a].round().astype(int).tolist(),
                tips_[b].round().astype(int).tolist(),
                1,
                max(round(width - 0.8), 1),
            )
    return mask | bridges, bridges & ~mask


def _is_orderly(dashes: list[int], centres: Image, stats: Image, em: float) -> bool:
    """Long dashes speak for themselves, but dots must follow one another smoothly, as scattered points do not."""
    if len(dashes) < 2:
        return False
    if np.median(stats[dashes, 2:4].max(axis=1)) > max(0.55 * em, 5):
        return True
    if len(dashes) < 4:
        return False
    points = centres[dashes]
    nearest = KDTree(points).query(points, 3)[1]
    first, second = (points[nearest[:, rank]] - points for rank in (1, 2))
    cosines = (first * second).sum(axis=1) / (np.hypot(*first.T) * np.hypot(*second.T) + 1e-9)
    return bool((np.abs(cosines) > 0.9).mean() > 0.75)
