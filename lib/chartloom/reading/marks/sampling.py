"""Chooses the data points of a line or area that was followed through pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.reading.geometry import corners
from chartloom.reading.layout.rulers import Ruler
from chartloom.reading.marks.curves import along
from chartloom.reading.marks.traces import Datum, Trace

# In pixels.
_STRAIGHT = 0.8
_ON_PATH = 1.6
_CLOSEST_POINTS = 5
_END_REACH = 6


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
        marker = min(markers, key=lambda marker: abs(marker.place - place), default=None)  # noqa: B023
        if marker is not None and abs(marker.place - place) <= max(2 * pixel, 0.3 * spacing):
            data.append(replace(marker, place=place))
        elif first - reach <= place <= last + reach:
            data.append(_sample(trace, place, dim, pixel))
            data[-1].guessed = bool(np.abs(own - place).min() > max(_END_REACH * pixel, 0.15 * spacing))
    trace.data = data


def sample_freely(trace: Trace, ruler: Ruler | None, pixel: float, dim: int = 1) -> None:
    """Points at whole values of x where those explain the shape, and otherwise wherever it bends."""
    assert trace.path is not None
    dim = 1 - ruler.dim if ruler else dim
    own = trace.path[:, 1 - dim]
    for places in _grids(ruler, own.min(), own.max(), pixel) if ruler else ():
        ends = along(trace.path, places, dim)
        slope = (np.diff(ends) / np.diff(places))[np.searchsorted(places, own).clip(1, len(places) - 1) - 1]
        fits = np.quantile(np.abs(np.interp(own, places, ends) - trace.path[:, dim]) / np.hypot(1, slope), 0.93) <= _ON_PATH * pixel
        if trace.dotted:
            on = [np.abs(places - marker.place).min() <= max(2 * pixel, 0.12 * (places[1] - places[0])) for marker in trace.data]
            fits = (np.mean(on) >= 0.85 and sum(on) >= 0.6 * len(places)) or (fits and np.mean(on) >= 0.6 and sum(on) >= 0.4 * len(places))
        if fits:
            choose_points(trace, places.tolist(), dim, pixel)
            return
    bends = trace.path[corners(trace.path, _STRAIGHT * pixel)]
    if trace.dotted:
        places = np.array([marker.place for marker in trace.data])
        through = np.interp(bends[:, 1 - dim], places, [marker.end for marker in trace.data])
        # Markers that overlap are not all found, and the line then shows what they hid.
        bends = bends[(np.abs(through - bends[:, dim]) > 4 * pixel) & (np.abs(bends[:, 1 - dim, None] - places).min(axis=1) > 6 * pixel)]
    trace.data = sorted(
        [*(trace.data if trace.dotted else []), *(_sample(trace, place, dim, 0) for place in bends[:, 1 - dim].tolist())],
        key=lambda datum: datum.place,
    )


def _grids(ruler: Ruler, first: float, last: float, pixel: float) -> list[np.ndarray]:
    """Positions at which data is likely to have been plotted, the coarsest first."""
    values = [tick.value for tick in ruler.ticks]
    if ruler.scale.kind == "log":
        return []
    step = float(np.abs(np.diff(values)).min())
    years = all(value % 1 == 0 and 1000 < value < 2200 for value in values)
    steps = {step, step / 2, step / 5, *([1.0] if step % 1 == 0 else [])} if ruler.scale.kind == "linear" else {1, 1 / 4, 1 / 12}
    grids = []
    for size in [1.0, *sorted(steps, reverse=True)] if years else sorted(steps, reverse=True):
        pitch = abs(ruler.scale.slope) * size
        if pitch >= _CLOSEST_POINTS * pixel and (size % 1 == 0 or not years):
            anchor, reach = ruler.scale.position_of(values[0]), min(_END_REACH * pixel, pitch / 2)
            places = anchor + pitch * np.arange(np.ceil((first - reach - anchor) / pitch), np.floor((last + reach - anchor) / pitch) + 1)
            if len(places) > 1 and max(places[0] - first, last - places[-1]) <= 2 * _END_REACH * pixel:
                grids.append(places)
    return grids


def _sample(trace: Trace, place: float, dim: int, pixel: float) -> Datum:
    end = float(along(trace.path, np.array([place]), dim)[0])
    datum = Datum.at(*((place, end) if dim else (end, place)), dim)
    if trace.floor is not None:
        datum.start = float(along(trace.floor, np.array([place]), dim)[0])
    return datum
