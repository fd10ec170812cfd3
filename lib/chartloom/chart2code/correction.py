"""Puts measured values in the place of a model's estimates. A model names things well, and measures badly."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from chartloom.chart import Chart, Point, Series
from chartloom.chart.numbers import round_to
from chartloom.reading.doubts import REAL
from chartloom.reading.marks.traces import Datum
from chartloom.reading.reading import Reading
from chartloom.reading.verify.alignment import align
from chartloom.reading.verify.pairing import Pairing
from chartloom.reading.verify.tolerance import Tolerance

_NEAR = 0.1  # of the largest value, within which an estimate means its mark
_SAME = 0.02  # likewise, within which a printed number is the mark's label
_MOST = 0.8  # of a curve's samples, that must be near for it to be the measured curve


@dataclass(frozen=True)
class Correction:
    chart: Chart
    measured: int  # how many of its values now come from a mark
    explained: float  # the share of the marks that the model had put a value near


def correct(chart: Chart, source: Reading, printed: Collection[float] = ()) -> Correction:
    """Where the reading is in doubt, only estimates near their marks are replaced. `printed` numbers are kept."""
    alignment = align(chart, source)
    is_sound = all(doubt.weight < REAL for doubt in source.doubts)
    corrected, measured, explained = {}, 0, 0
    for pair in alignment.pairs:
        largest = Tolerance.of(pair.trace, source, by_eye=True).largest
        if _follows_curve(pair, _NEAR * largest):
            points, taken, near = [_measured(datum) for datum in pair.trace.data], *[len(pair.trace.data)] * 2
        else:
            points, taken, near = _point_by_point(pair, largest, is_sound, not source.pixel, printed)
        name = pair.series.name or pair.trace.name
        corrected[id(pair.series)] = replace(pair.series, name=name, points=tuple(points))
        measured, explained = measured + taken, explained + near
    series: list[Series] = [corrected.get(id(series), series) for series in alignment.chart.series]
    marks = sum(len(trace.data) for trace in source.traces)
    return Correction(replace(alignment.chart, series=tuple(series)), measured, explained / max(marks, 1))


def _measured(datum: Datum) -> Point:
    value = datum.printed.value if datum.printed else round_to(datum.measured, datum.error)
    return Point(datum.x or "", value, datum.x_value, printed=datum.printed is not None, at=datum.box.center)


def _follows_curve(pair: Pairing, reach: float) -> bool:
    """Whether the series is a sample of the trace, at other places than its marks."""
    data, points = pair.trace.data, pair.series.points
    if pair.trace.mark not in ("line", "area") or len(pair.marks) > _MOST * len(data):
        return False
    if any(datum.x_value is None for datum in data) or any(point.x_value is None for point in points):
        return False
    xs, ys = np.array(sorted((datum.x_value or 0, datum.value) for datum in data)).T
    own_xs, own_ys = np.array(sorted((point.x_value or 0, point.y) for point in points)).T
    slack = _NEAR * (xs[-1] - xs[0])
    has_same_ends = abs(own_xs[0] - xs[0]) <= slack and abs(own_xs[-1] - xs[-1]) <= slack
    return bool(has_same_ends and (abs(np.interp(own_xs, xs, ys) - own_ys) <= reach).mean() >= _MOST)


def _point_by_point(
    pair: Pairing, largest: float, is_sound: bool, has_exact_text: bool, printed: Collection[float]
) -> tuple[list[Point], int, int]:
    """The points, how many were given a mark's value, and how many were near it."""
    points, total = list(pair.series.points), sum(point.y for point in pair.series.points)
    factor = sum(datum.value for datum in pair.trace.data) / total if pair.trace.mark == "pie" and total else 1.0
    gaps = {index: abs(points[index].y * factor - datum.value) for index, datum in pair.marks.items()}
    near = [index for index, gap in gaps.items() if gap <= _NEAR * largest]
    taken = list(gaps) if is_sound else near
    if pair.trace.mark == "pie" and len(taken) < len(points):  # shares and values must not be mixed
        return points, 0, len(near)
    for index in taken:
        own, mark = points[index], _measured(pair.marks[index])
        if not mark.printed and own.y in printed and abs(own.y - mark.y) <= _SAME * largest:
            mark = replace(mark, y=own.y, printed=True)  # a label that the reader did not tie to its mark
        takes_place = not pair.by_order and (has_exact_text or pair.trace.mark in ("scatter", "bubble"))
        placed = replace(own, x=mark.x, x_value=mark.x_value) if takes_place else own
        points[index] = replace(placed, y=mark.y, printed=mark.printed, at=mark.at)
    return points, len(taken), len(near)
