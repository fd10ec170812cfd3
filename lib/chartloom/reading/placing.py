"""Gives each mark its x: a category, a number or a date."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

import numpy as np

from chartloom.chart import Scale
from chartloom.chart.dates import date_at, fractional_year, parse_date, position_of
from chartloom.chart.numbers import format_number, parse_number
from chartloom.reading.doubts import GRAVE, REAL, SLIGHT, Doubt, quoted
from chartloom.reading.grouping import chains
from chartloom.reading.layout.categories import Label, find_labels, labels_among_marks
from chartloom.reading.layout.plots import Plot
from chartloom.reading.layout.rulers import Ruler
from chartloom.reading.layout.sequences import fill_in
from chartloom.reading.marks.sampling import choose_points, sample_bends, sample_on_ruler
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.precision import DRIFT, position_error, tidy
from chartloom.scene import Box, Text

_ON_LABEL = 0.3  # periods between a mark and the label that it stands on
_TOUCHING = 0.88  # of the period, filled by a histogram's bins
_MOST_SLOTS = 2000
_UNSURE_TEXT = 0.8


@dataclass
class Placement:
    scale: Scale
    labels: list[Label]
    ruler: Ruler | None = None
    doubts: list[Doubt] = field(default_factory=list)


def place_marks(traces: Sequence[Trace], plot: Plot, dim: int, texts: Sequence[Text], pixel: float) -> Placement:
    """`dim` is the direction of the categories."""
    ruler = next(iter(plot.along(dim)), None)
    bars = [trace for trace in traces if trace.mark == "bar"]
    if ruler is not None and ruler.scale.kind == "date" and not bars:
        sample_on_ruler(traces, ruler, pixel)
    places, period = _bar_groups(bars, dim) if bars else _columns(traces, plot, pixel)
    box = Box.around([plot.box, *(datum.box for trace in bars for datum in trace.data)])
    labels = find_labels(texts, box, dim, plot.em, places, period)
    if ruler is not None and ruler not in plot.borrowed and len(labels) > 1 and not any(label.parts[0] in ruler.texts or position_of(label.text) is not None for label in labels):
        between = Box.around(label.box for label in labels).distance(plot.box) < ruler.box.distance(plot.box)
        ruler = None if between and not ruler.snapped else ruler  # a row of numbers beyond the labels is no axis
    if ruler is not None:
        ruler = ruler if ruler.snapped else _onto_marks(ruler, places, period)
        labels = _corrected(labels, ruler, pixel)
        scattered = pixel and all(trace.mark == "scatter" for trace in traces) and len(ruler.ticks) > 2
        if not scattered and not _governs(ruler, labels, pixel):
            ruler = None
    if bars and ruler is None and len(labels) < 0.6 * len(places) and len(places) < 60:
        columns = [min((d for t in bars for d in t.data), key=lambda d: abs(d.place - place)).box for place in places]  # noqa: B023
        labels = labels_among_marks(texts, columns, dim, plot.em) or labels
    if ruler is not None and not _are_periods(ruler, places, period, labels, pixel) and not (bars and _bars_are_categories(bars, places, period, labels, dim)):
        if bars and _touch(bars, period, dim):
            for trace in bars:
                trace.mark = "histogram"
                trace.data = [datum for datum in trace.data if datum.box.size(1 - dim) > 1e-3 * plot.em]
        _place_on_ruler(traces, ruler, plot, pixel)
        return Placement(ruler.scale.kind, labels, ruler)
    return _place_on_labels(traces, labels, places, period, plot, dim, pixel)


def _bar_groups(bars: Sequence[Trace], dim: int) -> tuple[list[float], float]:
    """The centre of each category's bars, and the distance between categories."""
    thickness = median(datum.box.size(dim) for trace in bars for datum in trace.data)
    columns = chains([(datum.place, rank) for rank, trace in enumerate(bars) for datum in trace.data], lambda c: c[0], 0.25 * thickness)
    centres = [column[0][0] for column in columns]
    if len(centres) == 1:
        return centres, 2 * thickness
    gaps = [b - a for a, b in pairwise(centres)]
    repeats = [b - a for trace in bars for a, b in pairwise(sorted(d.place for d in trace.data)) if b - a > 0.25 * thickness]
    tight = min(gaps)
    period = float(np.quantile(repeats, 0.3)) if repeats else median(gaps)
    stacked_only = len({column[0][1] for column in columns}) == 1 or median(map(len, columns)) > 1.5 and max(gaps) < 1.25 * tight
    clustered = tight < 1.3 * thickness and max(gaps) > 1.25 * tight and period > 1.4 * tight
    if stacked_only or not (clustered or (period > 1.6 * tight and max(gaps) <= 1.25 * tight and len(repeats) >= len(centres) / 2)):
        return centres, median(gaps)
    groups = [[columns[0]]]
    for column in columns[1:]:
        last = groups[-1]
        repeated = any(column[0][1] == other[0][1] for other in last)
        if repeated or column[0][0] - last[-1][0][0] > 1.25 * tight + 0.05 * thickness:
            groups.append([])
        groups[-1].append(column)
    return [(group[0][0][0] + group[-1][0][0]) / 2 for group in groups], period


def _columns(traces: Sequence[Trace], plot: Plot, pixel: float) -> tuple[list[float], float]:
    columns = chains([datum.place for trace in traces for datum in trace.data], float, max(0.02 * plot.em, 2.5 * pixel))
    places = [median(column) for column in columns]
    if len(places) < 2 or len(places) > _MOST_SLOTS:
        return places[:1], max(plot.box.width, plot.box.height) / 6
    return places, median(b - a for a, b in pairwise(places))


def _onto_marks(ruler: Ruler, places: Sequence[float], period: float) -> Ruler:
    """Without tick marks, labels that all stand the same small way off the marks are meant to be on them."""
    if len(places) < 3:
        return ruler
    nearest = [min(places, key=lambda place: abs(place - tick.position)) for tick in ruler.ticks]  # noqa: B023
    offsets = np.array(nearest) - [tick.position for tick in ruler.ticks]
    shift = float(np.median(offsets))
    steady = np.abs(offsets - shift) <= min(0.25 * ruler.em, 0.2 * period)
    slanted = any(10 < abs(tick.text.angle) < 80 for tick in ruler.ticks)
    if steady.mean() < 0.7 or abs(shift) > min(0.45 * period, ruler.em * (2 if slanted else 0.3)):
        return ruler
    return ruler.refitted([tick._replace(position=place) for tick, place, on in zip(ruler.ticks, nearest, steady, strict=True) if on])


def _corrected(labels: list[Label], ruler: Ruler, pixel: float) -> list[Label]:
    """Move labels onto their ticks, and let an even axis outvote a misread one."""
    ticks = {tick.text: tick for tick in ruler.ticks}
    labels = [label._replace(at=ticks[label.parts[0]].position) if label.parts[0] in ticks else label for label in labels]
    covered = {part for label in labels for part in label.parts}
    if len(covered & set(ticks)) < len(ticks) / 2 and len(labels) < 2 * len(ticks):
        labels, covered = [], set()
    low, high = min((label.at for label in labels), default=0), max((label.at for label in labels), default=0)
    labels += [Label(t.text.content, t.position, (t.text,)) for t in ruler.ticks if t.text not in covered and all(abs(t.position - label.at) > 0.3 * ruler.step for label in labels)]
    whole = ruler.scale.kind == "linear" and all(tick.text.content.isdigit() for tick in ruler.ticks)
    if pixel and whole and len(ticks) >= max(4, 0.6 * len(labels)):
        for index, label in enumerate(labels):
            value = ruler.scale.value_at(label.at)
            wanted = str(round(value))
            if label.parts[0] not in ticks and len(label.text) <= len(wanted) + 1 and not label.text.startswith(wanted):
                shared = sum(a == b for a, b in zip(label.text, wanted, strict=False))
                if abs(value - round(value)) < 0.3 and (label.parts[0].confidence < 0.9 or (shared >= len(wanted) - 1 > 1 and not label.text.isdigit())):
                    labels[index] = label._replace(text=wanted)
    return sorted(labels, key=lambda label: label.at)


def _governs(ruler: Ruler, labels: Sequence[Label], pixel: float) -> bool:
    """Whether the scale holds for the whole axis, rather than for a few categories that happen to count evenly."""
    ticks = {tick.text for tick in ruler.ticks}
    others = [label for label in labels if label.parts[0] not in ticks]
    off = [
        label
        for label in others
        if (value := position_of(label.text)) is None or abs(ruler.scale.position_of(value) - label.at) > max(0.3 * ruler.step, label.box.size(ruler.dim) / 2)
    ]
    sure = [label for label in off if label.parts[0].confidence > 0.97 and position_of(label.text) is not None]
    if pixel:
        return len(off) <= 0.4 * len(labels) and len(sure) <= 0.2 * len(labels)
    return not sure and len(off) <= 0.2 * len(labels)


def _touch(bars: Sequence[Trace], period: float, dim: int) -> bool:
    def touches(trace: Trace) -> bool:
        boxes = sorted((datum.box for datum in trace.data), key=lambda box: box.mid(dim))
        shares = [(a.size(dim) + b.size(dim)) / 2 / max(b.mid(dim) - a.mid(dim), 1e-9) for a, b in pairwise(boxes)]
        return len(shares) >= 2 and median(shares) >= _TOUCHING

    return touches(max(bars, key=lambda trace: len(trace.data)))


def _bars_are_categories(bars: Sequence[Trace], places: Sequence[float], period: float, labels: Sequence[Label], dim: int) -> bool:
    at = np.array([label.at for label in labels])
    away = np.abs(at[:, None] - np.array(places)[None]).min(axis=1)
    within = (at > places[0] - period / 2) & (at < places[-1] + period / 2)
    if _touch(bars, period, dim):
        return bool(within.any() and (away[within] < 0.12 * period).mean() > 0.9 and within.mean() > 0.8)
    spacing = float(np.median(np.diff(at))) if len(at) > 1 else period
    if len(at) == len(places) and away.max() < spacing / 2:
        return True
    nearest = [(rank, int(np.abs(at - d.place).argmin()), float(np.abs(at - d.place).min())) for rank, t in enumerate(bars) for d in t.data]
    grouped = len(bars) > 1 and len({n[:2] for n in nearest}) == len(nearest) and max(n[2] for n in nearest) < 0.48 * spacing
    return grouped or bool(within.any() and (away[within] < _ON_LABEL * period).mean() >= 0.7)


def _are_periods(ruler: Ruler, places: Sequence[float], period: float, labels: Sequence[Label], pixel: float) -> bool:
    """Months or quarters at even steps are categories, and keep their printed names."""
    if ruler.scale.kind != "date" or any(parse_date(label.text, True) and sum(map(str.isdigit, label.text)) > 4 and not label.text[0] == "Q" for label in labels):
        return False
    if len(places) < 2:
        return False
    on_labels = all(min(abs(label.at - place) for label in labels) < 0.1 * period for place in places)
    steps = np.diff(places) / period
    months = 12 * period / abs(ruler.scale.slope)
    return on_labels or months > 0.8 and bool((np.abs(steps - steps.round()) * period <= max(0.003 * period, 2.5 * pixel)).mean() > (0.8 if pixel else 0.99))


def _place_on_ruler(traces: Sequence[Trace], ruler: Ruler, plot: Plot, pixel: float) -> None:
    sample_on_ruler(traces, ruler, pixel)
    error = position_error(ruler, plot.em, pixel) * (2.5 if pixel else 1)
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
            datum.x, datum.x_value = name if name.endswith(("*", "%")) else format_number(value), value


def _place_on_labels(traces: Sequence[Trace], labels: list[Label], places: list[float], period: float, plot: Plot, dim: int, pixel: float) -> Placement:
    placement = Placement("category", labels)
    if not labels:
        for trace in traces:
            if trace.traced:
                sample_bends(trace, 1 - dim, pixel)
            for index, datum in enumerate(sorted(trace.data, key=lambda datum: datum.place), 1):
                datum.x = str(1 + int(np.abs(np.array(places) - datum.place).argmin()) if len(places) > 1 else index)
        placement.doubts.append(Doubt(GRAVE, "no category labels were found, so x only counts the marks"))
        return placement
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
                anchor = at[int(np.abs(np.array(places) - anchor).argmin())] if np.abs(at - places).max() < spacing / 2 else anchor
            nearest = int(np.abs(at - anchor).argmin())
            datum.x, datum.x_value = slots[nearest].text, position_of(slots[nearest].text)
            strays += abs(at[nearest] - anchor) > (0.55 if trace.mark == "bar" else 0.42) * spacing
    repeated = [x or "" for trace in traces if trace.mark != "scatter" and (trace.name or trace.mark != "bar" or len(traces) == 1) for x, n in Counter(d.x for d in trace.data).items() if n > 1]
    if strays or repeated:
        placement.doubts.append(Doubt(GRAVE, f"the marks do not line up with the category labels{' near ' + quoted(repeated) if repeated else ''}"))
    if unsure := [label.text for label in labels if min(part.confidence for part in label.parts) < _UNSURE_TEXT and label.text == label.parts[0].content]:
        placement.doubts.append(Doubt(REAL, f"the label {quoted(unsure)} may be misread"))
    return placement


def _with_unprinted(labels: list[Label], places: list[float], period: float, traces: Sequence[Trace], dim: int, pixel: float) -> list[Label]:
    """The labels, and those of a sequence that the axis leaves out."""
    if len(labels) < 2 or len(places) < 2:
        return labels
    first, last = min(places[0], labels[0].at), max(places[-1], labels[-1].at)
    spacing = median(b.at - a.at for a, b in pairwise(labels))
    period = spacing / max(round(spacing / period), 1)
    marks = np.array(sorted([*places, *(label.at for label in labels)]))
    # Count slots from mark to mark, so that a small error in the period does not add up.
    own = np.array(places)
    indexes = np.concatenate([[0], np.cumsum((np.diff(own) / period).round())])
    if indexes[-1] < 1:
        return labels
    period, origin = np.polyfit(indexes, own, 1)
    low, high = round((first - origin) / period), round((last - origin) / period)
    known = {round((label.at - origin) / period) - low: label for label in labels}
    if high - low + 1 <= len(labels) or len(known) < len(labels) or high - low > _MOST_SLOTS or np.abs(origin + indexes * period - own).max() > 0.35 * period:
        return labels
    names = fill_in({slot: label.text for slot, label in known.items()}, high - low + 1)
    if names is None:
        return labels
    return [Label(name, origin + (slot + low) * period, known[slot].parts if slot in known else ()) for slot, name in enumerate(names)]
