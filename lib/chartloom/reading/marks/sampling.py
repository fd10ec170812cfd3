"""Chooses the data points of a line or area that was followed through pixels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.reading.geometry import corners
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.marks.curves import along
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.scene import Coordinates

# In pixels.
_STRAIGHT = 0.8
_ON_PATH = 1.6
_CLOSEST_POINTS = 5
_END_REACH = 6
_SMOOTHED = 0.08  # of the distance between points


def choose_points(trace: Trace, places: Sequence[float], dim: int, pixel: float) -> None:
    """One point at each of `places` that the trace reaches, from its marker where it has one there."""
    assert trace.path is not None
    own = trace.path[:, 1 - dim]
    spacing = float(np.median(np.diff(places))) if len(places) > 1 else 0.0
    reach = max(_END_REACH * pixel, 0.3 * spacing)
    markers = trace.data if trace.dotted else []
    first, last = min([own.min(), *(m.place for m in markers)]), max([own.max(), *(m.place for m in markers)])
    data = []
    for place in places:
        marker = min(markers, key=lambda marker: abs(marker.place - place), default=None)
        if marker is not None and abs(marker.place - place) <= max(2 * pixel, 0.3 * spacing):
            data.append(replace(marker, place=place))
        elif first - reach <= place <= last + reach:
            data.append(_sample(trace, place, dim, pixel))
            data[-1].guessed = bool(np.abs(own - place).min() > max(_END_REACH * pixel, 0.15 * spacing))
    trace.data, trace.gridded = data, True
    if len(data) > 1 and not trace.dotted:
        trace.undersampled = _straying(trace, np.array([datum.place for datum in data]), dim) > max(
            _SMOOTHED * spacing, 2 * _ON_PATH * pixel
        )


def sample_on_ruler(traces: Sequence[Trace], ruler: Ruler, pixel: float) -> None:
    """Points at whole values of x where those explain the shape, and otherwise wherever it bends."""
    dim = 1 - ruler.dim
    traced = [trace for trace in traces if trace.traced]
    pitches = {trace: _fitting_pitch(trace, ruler, pixel) for trace in traced}
    shared = Counter(filter(None, pitches.values())).most_common(1)
    for trace in traced:
        # Series mostly share their x values, so one that is partly hidden follows the others.
        pitch = pitches[trace] or (shared[0][0] if shared and shared[0][1] >= len(traced) / 2 else None)
        if pitch is None:
            sample_bends(trace, dim, pixel)
        else:
            choose_points(trace, _marked(_grid(trace, ruler, pitch, pixel), traced, dim, pixel), dim, pixel)


def _marked(grid: np.ndarray, traces: Sequence[Trace], dim: int, pixel: float) -> list[float]:
    """The places that areas mark, where straight lines between them are all that is drawn. Layers share them."""
    marks = np.array([place for trace in traces for place in trace.marked])
    kept = np.abs(grid[:, None] - marks).min(axis=1, initial=np.inf) <= _CLOSEST_POINTS * pixel
    if kept.sum() >= 3:
        kept[[0, -1]] = True
        if all(_straying(trace, grid[kept], dim) <= _ON_PATH * pixel for trace in traces):
            grid = grid[kept]
    return [float(place) for place in grid]


def extend_hidden_ends(traces: Sequence[Trace], pixel: float) -> None:
    """A line that heads for another's last point, and stops short of it, ends underneath."""
    lines = [trace for trace in traces if trace.mark == "line" and trace.traced and len(trace.data) > 1]
    for line in lines:
        assert line.path is not None
        for index, inner in ((0, 1), (-1, -2)):
            last, pitch = line.data[index], line.data[index].place - line.data[inner].place
            tip = line.path[(line.path[:, 0] * np.sign(pitch)).argmax()]
            ahead = (tip[0] - last.place) / pitch
            expected = last.end + ((tip[1] - last.end) / ahead if ahead > 0.2 else last.end - line.data[inner].end)
            covers = [
                d
                for other in lines
                if other is not line
                for d in other.data
                if abs(d.place - last.place - pitch) < 0.1 * abs(pitch)
            ]
            cover = min(covers, key=lambda datum: abs(datum.end - expected), default=None)
            if cover is not None and abs(cover.end - expected) < 5 * pixel:
                line.data.insert(len(line.data) if index else 0, replace(cover, guessed=True))


def _fitting_pitch(trace: Trace, ruler: Ruler, pixel: float) -> float | None:
    assert trace.path is not None
    dim = 1 - ruler.dim
    own = trace.path[:, 1 - dim]
    fallback = None
    for pitch in _pitches(ruler, pixel):
        places = _grid(trace, ruler, pitch, pixel)
        if len(places) < 2 or max(places[0] - own.min(), own.max() - places[-1]) > 2 * _END_REACH * pixel:
            continue
        fits = _straying(trace, places, dim) <= _ON_PATH * pixel
        if not trace.dotted:
            if fits:
                return _coarser(trace, ruler, pitch, pixel)
            # A smoothed line bulges a little between its points.
            if pitch == _named_pitch(ruler) and _straying(trace, places, dim) <= max(
                _SMOOTHED * pitch, 2 * _ON_PATH * pixel
            ):
                return pitch
            continue
        on = [np.abs(places - marker.place).min() <= max(2 * pixel, 0.12 * pitch) for marker in trace.data]
        if np.mean(on) >= 0.85 and sum(on) >= 0.6 * len(places):
            return pitch
        if fits and sum(on) >= 0.5 * len(places) and np.mean(on) >= 0.4:
            fallback = fallback or pitch
    return fallback


def _coarser(trace: Trace, ruler: Ruler, pitch: float, pixel: float) -> float:
    """A line that bends at the labels, and nowhere between them, has its points there."""
    dim, step = 1 - ruler.dim, pitch * round(ruler.step / pitch)
    fine, coarse = (_grid(trace, ruler, size, pixel) for size in (pitch, max(step, pitch)))
    if len(coarse) < 5 or np.ptp(coarse) < np.ptp(fine) - pitch / 2:
        return pitch
    halfway = np.concatenate([coarse[:1], coarse[:-1] + step / 2, coarse[-1:]])
    finest, labelled, shifted = (_straying(trace, places, dim) / pixel for places in (fine, coarse, halfway))
    return max(step, pitch) if labelled <= finest + 0.6 and shifted > 3 * labelled + 0.5 else pitch


def _straying(trace: Trace, places: np.ndarray, dim: int) -> float:
    """How far most of the path stays from straight lines between its points at `places`."""
    assert trace.path is not None
    own, ends = trace.path[:, 1 - dim], along(trace.path, places, dim)
    slope = (np.diff(ends) / np.diff(places))[np.searchsorted(places, own).clip(1, len(places) - 1) - 1]
    return float(np.quantile(np.abs(np.interp(own, places, ends) - trace.path[:, dim]) / np.hypot(1, slope), 0.9))


def _named_pitch(ruler: Ruler) -> float | None:
    """The length of the period that the labels name: a year, a quarter or a month."""
    if ruler.scale.kind == "date":
        return abs(ruler.scale.slope) * (1 / 4 if "Q" in ruler.ticks[0].text.content else 1 / 12)
    return abs(ruler.scale.slope) if are_years(ruler) else None


def are_years(ruler: Ruler) -> bool:
    return all(tick.value % 1 == 0 and 1000 < tick.value < 2200 for tick in ruler.ticks)


def sample_bends(trace: Trace, dim: int, pixel: float) -> None:
    """Its markers, and the corners that they do not account for."""
    assert trace.path is not None
    bends = trace.path[corners(trace.path, _STRAIGHT * pixel)]
    if trace.dotted:
        places = np.array([marker.place for marker in trace.data])
        through = np.interp(bends[:, 1 - dim], places, [marker.end for marker in trace.data])
        # Markers that overlap are not all found, and the line then shows what they hid.
        bends = bends[
            (np.abs(through - bends[:, dim]) > 4 * pixel)
            & (np.abs(bends[:, 1 - dim, None] - places).min(axis=1) > 6 * pixel)
        ]
        trace.undersampled = bool(len(bends))
    trace.data = sorted(
        [
            *(trace.data if trace.dotted else []),
            *(_sample(trace, place, dim, 0) for place in bends[:, 1 - dim].tolist()),
        ],
        key=lambda datum: datum.place,
    )


def _pitches(ruler: Ruler, pixel: float) -> list[float]:
    """The distances at which data is likely to have been plotted, the likeliest first."""
    values = [tick.value for tick in ruler.ticks]
    step = float(np.abs(np.diff(values)).min())
    if ruler.scale.kind == "log":
        return []
    if ruler.scale.kind == "date":
        sizes = [1, 1 / 4, 1 / 12]
    elif are_years(ruler):
        sizes = [1, step]
    else:
        sizes = sorted({step, step / 2, step / 5, *([1.0] if step % 1 == 0 else [])}, reverse=True)
    return [pitch for size in sizes if (pitch := abs(ruler.scale.slope) * size) >= _CLOSEST_POINTS * pixel]


def _grid(trace: Trace, ruler: Ruler, pitch: float, pixel: float) -> np.ndarray:
    assert trace.path is not None
    own = trace.path[:, ruler.dim]
    anchor, reach = ruler.scale.position_of(ruler.ticks[0].value), min(_END_REACH * pixel, pitch / 2)
    return anchor + pitch * np.arange(
        np.ceil((own.min() - reach - anchor) / pitch), np.floor((own.max() + reach - anchor) / pitch) + 1
    )


def _sample(trace: Trace, place: float, dim: int, pixel: float) -> Datum:
    pixel *= all(abs(place - mark) > 2 * pixel for mark in trace.marked)
    end = _level(trace.path, place, dim, pixel * (trace.mark == "area"))
    datum = Datum.at(*((place, end) if dim else (end, place)), dim)
    if trace.floor is not None:
        datum.start = _level(trace.floor, place, dim, pixel)
    return datum


def _level(path: Coordinates | None, place: float, dim: int, pixel: float) -> float:
    """An area's corners are rounded off or under markers, so with `pixel` its ends come from the stretch inside."""
    assert path is not None
    away = np.abs(path[:, 1 - dim] - place)
    inside = (away > _END_REACH * pixel) & (away < 3 * _END_REACH * pixel)
    at_end = min(away[0], away[-1]) < _END_REACH * pixel / 2
    if at_end and inside.sum() > 4:
        return float(np.polyval(np.polyfit(path[inside, 1 - dim] - place, path[inside, dim], 1), 0))
    return float(along(path, np.array([place]), dim)[0])
