"""Checks a Chart against the marks that were measured in its source."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from chartloom.chart import Chart
from chartloom.chart.numbers import format_number
from chartloom.reading.doubts import GRAVE, REAL, SLIGHT, Doubt, quoted
from chartloom.reading.reading import Reading
from chartloom.reading.verify.alignment import Alignment, align
from chartloom.reading.verify.confidence import chance_of_right
from chartloom.reading.verify.names import name_distance, same_name

Answer = Literal["agrees", "disagrees", "cannot judge"]

_FAMILIES = {"bar": "bars", "histogram": "bars", "pie": "a pie", "radar": "a radar", "stock": "candles"}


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
        reason = source.doubts[0].reason if source and source.doubts else "no axes could be fitted"
        return Verdict("cannot judge", 0.0, reason)
    alignment = align(chart, source)
    unsure = list(source.doubts)
    if any(pair.by_order for pair in alignment.pairs) and source.chart.x_axis.scale != "category":
        unsure.append(Doubt(REAL, "the table names its positions, and the axis numbers them"))
    conflicts = list(_conflicts(alignment, source.chart))
    is_merged = len(alignment.chart.series) == 1 < len(chart.series) and not alignment.chart.series[0].name
    groups = [one.name for one in chart.series if one.name and not all(same_name(one.name, p.x) for p in one.points)]
    if is_merged and groups and not conflicts:
        unsure.append(Doubt(REAL, f"one series was measured, so the grouping into {quoted(groups)} is unchecked"))
    doubts = sorted([*conflicts, *unsure], reverse=True)
    confidence = chance_of_right(unsure, conflicts, is_picture=bool(source.pixel))
    reason = "; ".join(doubt.reason for doubt in doubts[:3] if doubt.weight >= REAL)
    if not reason:
        return Verdict("agrees", confidence)
    sound = all(doubt.weight < REAL for doubt in unsure)
    return Verdict("disagrees" if sound else "cannot judge", confidence, reason)


def _conflicts(alignment: Alignment, measured: Chart) -> Iterator[Doubt]:
    """The reasons never give a measured value, so a model that is shown them must still read the picture."""
    tabled, drawn = len(alignment.chart.series), len(alignment.traces)
    if tabled != drawn:
        yield Doubt(GRAVE, f"the table has {tabled} series but {drawn} are drawn")
    for pair in alignment.pairs:
        name, own_name = pair.series.name, pair.trace.name
        within = f" in {quoted([name])}" if name else ""
        kind, own_kind = (_FAMILIES.get(mark, "points or a line") for mark in (pair.series.mark, pair.trace.mark))
        if kind != own_kind:
            yield Doubt(GRAVE, f"the table has {kind} where the picture has {own_kind}")
        if pair.off:
            where = quoted([f"{point.x}: {format_number(point.y)}" for point in pair.off])
            yield Doubt(GRAVE, f"no mark is drawn at {where}{within}")
        elif pair.missing:
            yield Doubt(GRAVE, f"{len(pair.missing)} drawn marks are missing from the table")
        elif pair.by_order and measured.x_axis.scale == "category":
            yield Doubt(GRAVE, f"the categories{within} are not those that are printed")
        if own_name and not name:
            yield Doubt(SLIGHT, f"the series {quoted([own_name])} has no name in the table")
        elif own_name and not _is_called(name, own_name, alignment):  # a lone series cannot be mistaken for another
            weight = GRAVE if drawn > 1 else SLIGHT
            yield Doubt(weight, f"the series called {quoted([name])} is drawn as {quoted([own_name])}")


def _is_called(name: str, own_name: str, alignment: Alignment) -> bool:
    distance = name_distance(name, own_name)
    return same_name(name, own_name) and all(distance <= name_distance(name, t.name) for t in alignment.traces)
