"""Colour bars: a ramp of colours, with numbers along it or at its two ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from chartloom.reading.geometry import Floats
from chartloom.reading.grouping import chains
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.layout.ruler import Ruler, Tick, tick_value
from chartloom.reading.layout.scales import fit_scale
from chartloom.reading.layout.ticks import multiplied
from chartloom.reading.raster import Raster, apart, runs_of
from chartloom.scene import Box, Text

# In text heights.
_REACH = 4.5  # from the labels to the far side of the bar
_SHORTEST, _NARROWEST, _WIDEST = 2.5, 0.3, 4.0
_END_GAP = 1.6  # from an end to its label
_OFF_TICK = 0.3  # from a label to its tick mark

_LEAST_RANGE = 30  # levels that a ramp runs through
_SHADES = 256  # that most programs round a ramp to
_STOPS = 600
_ROUNDING = 0.8  # levels by which the same colour differs between bar and cell


@dataclass(frozen=True, eq=False)
class ColorBar:
    box: Box
    ruler: Ruler
    places: Floats  # along the bar
    colors: Floats  # (places, RGB)
    error: float  # of the ruler, in scene units

    def locate(self, colors: Floats) -> tuple[Floats, Floats, Floats]:
        """For each colour: its place on the bar, how far it may be from there, and the levels by which it misses."""
        kinds, index = np.unique(colors, axis=0, return_inverse=True)
        found = []
        for batch in np.array_split(kinds, 1 + len(kinds) // 1000):
            away = np.linalg.norm(batch[:, None] - self.colors, axis=2)
            miss = away.min(axis=1)
            places = np.where(away <= np.hypot(miss, _ROUNDING + miss / 2)[:, None], self.places, np.nan)
            low, high = np.nanmin(places, axis=1), np.nanmax(places, axis=1)
            found.append(np.column_stack([np.nanmedian(places, axis=1), (high - low) / 2, miss]))
        place, spread, miss = np.concatenate(found)[index.ravel()].T
        return place, np.hypot(spread, self.error), miss


def find_color_bars(raster: Raster, rulers: Sequence[Ruler], texts: Sequence[Text]) -> list[ColorBar]:
    bars: list[ColorBar] = []
    beside = (_beside(raster, ruler, texts) for ruler in rulers if raster.box.contains(ruler.box))
    between = (_between(raster, *pair) for pair in _end_labels([t for t in texts if raster.box.contains(t.box)]))
    for bar in (*beside, *between):
        if bar is not None and not any(other.box.shared_area(bar.box) for other in bars):
            bars.append(bar)
    return bars


def _lines(raster: Raster, dim: int) -> np.ndarray:
    """The pixels as (across, along, RGB)."""
    return raster.pixels.swapaxes(0, 1) if dim else raster.pixels


def _are_ramps(lines: np.ndarray) -> np.ndarray:
    """Whether each line changes colour all the way along, and nowhere at a stroke."""
    stops = np.linspace(1, lines.shape[1] - 2, 13).round().astype(int)
    samples = np.median(lines[:, stops[:, None] + (-1, 0, 1)], axis=2)
    steps = apart(samples[:, 1:], samples[:, :-1])
    total = steps.sum(axis=1, keepdims=True)
    fine = apart(lines[:, 1:], lines[:, :-1])
    return np.asarray(
        (np.ptp(samples, axis=1).max(axis=1) >= _LEAST_RANGE)
        & ((steps > 0.02 * total).mean(axis=1) > 0.8)
        & (steps.max(axis=1) < 0.3 * total[:, 0])
        & (fine.max(axis=1) < 6 + 0.06 * total[:, 0])
        & (fine.sum(axis=1) < 3 * total[:, 0] + 0.5 * lines.shape[1])
    )


def _ramp(raster: Raster, dim: int, span: tuple[float, float], zone: tuple[float, float], em: float) -> Box | None:
    """The strip within `zone` that is a ramp over all of `span`, followed on to its ends."""
    (first, last), (near, far) = raster.index(span, dim).tolist(), raster.index(zone, 1 - dim).tolist()
    lines, scale = _lines(raster, dim), raster.scale
    if last - first < max(_SHORTEST * em * scale / 2, 14) or far <= near:
        return None
    strips = [
        (near + start, near + stop)
        for start, stop in runs_of(_are_ramps(lines[near : far + 1, first:last]))
        if _NARROWEST * em * scale <= stop - start <= _WIDEST * em * scale and start > 0 and near + stop <= far
    ]
    if not strips:
        return None
    near, far = max(strips, key=lambda strip: strip[1] - strip[0])
    profile = _profile(lines, near, far)
    if np.quantile(apart(lines[near + 1 : far - 1, first:last], profile[first:last]), 0.9) > 8:
        return None  # its colour changes across it too
    reach = round(0.8 * em * scale)  # tick marks may hide the outer part of the bar
    sides = lines[max(near - reach, 0) : near, first:last], lines[far : far + reach, first:last]
    if any(np.quantile(apart(side, profile[first:last]), 0.8, axis=1).max(initial=0) < _LEAST_RANGE for side in sides):
        return None  # a stain on the paper, which has no edges
    steps = apart(profile[1:], profile[:-1])
    breaks = np.flatnonzero(steps > 3 + 1.5 * np.quantile(steps[first:last], 0.95))
    first = int(breaks[breaks < first].max(initial=-1)) + 1
    last = int(breaks[breaks >= last].min(initial=len(steps))) + 1
    # A ramp that fades into the paper ends where it stops changing.
    for end, way in ((first, 1), (last - 1, -1)):
        level = int((apart(profile[end::way], profile[end]) > 0).argmax())
        if level > em * scale:
            first, last = (first + level - 1, last) if way > 0 else (first, last - level + 1)
    box = Box(0, 0, 0, 0).spanning(dim, raster.place(first, dim), raster.place(last, dim))
    return box.spanning(1 - dim, raster.place(near, 1 - dim), raster.place(far, 1 - dim))


def _profile(lines: np.ndarray, near: int, far: int) -> Floats:
    inset = (far - near) // 4
    return np.asarray(np.median(lines[near + inset : far - inset], axis=0), float)


def _bar(raster: Raster, box: Box, ruler: Ruler, error: float) -> ColorBar:
    dim, half = ruler.dim, 0.5 / raster.scale
    places = np.arange(box.low(dim) + half, box.high(dim), 2 * half)
    near, far = raster.index((box.low(1 - dim) + half, box.high(1 - dim) + half), 1 - dim).tolist()
    colors = _profile(_lines(raster, dim), near, far)[raster.index(places, dim)]
    # The frame hides the last of the ramp, which goes on under it as it began.
    reach = min(6, len(places) // 8)
    first, last = (
        colors[end] + (colors[end] - colors[end + way * reach]) * 3 / reach for end, way in ((1, 1), (-2, -1))
    )
    places = np.concatenate([[places[0] - 4 * half], places[1:-1], [places[-1] + 4 * half]])
    fine = np.linspace(places[0], places[-1], _STOPS)
    channels = [np.interp(fine, places, levels).clip(0, 255) for levels in np.vstack([first, colors[1:-1], last]).T]
    ramp = np.column_stack(channels)
    # Nothing lies beyond white or black, so a ramp that gets there ends there.
    changes = np.flatnonzero(apart(ramp[1:], ramp[:-1]) > 0)
    own = slice(changes[0], changes[-1] + 2)
    return ColorBar(box, ruler, fine[own], ramp[own], float(np.hypot(error, box.size(dim) / _SHADES / 3)))


def _beside(raster: Raster, ruler: Ruler, texts: Sequence[Text]) -> ColorBar | None:
    dim, em = ruler.dim, ruler.em
    zone = ruler.box.grown(_REACH * em)
    span = ruler.span[0] + 0.4 * em, ruler.span[1] - 0.4 * em
    box = _ramp(raster, dim, span, (zone.low(1 - dim), zone.high(1 - dim)), em)
    if box is None or box.size(dim) < _SHORTEST * em or box.distance(ruler.box) > 2 * em or ruler.scale.kind == "date":
        return None
    ruler = _without_false_signs(ruler, box, texts)
    marked = [tick._replace(position=at) for tick in ruler.ticks if (at := _tick_mark(raster, box, ruler, tick))]
    exact = ruler.refitted(marked) if len(marked) >= max(2, len(ruler.ticks) / 2) else None
    if exact is not None and exact.misfit < 0.6 / raster.scale:
        return _bar(raster, box, multiplied(replace(exact, snapped=len(marked)), texts), 0.5 / raster.scale)
    return _bar(raster, box, multiplied(ruler, texts), max(0.1 * em, ruler.misfit))


def _without_false_signs(ruler: Ruler, bar: Box, texts: Sequence[Text]) -> Ruler:
    """OCR takes the tick mark between the bar and a label for a minus."""
    column = ruler.box.spanning(1, bar.top, bar.bottom).grown(0.5 * ruler.em)
    labels = {
        replace(text, content=re.sub("^[-−–—] ?", "", text.content), box=text.box._replace(left=ruler.box.left))
        if text.confidence < 1 and abs(text.box.left - bar.right) < 0.3 * ruler.em
        else replace(text, box=text.box._replace(left=ruler.box.left)): text
        for text in texts
        if column.holds(*text.box.center)
    }
    if ruler.dim == 0 or all(label.content == text.content for label, text in labels.items()):
        return ruler
    mended = next((one for one in find_rulers(list(labels)) if one.dim == 1), ruler)
    return mended


def _tick_mark(raster: Raster, box: Box, ruler: Ruler, tick: Tick) -> float | None:
    """A notch level with the label, on the bar's edge or just outside it."""
    dim, em = ruler.dim, ruler.em
    side = 1 if ruler.box.mid(1 - dim) > box.mid(1 - dim) else -1
    edge = box.high(1 - dim) if side > 0 else box.low(1 - dim)
    gap = box.distance(tick.text.box)
    outwards = raster.index((edge - 0.4 * em * side, edge + max(gap - 0.15 * em, 0) * side), 1 - dim).tolist()
    first, last = raster.index((tick.position - 1.5 * _OFF_TICK * em, tick.position + 1.5 * _OFF_TICK * em), dim)
    patch = _lines(raster, dim)[min(outwards) : max(outwards) + 1, first : last + 1].astype(float)
    if patch.shape[1] < 5:
        return None
    shades = patch.mean(axis=2)
    bent = (shades[:, 2:-2] - shades[:, :-4]) * (shades[:, 2:-2] - shades[:, 4:])  # lighter or darker than both sides
    strength = np.sqrt(bent.clip(0)).sum(axis=0)
    peak = int(strength.argmax())
    if strength[peak] < 15:
        return None
    around = np.arange(max(peak - 1, 0), min(peak + 2, len(strength)))
    return raster.place(first + 2.5 + float(np.average(around, weights=strength[around])), dim)


def _end_labels(texts: Sequence[Text]) -> Iterator[tuple[Text, Text, int]]:
    numbers = [text for text in texts if tick_value(text) is not None]
    for dim in (1, 0):
        for line in chains(numbers, lambda text, dim=dim: text.box.mid(1 - dim), lambda text: 0.3 * text.size):  # type: ignore[misc]
            for first, last in pairwise(sorted(line, key=lambda text: text.box.mid(dim))):
                if first.box.distance(last.box) > (_SHORTEST + 2 * _END_GAP) * first.size:
                    yield first, last, dim


def _between(raster: Raster, first: Text, last: Text, dim: int) -> ColorBar | None:
    em, middle = first.size, first.box.mid(1 - dim)
    span = first.box.high(dim) + _END_GAP * em, last.box.low(dim) - _END_GAP * em
    box = _ramp(raster, dim, span, (middle - _WIDEST * em, middle + _WIDEST * em), em)
    if box is None or not box.low(1 - dim) < middle < box.high(1 - dim):
        return None
    values, ends = [tick_value(text) or 0.0 for text in (first, last)], [box.low(dim), box.high(dim)]
    scale = fit_scale("linear", values, ends)
    if scale is None or ends[0] < first.box.high(dim) or ends[1] > last.box.low(dim):
        return None
    ruler = Ruler(dim, tuple(map(Tick, (first, last), values, ends)), scale)
    return _bar(raster, box, ruler, 0.6 / raster.scale)
