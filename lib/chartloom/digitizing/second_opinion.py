"""Weighs a model's reading of a chart against the one that was measured. The better-supported one wins."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from chartloom.chart import Chart, Point
from chartloom.chart.numbers import Number, format_number
from chartloom.chart2code.correction import correct
from chartloom.found import FoundChart
from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.looks import Look
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.reading import Reading
from chartloom.reading.values import numbers_in
from chartloom.reading.verify import verify
from chartloom.scene import Box, Paint

_WELL_SUPPORTED = 0.8  # the share of marks that a model must explain, or of its values that must be printed
_UNCHECKED, _ALL_PRINTED = 0.3, 0.7  # the confidence of a model's table with no marks to check it against


def evidence_of(found: FoundChart) -> list[Reading]:
    """What was measured, as `verify` takes it. It is small enough to send to the model's machine."""
    if found.chart is None:
        return []
    box = found.bbox or Box(0, 0, 0, 0)
    traces = [Trace(one.mark, Look(Paint()), list(map(_datum, one.points)), one.name) for one in found.chart.series]
    doubt = Doubt(max(1 - found.confidence, REAL), found.reason)
    doubts = [] if found.status == "verified" else [doubt]
    return [Reading(found.kind, box, box, 0.0, float(found.method == "pixels"), found.chart, traces, doubts)]


def _datum(point: Point) -> Datum:
    step = 10.0 ** int(Decimal(format_number(point.y)).as_tuple().exponent)
    datum = Datum(0.0, 0.0, Box.at(*point.at or (0, 0)), x=point.x, x_value=point.x_value, measured=point.y)
    datum.printed = Number(point.y, "", step) if point.printed else None
    return datum


def better_supported(found: FoundChart, proposed: Chart, prefers_model: bool = False) -> FoundChart:
    """`prefers_model` settles a tie. A model's chart is verified only where every value now rests on a sound mark."""
    printed = _printed_values(found)
    if found.chart is None:
        return _unmeasured(found, proposed, printed)
    (evidence,) = evidence_of(found)
    correction = correct(proposed, evidence, printed)
    chart = _with_details(correction.chart, found.chart)
    verdict = verify(chart, replace(evidence, doubts=[]))
    if found.status == "verified":
        is_as_good = verdict.answer == "agrees" and prefers_model
        return replace(found, chart=chart, method="model", kind=chart.kind) if is_as_good else found
    if correction.explained >= _WELL_SUPPORTED:
        if _table(chart) == _table(found.chart) and not prefers_model:
            return noted(found, "a model read the same")
        count = sum(len(series.points) for series in chart.series)
        reason = f"read by a model, with {correction.measured} of its {count} values measured; {found.reason}"
        confidence = max(found.confidence, _UNCHECKED)
        return replace(found, chart=chart, method="model", kind=chart.kind, confidence=confidence, reason=reason)
    share = _printed_share(proposed, printed)
    if share >= _WELL_SUPPORTED and share > _printed_share(found.chart, printed):
        return _unmeasured(found, proposed, printed)
    return noted(found, f"a model's reading was set aside, for it fits {correction.explained:.0%} of the marks")


def noted(found: FoundChart, note: str) -> FoundChart:
    return found if found.status == "verified" else replace(found, reason="; ".join(filter(None, [found.reason, note])))


def _unmeasured(found: FoundChart, proposed: Chart, printed: set[float]) -> FoundChart:
    share = _printed_share(proposed, printed)
    support = f", though {share:.0%} of its values are printed in the chart" if share else ""
    return replace(
        found,
        chart=proposed,
        method="model",
        kind=proposed.kind,
        status="unverified",
        confidence=round(_UNCHECKED + share * (_ALL_PRINTED - _UNCHECKED), 3),
        reason=f"read by a model, and no marks could be measured to check it{support}",
    )


def _printed_values(found: FoundChart) -> set[float]:
    """Without the axes' ticks, which a table of round guesses would match."""
    texts = found.scene.texts if found.scene else []
    ticks = {tick.text for ruler in find_rulers(texts) for tick in ruler.ticks} if texts else set()
    return {number.value for text in texts if text not in ticks for number in numbers_in(text, ".")}


def _printed_share(chart: Chart, printed: set[float]) -> float:
    """Of distinct values, so that one printed number does not vouch for many."""
    points = [point for series in chart.series for point in series.points]
    values = {point.y for point in points}
    return len(values & (printed | {point.y for point in points if point.printed})) / max(len(values), len(points) / 2)


def _table(chart: Chart) -> set[tuple[str, str, float]]:
    return {(series.name, point.x, point.y) for series in chart.series for point in series.points}


def _with_details(chart: Chart, measured: Chart) -> Chart:
    """Error bars, titles and units that were measured or read, where the model gave none."""
    own = {(point.at or (0, 0), point.y): point for series in measured.series for point in series.points}

    def detailed(point: Point) -> Point:
        mark = own.get((point.at, point.y)) if point.at else None
        return replace(point, y_low=mark.y_low, y_high=mark.y_high) if mark else point

    x_axis, y_axis = (
        replace(axis, title=axis.title or known.title, unit=axis.unit or known.unit)
        for axis, known in ((chart.x_axis, measured.x_axis), (chart.y_axis, measured.y_axis))
    )
    series = tuple(replace(one, points=tuple(map(detailed, one.points))) for one in chart.series)
    return replace(chart, series=series, title=chart.title or measured.title, x_axis=x_axis, y_axis=y_axis)
