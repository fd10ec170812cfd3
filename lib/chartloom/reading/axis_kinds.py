"""Whether numbered labels are a scale, or only the names of categories."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.chart.dates import position_of
from chartloom.reading.layout.categories import Label
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.marks.columns import bars_touch
from chartloom.reading.marks.traces import Trace
from chartloom.scene import Box

_ON_LABEL = 0.3  # periods between a mark and the label that it stands on


def onto_marks(ruler: Ruler, places: Sequence[float], period: float) -> Ruler:
    """Ticks that all stand the same small way off the marks are meant to be on them.

    Tick marks may be rounded to a screen's pixels. Labels without them may be further off, most of all slanted ones.
    """
    if len(places) < 2:
        return ruler
    slanted = any(10 < abs(tick.text.angle) < 80 for tick in ruler.ticks)
    nearest = [min(places, key=lambda place: abs(place - tick.position)) for tick in ruler.ticks]
    one_each = slanted and len(places) == len(ruler.ticks) > max(3, ruler.snapped + 1)
    if one_each:  # a slanted label reaches far enough to catch the edge of a bar for its tick
        nearest, ruler = sorted(places), replace(ruler, snapped=0)
    offsets = np.array(nearest) - [tick.position for tick in ruler.ticks]
    shift = float(np.median(offsets))
    steady = np.abs(offsets - shift) <= (
        min(0.08 * ruler.em, 0.05 * period) if ruler.snapped else min(0.25 * ruler.em, 0.2 * period)
    )
    farthest = ruler.em * (0.08 if ruler.snapped else 2 if slanted else 0.3)
    if (
        steady.mean() < 0.7
        or steady.sum() < 2
        or abs(shift) > min((0.9 if one_each else 0.45) * period, farthest)
        or (ruler.snapped and ruler.scale.kind == "date")
    ):
        return ruler
    return ruler.refitted(
        [tick._replace(position=place) for tick, place, on in zip(ruler.ticks, nearest, steady, strict=True) if on]
    )


def labels_on_ticks(labels: list[Label], ruler: Ruler, pixel: float) -> list[Label]:
    """Move labels onto their ticks, and let an even axis outvote a misread one."""
    ticks = {tick.text: tick for tick in ruler.ticks}
    labels = [
        label._replace(at=ticks[label.parts[0]].position) if label.parts[0] in ticks else label for label in labels
    ]
    covered = {part for label in labels for part in label.parts}
    if len(covered & set(ticks)) < len(ticks) / 2 and len(labels) < 2 * len(ticks):
        labels, covered = [], set()
    labels += [
        Label(t.text.content, t.position, (t.text,))
        for t in ruler.ticks
        if t.text not in covered and all(abs(t.position - label.at) > 0.3 * ruler.step for label in labels)
    ]
    whole = ruler.scale.kind == "linear" and all(tick.text.content.isdigit() for tick in ruler.ticks)
    if pixel and whole and len(ticks) >= max(4, 0.6 * len(labels)):
        for index, label in enumerate(labels):
            value = ruler.scale.value_at(label.at)
            wanted = str(round(value))
            if label.parts[0] not in ticks and len(label.text) <= len(wanted) + 1 and not label.text.startswith(wanted):
                shared = sum(a == b for a, b in zip(label.text, wanted, strict=False))
                if abs(value - round(value)) < 0.3 and (
                    label.parts[0].confidence < 0.9 or (shared >= len(wanted) - 1 > 1 and not label.text.isdigit())
                ):
                    labels[index] = label._replace(text=wanted)
    return sorted(labels, key=lambda label: label.at)


def is_no_axis(ruler: Ruler, labels: Sequence[Label], plot: Box) -> bool:
    """Whether a row of numbers with no ticks is something else, such as printed values, given the axis' own labels."""
    if (
        (ruler.snapped and not plot.contains(ruler.box))
        or len(labels) < 2
        or any(label.parts[0] in ruler.texts for label in labels)
    ):
        return False
    return (
        ruler.box.shared_area(plot) > 0
        or Box.around(label.box for label in labels).distance(plot) < ruler.box.distance(plot)
        or ruler.side != (1 if ruler.dim else -1)
    )


def governs(ruler: Ruler, labels: Sequence[Label], pixel: float) -> bool:
    """Whether the scale holds for the whole axis, rather than for a few categories that happen to count evenly."""
    ticks = {tick.text for tick in ruler.ticks}
    others = [label for label in labels if label.parts[0] not in ticks]
    off = [
        label
        for label in others
        if (value := position_of(label.text)) is None
        or abs(ruler.scale.position_of(value) - label.at) > max(0.3 * ruler.step, label.box.size(ruler.dim) / 2)
    ]
    sure = [label for label in off if label.parts[0].confidence > 0.97 and position_of(label.text) is not None]
    if pixel and not (ruler.scale.kind == "log" and any(label.text == "0" for label in off)):
        return len(off) <= 0.4 * len(labels) and len(sure) <= 0.2 * len(labels)
    return not sure and not pixel and len(off) <= 0.2 * len(labels)


def bars_are_categories(
    bars: Sequence[Trace], places: Sequence[float], period: float, labels: Sequence[Label], dim: int
) -> bool:
    at = np.array([label.at for label in labels])
    away = np.abs(at[:, None] - np.array(places)[None]).min(axis=1)
    within = (at > places[0] - period / 2) & (at < places[-1] + period / 2)
    if bars_touch(bars, period, dim):
        return bool(within.any() and (away[within] < 0.12 * period).mean() > 0.9 and within.mean() > 0.8)
    spacing = float(np.median(np.diff(at))) if len(at) > 1 else period
    if len(at) == len(places) and away.max() < spacing / 2:
        return True
    nearest = [
        (rank, int(np.abs(at - d.place).argmin()), float(np.abs(at - d.place).min()))
        for rank, t in enumerate(bars)
        for d in t.data
    ]
    grouped = (
        len(bars) > 1 and len({n[:2] for n in nearest}) == len(nearest) and max(n[2] for n in nearest) < 0.48 * spacing
    )
    return grouped or bool(within.any() and (away[within] < _ON_LABEL * period).mean() >= 0.7)


def are_periods(ruler: Ruler, places: Sequence[float], period: float, labels: Sequence[Label], pixel: float) -> bool:
    """Months or quarters at even steps are categories, and keep their printed names."""
    names_days = sum(len(re.findall(r"\d+|[^\W\d]{3,}", label.text)) > 2 for label in labels) > len(labels) / 3
    if ruler.scale.kind != "date" or names_days or len(places) < 2:
        return False
    on_labels = all(min(abs(label.at - place) for label in labels) < 0.1 * period for place in places)
    steps = np.diff(places) / period
    months = 12 * period / abs(ruler.scale.slope)
    return on_labels or (
        months > 0.8
        and bool(
            (np.abs(steps - steps.round()) * period <= max(0.002 * period + 0.01 * ruler.em, 2.5 * pixel)).mean()
            > (0.8 if pixel else 0.99)
        )
    )
