"""Finds axes: aligned labels whose values follow their positions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from math import log2

from chartloom.chart.dates import fractional_year, month_number, parse_date, parse_dates
from chartloom.chart.numbers import DecimalMark
from chartloom.reading.grouping import chains
from chartloom.reading.layout.categories import anchorings
from chartloom.reading.layout.ruler import Ruler, Tick, tick_value
from chartloom.reading.layout.scales import Scale, ScaleKind, fit_scale
from chartloom.scene import Box, Text

_ALIGNED = 0.3  # text heights between the edges or centres of neighbouring labels
_ON_SCALE = 0.4  # text heights between a label and its place on the scale
_MOST_SKIPPED = 3  # labels in a row that may be misread
_WIDEST_GAP = 4.3  # tick spacings


def find_rulers(texts: Sequence[Text]) -> list[Ruler]:
    """Every run of labels that could be an axis, best first. No two along one direction share a label."""
    labels = [text for text in texts if _could_be_tick(text)]
    found: list[Ruler] = []
    for dim in (0, 1):
        seen = set()
        for row in _aligned(labels, dim):
            if len(row) > 1 and (key := frozenset(row)) not in seen:
                seen.add(key)
                found += _rulers_in(row, dim)
    rulers: list[Ruler] = []
    used: set[tuple[int, Text]] = set()
    for ruler in sorted(found, key=_merit, reverse=True):
        claims = {(ruler.dim, tick.text) for tick in ruler.ticks}
        if not claims & used and len(ruler.strays) <= len(ruler.ticks) + 1:
            used |= claims
            rulers.append(ruler)
    # The top labels of panels side by side line up too, but belong to their own axes.
    longest = {tick.text: len(ruler.ticks) for ruler in reversed(rulers) for tick in ruler.ticks}
    rulers = [r for r in rulers if len(r.ticks) > 3 or sum(longest[tick.text] > len(r.ticks) for tick in r.ticks) < 2]
    # The first label of the next panel is no stray.
    others = {(ruler.dim, tick.text) for ruler in rulers if len(ruler.ticks) > 3 for tick in ruler.ticks}
    return [replace(ruler, strays=tuple(t for t in ruler.strays if (ruler.dim, t) not in others)) for ruler in rulers]


def _merit(ruler: Ruler) -> tuple[int, int, bool, float]:
    is_power = ruler.ticks[0].text.content[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" and "×" not in ruler.ticks[0].text.content
    as_read = sum(tick_value(tick.text, ruler.decimal) == tick.value for tick in ruler.ticks)
    fit = -round(ruler.misfit / ruler.em / 2, 1) - 0.02 * ((ruler.scale.kind == "log") != is_power)
    return len(ruler.ticks), as_read, ruler.decimal == ".", fit


def _could_be_tick(text: Text) -> bool:
    label = text.content
    return len(label) <= 24 and bool(
        tick_value(text) is not None or parse_date(label, False) or parse_date(label, True) or month_number(label)
    )


def _aligned(labels: Sequence[Text], dim: int) -> Iterator[list[Text]]:
    across = 1 - dim
    for edge in (Box.high, Box.mid, Box.low):
        places = {text: edge(text.box, across) for text in labels}
        for row in chains(labels, places.__getitem__, lambda text: _ALIGNED * text.size):
            yield sorted(row, key=lambda text: text.box.mid(dim))


def _rulers_in(row: list[Text], dim: int) -> Iterator[Ruler]:
    decimals: list[DecimalMark] = ["."]
    if any(re.search(r"\d[.,]\d{3}(?!\d)", text.content) for text in row):
        decimals.append(",")
    readings: list[tuple[ScaleKind, DecimalMark, list[float | None]]] = []
    for decimal in decimals:
        values = [tick_value(text, decimal) for text in row]
        readings += [("linear", decimal, values), ("log", decimal, values)]
    if row[0].confidence < 1:
        readings += [("linear", ".", values) for values in _mended(row, readings[0][2])]
    if None in readings[0][2]:
        dates = parse_dates([text.content for text in row])
        readings.append(("date", ".", [fractional_year(day) if day else None for day in dates]))
    for anchors in anchorings(row, dim, -1 if dim else 1):
        for kind, decimal, values in readings:
            ticks = [
                Tick(text, value, anchors[text]) for text, value in zip(row, values, strict=True) if value is not None
            ]
            for run, scale in _runs(ticks, kind, dim):
                yield _with_neighbours(Ruler(dim, tuple(run), scale, decimal), row)


def _mended(row: list[Text], values: list[float | None]) -> Iterator[list[float | None]]:
    """OCR drops decimal points and minus signs, which the other labels on the axis can supply."""
    places = Counter(len(match[1]) for text in row if (match := re.search(r"\d\.(\d+)", text.content)))
    if places and any(text.content.lstrip("-−").isdigit() and len(text.content) > 1 for text in row):
        power = 10 ** places.most_common(1)[0][0]
        values = [
            value and value / (1 if "." in text.content else power) for text, value in zip(row, values, strict=True)
        ]
        yield values
    negative = [i for i, value in enumerate(values) if value is not None and value < 0]
    signs = [value < 0 for value in values if value]
    if (
        sum(a != b for a, b in pairwise(signs)) > 1 and sum(signs) <= len(signs) / 2
    ):  # signs that come and go are tick marks beside the labels
        yield [tick_value(replace(text, content=text.content.lstrip("-−–—.·"))) for text in row]
    if negative and len(negative) < len(values) - 1:
        for lost in (range(negative[-1] + 1), range(negative[0], len(values))):
            signed = [-abs(value) if value and i in lost else value for i, value in enumerate(values)]
            if signed != values:
                yield signed


def _runs(ticks: list[Tick], kind: ScaleKind, dim: int) -> Iterator[tuple[list[Tick], Scale]]:
    """Grow a run from each close pair of labels that no longer run has explained."""
    explained: dict[Tick, int] = {}
    for reach in (1, 2):
        for first in range(len(ticks) - reach):
            a, b = ticks[first], ticks[first + reach]
            if explained.get(a, -1) == explained.get(b, -2) or b.position - a.position < 0.6 * a.text.size:
                continue
            if kind == "log" and not (_is_round(a.value, 2) and _is_round(b.value, 2)):
                continue
            if not 0.6 < a.text.size / b.text.size < 1.6 or not fit_scale(
                kind, [a.value, b.value], [a.position, b.position]
            ):
                continue
            run = [a, b]
            _extend(run, ticks[first + reach + 1 :], kind, dim)
            run.reverse()
            _extend(run, ticks[:first][::-1], kind, dim)
            run.reverse()
            # End labels are often pushed inwards to stay within the plot.
            inner = run[1:-1] if len(run) >= 4 else run
            scale = fit_scale(kind, [tick.value for tick in inner], [tick.position for tick in inner])
            if scale is None or not _plausible(run, kind) or (len(run) == 2 and reach > 1):
                continue
            if all(abs(scale.position_of(end.value) - end.position) < _ON_SCALE * end.text.size / 2 for end in run):
                scale = fit_scale(kind, [tick.value for tick in run], [tick.position for tick in run]) or scale
            else:
                run = [t._replace(position=scale.position_of(t.value)) if t not in inner else t for t in run]
            if len(run) > 3:
                explained.update(dict.fromkeys(run, first))
            yield run, scale


def _extend(run: list[Tick], rest: list[Tick], kind: ScaleKind, dim: int) -> None:
    skipped = 0
    scale = None
    for tick in rest:
        first, last = run[0], run[-1]
        if not skipped:
            scale = fit_scale(kind, [first.value, last.value], [first.position, last.position])
        spacing = abs(last.position - first.position) / (len(run) - 1)
        gap = abs(tick.position - last.position)
        if scale is None or skipped > _MOST_SKIPPED or gap > _WIDEST_GAP * spacing:
            return
        expected = scale.position_of(tick.value)
        outwards = (expected - tick.position) * (1 if tick.position > last.position else -1)
        slack = _ON_SCALE * tick.text.size * (1 + 0.5 * gap / (spacing * (len(run) - 1)))
        flush = tick.text.box.size(dim) / 2 if tick is rest[-1] or len(run) > 2 else 0
        slack = min(slack + flush * (outwards > 0), 0.3 * gap + flush * (outwards > 0) * (tick is rest[-1]))
        if abs(outwards) <= slack and tick.value != last.value and 0.55 < tick.text.size / last.text.size < 1.8:
            run.append(tick)
            skipped = 0
        else:
            skipped += 1


@lru_cache(1024)
def _digits(value: float) -> int:
    return len(f"{abs(value):.6e}".partition("e")[0].replace(".", "").rstrip("0"))


def _is_round(value: float, digits: int) -> bool:
    """As the ticks of a logarithmic axis are."""
    return value > 0 and (_digits(value) <= digits or log2(value) % 1 == 0)


def _plausible(run: list[Tick], kind: ScaleKind) -> bool:
    values = sorted(tick.value for tick in run)
    if kind == "log":
        rounded = all(_is_round(value, 1 + (len(run) > 4)) for value in values)
        return rounded and values[-1] / values[0] >= (10 if len(run) == 2 else 2.5)
    steps = [b - a for a, b in pairwise(values)]
    if min(steps) <= 0 or (
        len(run) < 4
        and kind != "date"
        and _digits(min(steps)) > (1 if len(run) == 2 and min(map(_digits, values)) > 2 else 3)
    ):
        return False
    # A few numbers can line up by chance, but then their steps are not multiples of one another.
    return (
        len(run) > 4
        or kind == "date"
        or (len(run) == 4 and abs(sorted(steps)[1] / max(steps) - 1) < 0.01)
        or all(abs(s / min(steps) - round(s / min(steps))) < 0.05 for s in steps)
    )


def _with_neighbours(ruler: Ruler, row: list[Text]) -> Ruler:
    """Take in the labels that mirror the scale about zero, and note those in its span that do not fit it."""
    own = {tick.text for tick in ruler.ticks}
    dim, others = ruler.dim, [text for text in row if text not in own]
    if ruler.scale.kind == "linear" and min(tick.value for tick in ruler.ticks) == 0:
        mirror = [
            Tick(text, -value, text.box.mid(dim)) for text in others if (value := tick_value(text, ruler.decimal))
        ]
        mirror = [
            t
            for t in mirror
            if t.value < 0 and abs(ruler.scale.position_of(t.value) - t.position) < _ON_SCALE * ruler.em
        ]
        if len(mirror) >= 2:
            ticks = tuple(sorted([*ruler.ticks, *mirror], key=lambda tick: tick.position))
            # Where the signs were merely lost, the side that runs left or down is the negative one.
            ruler = replace(ruler, ticks=ticks, mirrored=True)
            own |= {tick.text for tick in mirror}
    low, high = ruler.span
    places = {text: text.box.mid(dim) for text in others if text not in own}
    for place in sorted(
        places.values(), key=lambda place: abs(place - ruler.box.mid(dim))
    ):  # labels that carry on at the same pitch
        if min(abs(place - edge) for edge in (low - ruler.step, high + ruler.step)) < 0.15 * ruler.step:
            low, high = min(low, place), max(high, place)
    reach = max(1.15 * ruler.step - (high - low - ruler.span[1] + ruler.span[0]), ruler.em)
    return replace(ruler, strays=tuple(text for text, place in places.items() if low - reach < place < high + reach))
