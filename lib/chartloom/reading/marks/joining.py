"""Joins the pieces of a line that gaps, dashes, labels or other lines have broken."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import hypot

import numpy as np

from chartloom.reading.grouping import cheapest_pairs
from chartloom.scene import Line, Paint

_NEIGHBOURS = 12  # pieces that are tried as each one's successor
_HEADING = 6  # points from which a piece's direction is taken


def join_strokes(strokes: Sequence[Line], em: float, pixel: float) -> list[list[Line]]:
    """Each line as its pieces, from left to right."""
    by_paint: dict[Paint, list[Line]] = defaultdict(list)
    for stroke in strokes:
        by_paint[replace(stroke.paint, width=0, dashes=()) if pixel else stroke.paint].append(stroke)
    return [chain for pieces in by_paint.values() for chain in _chained(pieces, em, pixel)]


def _chained(pieces: list[Line], em: float, pixel: float) -> list[list[Line]]:
    pieces = sorted(pieces, key=lambda piece: piece.box.left)
    lefts = np.array([piece.points[0, 0] for piece in pieces])
    slack = max(0.05 * em, 2.5 * pixel)
    costs = []
    for i, piece in enumerate(pieces):
        end = piece.points[-1]
        if end[0] < piece.points[0, 0]:
            continue
        heading = _heading(piece.points[-_HEADING:])
        later = np.flatnonzero(lefts >= end[0] - slack)
        for j in later[later > i][:_NEIGHBOURS].tolist():
            gap = pieces[j].points[0] - end
            distance = hypot(*gap)
            swerve = max(abs(_cross(gap, heading)), abs(_cross(gap, _heading(pieces[j].points[:_HEADING]))))
            both_long = min(piece.box.width, pieces[j].box.width) > 2 * em
            aligned = distance <= slack or swerve <= 1.5 * em + 0.25 * distance or (both_long and distance < 5 * em)
            dead_ahead = swerve < 0.15 * distance and piece.box.width + pieces[j].box.width > distance / 2
            if aligned and (both_long or distance < 6 * em or dead_ahead):
                restyled = bool(piece.paint.dashes) != bool(pieces[j].paint.dashes)
                costs.append((distance + 2 * swerve + em * restyled, i, j))
    following = dict(cheapest_pairs(costs))
    chains = []
    for first in sorted(set(range(len(pieces))) - set(following.values())):
        chains.append([first])
        while chains[-1][-1] in following:
            chains[-1].append(following[chains[-1][-1]])
    lines: list[list[Line]] = []
    for chain in chains:  # long stretches that never run side by side are one line
        line = [pieces[index] for index in chain]
        start = line[0].points[0]
        earlier = [
            other
            for other in lines
            if -slack <= start[0] - other[-1].points[-1, 0] < 12 * em and _extent(other) > 3 * em
        ]
        if earlier and _extent(line) > 2 * em:
            min(earlier, key=lambda other: hypot(*(other[-1].points[-1] - start))).extend(line)
        else:
            lines.append(line)
    return lines


def _extent(line: list[Line]) -> float:
    return float(line[-1].points[-1, 0] - line[0].points[0, 0])


def _heading(points: np.ndarray) -> np.ndarray:
    step = points[-1] - points[0]
    return np.asarray(step / (hypot(*step) or 1.0))


def _cross(first: np.ndarray, second: np.ndarray) -> float:
    return float(first[0] * second[1] - first[1] * second[0])
