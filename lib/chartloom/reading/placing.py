"""Gives each mark its x: a category, a number or a date."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np

from chartloom.chart import Scale
from chartloom.chart.dates import date_at, fractional_year, position_of
from chartloom.chart.numbers import format_number
from chartloom.reading.axis_kinds import (
    are_periods,
    bars_are_categories,
    governs,
    is_no_axis,
    labels_on_ticks,
    onto_marks,
)
from chartloom.reading.doubts import GRAVE, REAL, Doubt, quoted
from chartloom.reading.layout.categories import Label, find_labels, labels_among_marks
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.sequences import fill_in
from chartloom.reading.marks.columns import bar_groups, bars_touch, point_columns
from chartloom.reading.marks.sampling import are_years, choose_points, sample_bends, sample_on_ruler
from chartloom.reading.marks.traces import Trace
from chartloom.reading.precision import DRIFT, position_error, tidy
from chartloom.scene import Box, Scene, Text

_MOST_LINES = 6  # of one label
_MOST_SLOTS = 2000
_UNSURE_TEXT = 0.8
NO_LABELS = Doubt(GRAVE, "no category labels were found, so x only counts the marks")


@dataclass
class Placement:
    scale: Scale
    labels: list[Label]
    ruler: Ruler | None = None
    doubts: list[Doubt] = field(default_factory=list)


def place_marks(traces: Sequence[Trace], plot: Plot, dim: int, texts: Sequence[Text], scene: Scene) -> Placement:
    """`dim` is the direction of the categories, and `texts` are those that nothing else has claimed."""
    pixel = scene.pixel
    ruler = next(iter(plot.along(dim)), None)
    bars = [trace for trace in traces if trace.mark == "bar"]
    scattered = all(trace.mark == "scatter" for trace in traces)
    if ruler is not None and ruler.scale.kind == "date" and not bars:
        sample_on_ruler(traces, ruler, pixel)
        if pixel and not ruler.snapped:  # the bends that were found place the ticks better than their labels do
            sample_on_ruler(traces, onto_marks(ruler, point_columns(traces, plot, pixel)[0], ruler.step), pixel)
    places, period = bar_groups(bars, dim) if bars else point_columns(traces, plot, pixel)
    box = Box.around([plot.box, *(datum.box for trace in bars for datum in trace.data)])
    labels = find_labels(texts, box, dim, plot.em, places, period)
    for values in plot.along(1 - dim):  # spreadsheets put the labels at zero, even where that is inside the plot
        zero = values.scale.origin
        if (
            len(labels) < min(2, len(places))
            and ruler is None
            and values.scale.kind == "linear"
            and box.low(1 - dim) < zero < box.high(1 - dim)
        ):
            positive = box.spanning(1, box.top, zero) if dim == 0 else box.spanning(0, zero, box.right)
            labels = max(labels, find_labels(texts, positive, dim, plot.em, places, period), key=len)
    for panel in plot.in_line:
        if len(labels) < 2 and ruler is None and abs(panel.mid(dim) - box.mid(dim)) < plot.em:
            labels = max(labels, find_labels(scene.texts, panel, dim, plot.em, places, period), key=len)
    if ruler is not None and ruler not in plot.borrowed and not scattered and is_no_axis(ruler, labels, plot.box):
        ruler = None
    if ruler is not None:
        ruler = ruler if scattered else onto_marks(ruler, places, period)
        labels = labels_on_ticks(labels, ruler, pixel)
        if not (pixel and scattered and len(ruler.ticks) > 2) and not governs(ruler, labels, pixel):
            ruler = None
    if bars and ruler is None and len(labels) < 0.6 * len(places) and len(places) < 60:
        columns = [min((d for t in bars for d in t.data), key=lambda d: abs(d.place - place)).box for place in places]
        labels = labels_among_marks(texts, columns, dim, plot.em) or labels
    if (
        ruler is not None
        and not are_periods(ruler, places, period, labels, pixel)
        and not (bars and bars_are_categories(bars, places, period, labels, dim))
    ):
        if bars and bars_touch(bars, period, dim):
            for trace in bars:
                trace.mark = "histogram"
                trace.data = [datum for datum in trace.data if datum.box.size(1 - dim) > 1e-3 * plot.em]
        _place_on_ruler(traces, ruler, plot, pixel)
        doubts = _between_years(traces, ruler) + _beside_own_labels(bars, labels, ruler, period)
        return Placement(ruler.scale.kind, labels, ruler, doubts)
    return _place_on_labels(traces, labels, places, period, plot, dim, pixel)


def _between_years(traces: Sequence[Trace], ruler: Ruler) -> list[Doubt]:
    """Where most points of a traced line fall on whole years, the others are kinks that labels or markers left."""
    for trace in (trace for trace in traces if trace.traced and are_years(ruler)):
        between = [datum.x or "" for datum in trace.data if (datum.x_value or 0) % 1]
        if 0 < len(between) < len(trace.data) / 2:
            return [Doubt(REAL, f"the points at {quoted(between)} lie between the years that the others fall on")]
    return []


def _beside_own_labels(bars: Sequence[Trace], labels: Sequence[Label], ruler: Ruler, period: float) -> list[Doubt]:
    """Numbers that name bars can nearly fit a scale, which then gives a bar another number than the one under it."""
    places = np.array([datum.place for trace in bars for datum in trace.data])
    slack = max(0.1 * period, 0.2 * ruler.em)
    astray = [
        label.text
        for label in labels
        if (value := position_of(label.text)) is not None
        and (np.abs(places - (middle := label.box.mid(ruler.dim))) < slack).any()
        and abs(ruler.scale.position_of(value) - middle) > 2 * slack
    ]
    return [Doubt(REAL, f"the label {quoted(astray)} is not where the axis' scale puts it")] if astray else []


def _place_on_ruler(traces: Sequence[Trace], ruler: Ruler, plot: Plot, pixel: float) -> None:
    sample_on_ruler(traces, ruler, pixel)
    error = position_error(ruler, plot.em, pixel) * 2.5
    names = {tick.value: tick.text.content for tick in ruler.ticks if not ruler.notes}
    for trace in traces:
        places = [datum.place for datum in trace.data]
        errors = [ruler.scale.worth(place, error) for place in places]
        values = [ruler.scale.value_at(place) for place in places]
        if ruler.scale.kind == "date":
            for datum, value, slack in zip(trace.data, values, errors, strict=True):
                day = date_at(value)
                first = date_at(value + 15 / 365).replace(day=1)
                day = first if abs(fractional_year(first) - value) <= slack else day
                datum.x, datum.x_value = day.isoformat(), fractional_year(day)
            continue
        for datum, value in zip(trace.data, tidy(values, errors, 0 if pixel else DRIFT), strict=True):
            name = names.get(value, "")
            datum.x, datum.x_value = (
                name if name.endswith(("*", "%")) or re.search(r" \D", name) else format_number(value),
                value,
            )


def _place_on_labels(
    traces: Sequence[Trace], labels: list[Label], places: list[float], period: float, plot: Plot, dim: int, pixel: float
) -> Placement:
    placement = Placement("category", labels)
    if not labels:
        for trace in traces:
            if trace.traced:
                sample_bends(trace, 1 - dim, pixel)
            for index, datum in enumerate(sorted(trace.data, key=lambda datum: datum.place), 1):
                datum.x = str(1 + int(np.abs(np.array(places) - datum.place).argmin()) if len(places) > 1 else index)
        placement.doubts.append(NO_LABELS)
        return placement
    if (
        pixel
        and all(len(label.text) == 1 for label in labels)
        and sum(label.text.isalpha() for label in labels) > len(labels) / 2
    ):
        labels = [label._replace(text={"0": "O", "1": "I"}.get(label.text, label.text)) for label in labels]
    slots = _with_unprinted(labels, places, period, traces, dim, pixel)
    placement.labels = [slot for slot in slots if slot.parts or places[0] < slot.at < places[-1]]
    at = np.array([slot.at for slot in slots])
    spacing = float(np.median(np.diff(at))) if len(at) > 1 else plot.box.size(dim)
    strays = 0
    for trace in traces:
        if trace.traced:
            choose_points(trace, at.tolist(), 1 - dim, pixel)
        for datum in trace.data:
            anchor = datum.place
            if trace.mark == "bar" and len(places) == len(slots):
                anchor = (
                    at[int(np.abs(np.array(places) - anchor).argmin())]
                    if np.abs(at - places).max() < spacing / 2
                    else anchor
                )
            nearest = int(np.abs(at - anchor).argmin())
            datum.x, datum.x_value = slots[nearest].text, position_of(slots[nearest].text)
            strays += abs(at[nearest] - anchor) > (0.55 if trace.mark == "bar" else 0.42) * spacing
    repeated = [
        x or ""
        for trace in traces
        if trace.mark != "scatter" and (trace.name or trace.mark != "bar" or len(traces) == 1)
        for x, n in Counter(d.x for d in trace.data).items()
        if n > 1
    ]
    if strays or repeated:
        placement.doubts.append(
            Doubt(
                GRAVE,
                f"the marks do not line up with the category labels{' near ' + quoted(repeated) if repeated else ''}",
            )
        )
    if any(len(slot.parts) > _MOST_LINES for slot in slots):
        placement.doubts.append(Doubt(GRAVE, "several category labels were taken for the lines of one"))
    # A slip in a long name still leaves it recognisable.
    if unsure := [
        s.text
        for s in slots
        if s.parts
        and s.text == s.parts[0].content
        and s.parts[0].confidence < (_UNSURE_TEXT if len(s.text.rstrip("*")) == len(s.text) < 6 else 0.65)
    ]:
        placement.doubts.append(Doubt(REAL, f"the label {quoted(unsure)} may be misread"))
    return placement


def _with_unprinted(
    labels: list[Label], places: list[float], period: float, traces: Sequence[Trace], dim: int, pixel: float
) -> list[Label]:
    """The labels, and those of a sequence that the axis leaves out."""
    if len(labels) < 2 or len(places) < 2:
        return labels
    first, last = min(places[0], labels[0].at), max(places[-1], labels[-1].at)
    spacing = median(b.at - a.at for a, b in pairwise(labels))
    period = spacing / max(round(spacing / period), 1)
    # Count slots from mark to mark, so that a small error in the period does not add up.
    own = np.array(places)
    indexes = np.concatenate([[0], np.cumsum((np.diff(own) / period).round())])
    if indexes[-1] < 1:
        return labels
    period, origin = np.polyfit(indexes, own, 1)
    low, high = round((first - origin) / period), round((last - origin) / period)
    known = {round((label.at - origin) / period) - low: label for label in labels}
    if (
        high - low + 1 < len(labels) + (not pixel)
        or len(known) < len(labels)
        or high - low > _MOST_SLOTS
        or np.abs(origin + indexes * period - own).max() > 0.35 * period
    ):
        return labels
    names = fill_in(
        {slot: label.text for slot, label in known.items()},
        high - low + 1,
        {slot for slot, label in known.items() if label.parts[0].confidence < 0.95},
    )
    if names is None:
        return labels
    return [
        Label(name, origin + (slot + low) * period, known[slot].parts if slot in known else ())
        for slot, name in enumerate(names)
    ]
