"""Checks a Chart against the marks that were measured in its source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Literal

from rapidfuzz.distance import Levenshtein

from chartloom.chart import Chart, Point, Series
from chartloom.chart.numbers import format_number
from chartloom.reading.doubts import GRAVE, REAL, Doubt, quoted
from chartloom.reading.grouping import cheapest_pairs
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.reading import Reading
from chartloom.reading.values import AGREEMENT

Answer = Literal["agrees", "disagrees", "cannot judge"]

_VECTOR_PRIOR, _PIXEL_PRIOR = 0.99, 0.97  # confidence where nothing is amiss
_SAME_NAME = 0.35  # normalised edit distance


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    confidence: float  # that the chart is right in every value
    reason: str = ""


def verify(chart: Chart, source: Reading | None) -> Verdict:
    """Whether `chart`, from any reader, is what `source` shows.

    It agrees only if every point lands on a mark, every mark has its point, and the source itself holds no doubt:
    its ticks fit one scale, its labels match its geometry, its legend is matched and no ink is left over.
    """
    if source is None or source.chart is None:
        return Verdict("cannot judge", 0.0, source.doubts[0].reason if source and source.doubts else "no axes could be fitted")
    conflicts = _conflicts(chart, source.traces)
    doubts = sorted([*conflicts, *source.doubts], reverse=True)
    confidence = round((_PIXEL_PRIOR if source.pixel else _VECTOR_PRIOR) * prod(1 - doubt.weight for doubt in doubts), 3)
    reason = "; ".join(doubt.reason for doubt in doubts[:3] if doubt.weight >= REAL)
    if not reason:
        return Verdict("agrees", confidence)
    sound = all(doubt.weight < REAL for doubt in source.doubts)
    return Verdict("disagrees" if sound else "cannot judge", confidence, reason)


def _conflicts(chart: Chart, traces: Sequence[Trace]) -> list[Doubt]:
    compared: dict[tuple[int, int], tuple[list[Point], int]] = {}
    if len(chart.series) == len(traces):  # the usual order spares comparing every pair
        compared = {(i, i): _misses(series, traces[i]) for i, series in enumerate(chart.series)}
    if not compared or any(off or left or chart.series[i].name != traces[i].name for (i, _), (off, left) in compared.items()):
        compared = {(i, j): _misses(series, trace) for i, series in enumerate(chart.series) for j, trace in enumerate(traces)}
    pairs = cheapest_pairs(
        (len(off) + left + _name_distance(chart.series[i].name, traces[j].name), i, j) for (i, j), (off, left) in compared.items()
    )
    doubts = []
    if len(chart.series) != len(traces):
        doubts.append(Doubt(GRAVE, f"the table has {len(chart.series)} series but {len(traces)} are drawn"))
    for i, j in pairs:
        name, (off, left) = chart.series[i].name, compared[i, j]
        if off:
            where = quoted([f"{point.x}: {format_number(point.y)}" for point in off])
            doubts.append(Doubt(GRAVE, f"no mark is drawn at {where}" + (f" in {quoted([name])}" if name else "")))
        elif left:
            doubts.append(Doubt(GRAVE, f"{left} drawn marks are missing from the table"))
        if traces[j].name and _name_distance(name, traces[j].name) > _SAME_NAME:
            doubts.append(Doubt(GRAVE, f"the series called {quoted([name])} is drawn as {quoted([traces[j].name])}"))
    return doubts


def _name_distance(first: str, second: str) -> float:
    return Levenshtein.normalized_distance(first.casefold(), second.casefold())


def _misses(series: Series, trace: Trace) -> tuple[list[Point], int]:
    """The points that land on no mark, and how many marks no point lands on."""
    free: dict[str, list[Datum]] = defaultdict(list)
    for datum in trace.data:
        free[datum.x or ""].append(datum)
    # A pie may be given as its values or as their shares.
    total = sum(point.y for point in series.points)
    factors = [1.0, sum(datum.measured for datum in trace.data) / total] if trace.mark == "pie" and total else [1.0]
    off = []
    for point in series.points:
        for x in (point.x,) if point.x in free else _similar(point, trace):
            hit = next((d for d in free[x] for factor in factors if _lands(point.y * factor, d)), None)
            if hit is not None:
                free[x].remove(hit)
                break
        else:
            off.append(point)
    return off, sum(map(len, free.values()))


def _similar(point: Point, trace: Trace) -> list[str]:
    known = [datum.x_value for datum in trace.data if datum.x_value is not None]
    if point.x_value is not None and known:
        slack = 0.005 * (max(known) - min(known))
        return [d.x or "" for d in trace.data if d.x_value is not None and abs(d.x_value - point.x_value) <= slack]
    names = {datum.x or "" for datum in trace.data}
    return sorted((x for x in names if _name_distance(x, point.x) <= _SAME_NAME), key=lambda x: _name_distance(x, point.x))


def _lands(value: float, datum: Datum) -> bool:
    rounding = 0.51 * datum.printed.step if datum.printed else 0.0
    return abs(value - datum.measured) <= AGREEMENT * datum.error + rounding
