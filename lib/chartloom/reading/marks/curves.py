"""Lines, areas, bands and scattered markers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.reading.geometry import distances_to_path, envelope, length
from chartloom.reading.grouping import chains
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import SAME, Look
from chartloom.reading.marks.joining import join_strokes
from chartloom.reading.marks.markers import Marker
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.scene import Coordinates, Line, Polygon, Shape

_SHORTEST = 0.08  # of the plot's extent: a shorter stroke is no series


def find_lines(shapes: Sequence[Shape], plot: Plot, dim: int, pixel: float) -> tuple[list[Trace], set[Shape]]:
    """The line series, and the shapes that they account for."""
    strokes = [
        shape
        for shape in shapes
        if isinstance(shape, Line)
        and (straight_dim(shape, plot.em) != dim if pixel else _may_be_data(shape, plot, dim))
    ]
    traces, used = [], set[Shape]()
    for pieces in join_strokes(strokes, plot.em, pixel):
        path = np.concatenate([piece.points for piece in pieces])
        extent = np.ptp(path, axis=0)
        drawn = sum(length(piece.points) for piece in pieces)
        if extent[1 - dim] < _SHORTEST * plot.box.size(1 - dim) * (2 if pixel else 0.25) or drawn < 2 * plot.em:
            continue
        scattered = (
            len(pieces) > 1
            and extent[dim] > 3 * pixel
            and all(piece.box.size(dim) < pixel and piece.box.size(1 - dim) < 2 * plot.em for piece in pieces)
        )
        if pixel and (drawn < 0.3 * length(path) or scattered):
            continue
        vertices = np.concatenate([p.points if p.anchors is None else p.points[list(p.anchors)] for p in pieces])
        vertices = (
            vertices[np.abs(np.diff(vertices, axis=0, prepend=np.inf)).max(axis=1) > 1e-6] if len(vertices) else path
        )
        data = [] if pixel else [Datum.at(x, y, dim) for x, y in _without_risers(vertices, dim).tolist()]
        longest = max(pieces, key=lambda piece: len(piece.points))
        look = Look(longest.paint, stroked=True, diluted=bool(pixel))
        traces.append(Trace("line", look, data, path=path, traced=bool(pixel)))
        used.update(pieces)
    return _rejoined(traces, dim) if pixel else traces, used


def _rejoined(lines: Sequence[Trace], dim: int) -> list[Trace]:
    """Stretches of one colour that hardly run side by side are one line, hidden in between by others."""
    whole: list[Trace] = []
    for line in sorted(lines, key=lambda line: -len(line.path if line.path is not None else ())):
        assert line.path is not None
        own = line.path[:, 1 - dim]
        for other in whole:
            assert other.path is not None
            theirs = np.sort(other.path[:, 1 - dim])
            apart = np.abs(theirs[np.searchsorted(theirs, own).clip(0, len(theirs) - 1)] - own) > 2
            if apart.mean() > 0.75 and line.look.distance(other.look) < 1.5 * SAME:
                path = np.concatenate([other.path, line.path[apart]])
                other.path = path[np.argsort(path[:, 1 - dim], kind="stable")]
                break
        else:
            whole.append(line)
    return sorted(whole, key=lines.index)


def _without_risers(vertices: Coordinates, dim: int) -> Coordinates:
    """A step line turns twice for each point. Its values stand at the start, the middle or the end of its treads."""
    steps = np.abs(np.diff(vertices, axis=0))
    rises = steps[:, 1 - dim] < 1e-3
    if rises.sum() < 2 or (steps.min(axis=1) > 1e-3).any():
        return vertices
    if rises[0]:
        return vertices.compress([True, *~rises], axis=0)
    treads = np.flatnonzero(~rises)
    widths = steps[treads, 1 - dim]
    if not rises[-1] and len(widths) > 2 and max(widths[0], widths[-1]) < 0.6 * np.median(widths[1:-1]):
        return np.concatenate([vertices[:1], (vertices[treads[1:-1]] + vertices[treads[1:-1] + 1]) / 2, vertices[-1:]])
    return vertices.compress([*~rises, True], axis=0)


def _may_be_data(line: Line, plot: Plot, dim: int) -> bool:
    direction = straight_dim(line, plot.em)
    return direction is None or (
        direction != dim and (len(line.points) > 2 or line.box.size(direction) > 1.5 * plot.em)
    )


def put_markers_on_lines(
    lines: Sequence[Trace], markers: Sequence[Marker], em: float, dim: int, pixel: float
) -> list[Marker]:
    """Markers that lie along a line are its data points. Returns the others."""
    if not lines or not markers:
        return list(markers)
    centres = np.array([(marker.x, marker.y) for marker in markers])
    slack = np.array([max(0.12 * em, 2 * pixel, (0.7 if pixel else 0.25) * marker.box.height) for marker in markers])
    colors = {look: replace(look, form=()) for look in {marker.look for marker in markers}}
    costs = np.full((len(lines), len(markers)), np.inf)
    for row, line in enumerate(lines):
        assert line.path is not None
        differences = {look: plain.distance(line.look) for look, plain in colors.items()}
        difference = np.array([differences[marker.look] for marker in markers])
        away = _distances(centres, line, slack, pixel)
        on = away <= slack
        if not pixel:  # markers of any colour may sit on the vertices; otherwise they are a scatter with a fitted line
            on &= on.sum() >= 0.9 * min(len(line.data), (difference < 2 * SAME).sum() or len(line.data))
        costs[row] = np.where(on & (difference < (3 * SAME if pixel else np.inf)), difference + away / slack, np.inf)
    owners = np.where(np.isfinite(costs.min(axis=0)), costs.argmin(axis=0), -1)
    for row, line in enumerate(lines) if pixel else ():  # labels and gaps between dashes part markers from their line
        kin = (owners < 0) & np.array([colors[marker.look].distance(line.look) < 1.5 * SAME for marker in markers])
        taken = centres[owners == row, 1 - dim]
        kin &= np.abs(centres[:, 1 - dim, None] - taken).min(axis=1, initial=np.inf) > 4 * pixel
        if (owners == row).sum() >= max(3, 1.2 * kin.sum()):
            size = np.median([markers[i].box.area for i in np.flatnonzero(owners == row).tolist()])
            owners[kin & np.array([0.6 < marker.box.area / size < 1.6 for marker in markers])] = row
    for row, line in enumerate(lines):
        own = sorted(
            (markers[i] for i in np.flatnonzero(owners == row).tolist()), key=lambda marker: marker.box.mid(1 - dim)
        )
        if not own:
            continue
        own = [
            group[0] for group in chains(own, lambda marker: marker.box.mid(1 - dim), 0.02 * em)
        ]  # one may be highlighted
        line.look = replace(line.look, form=own[len(own) // 2].look.form)
        assert line.path is not None
        reach = own[-1].box.mid(1 - dim) - own[0].box.mid(1 - dim)
        # Smoothing adds vertices between the points, and some programs drop those that lie in a straight line.
        smooth = len(line.path) > len(line.data) or len(own) > len(line.data)
        if (pixel or smooth) and reach >= (0.5 if pixel else 0.95) * np.ptp(line.path[:, 1 - dim]):
            line.data, line.dotted = [Datum.at(marker.x, marker.y, dim) for marker in own], True
        if pixel:
            path = line.path
            for marker in own:
                path = path[np.abs(path[:, 1 - dim] - marker.box.mid(1 - dim)) > marker.box.size(1 - dim) / 2]
            path = np.concatenate([path, [(marker.x, marker.y) for marker in own]])
            line.path = path[np.argsort(path[:, 1 - dim], kind="stable")]
    return [marker for marker, owner in zip(markers, owners, strict=True) if owner < 0]


def _distances(centres: Coordinates, line: Trace, slack: np.ndarray, pixel: float) -> np.ndarray:
    assert line.path is not None
    if len(centres) * len(line.path) < 4_000_000:
        return distances_to_path(centres, line.path)
    path = line.path[np.argsort(line.path[:, 0], kind="stable")]  # so dense that the nearest vertex will do
    after = np.searchsorted(path[:, 0], centres[:, 0]).clip(1, len(path) - 1)
    return np.asarray(np.minimum(np.hypot(*(path[after] - centres).T), np.hypot(*(path[after - 1] - centres).T)))


def scatter_traces(markers: Sequence[Marker], dim: int) -> list[Trace]:
    by_look: dict[Look, list[Datum]] = defaultdict(list)
    for marker in markers:
        datum = Datum.at(marker.x, marker.y, dim)
        datum.box = marker.box
        by_look[marker.look].append(datum)
    return [Trace("scatter", look, data, dotted=True) for look, data in by_look.items()]


def find_areas(
    shapes: Sequence[Shape], lines: list[Trace], plot: Plot, dim: int, pixel: float
) -> tuple[list[Trace], set[Shape]]:
    """Filled regions that rest on the baseline or on each other. One around a line is that line's band."""
    across, slack = 1 - dim, max(0.1 * plot.em, 2.5 * pixel)
    wide = [
        s
        for s in shapes
        if isinstance(s, Polygon) and s.paint.fill and s.box.size(across) > 0.15 * plot.box.size(across)
    ]
    ruler = next(iter(plot.along(dim)), None)
    low, high = plot.box.low(dim), plot.box.high(dim)
    base = min(max(ruler.scale.position_of(0), low), high) if ruler else high if dim else low
    areas, used = list[Trace](), set[Shape]()
    columns = np.unique([x for s in wide if s.anchors is None and not pixel for x in s.points[:, across].round(4)])
    for shape in sorted(wide, key=lambda shape: abs(shape.box.mid(dim) - base)):
        vertices = shape.points if shape.anchors is None or pixel else shape.points[list(shape.anchors)]
        first, last = shape.box.low(across), shape.box.high(across)
        places = (
            np.arange(first + pixel, last - pixel / 2, pixel)
            if pixel
            else np.unique(vertices[:, across].round(4)).clip(first, last)
        )
        shared = columns[(columns >= first) & (columns <= last)]
        if len(places) < len(shared) < 1.5 * len(places):  # some programs drop vertices that lie in a straight line
            places = shared
        least, greatest = envelope(shape.points, places, across)
        known = ~np.isnan(least)
        if known.sum() < 2:
            continue
        places, least, greatest = places[known], least[known], greatest[known]
        outer = np.abs(least - base) >= np.abs(greatest - base)
        top, bottom = np.where(outer, least, greatest), np.where(outer, greatest, least)
        grounded = np.median(np.abs(bottom - base)) <= slack or (
            np.ptp(bottom) <= slack and not low + plot.em < bottom[0] < high - plot.em
        )
        under = next((a for a in areas if np.median(np.abs(along(a.path, places, dim) - bottom)) <= 1.6 * slack), None)
        if pixel and under is not None and under.path is not None:  # share out the outline between the two layers
            seam = float(np.median(bottom - along(under.path, places, dim))) / 2
            under.path[:, dim] += seam
            bottom, top = bottom - seam, top + seam
        rests = any(np.median(np.abs(along(area.path, places, dim) - bottom)) <= slack for area in areas)
        banded = [line for line in lines if _runs_within(line, places, least, greatest, dim, slack)]
        if banded and not grounded and not rests:
            line = min(banded, key=lambda line: Look(shape.paint).distance(line.look))
            for datum in line.data:
                if first - slack <= datum.place <= last + slack:
                    datum.spread = (
                        float(np.interp(datum.place, places, least)),
                        float(np.interp(datum.place, places, greatest)),
                    )
        elif grounded or rests:
            area = Trace(
                "area",
                Look(shape.paint, diluted=bool(pixel)),
                [],
                stacked=not grounded,
                path=_path(places, top, dim),
                traced=bool(pixel),
            )
            area.floor = None if grounded else _path(places, bottom, dim)
            if not pixel:
                area.data = [Datum.at(x, y, dim) for x, y in _path(places, top, dim).tolist()]
                for datum, start in zip(area.data, bottom.tolist(), strict=True):
                    datum.start = None if grounded else start
            areas.append(area)
        else:
            continue
        used.add(shape)
    for area in areas:
        area.stacked = any(other.stacked for other in areas)
        for line in [line for line in lines if _follows(line, area, dim, slack)]:
            lines.remove(line)
            area.look = (
                area.look
                if pixel
                else replace(area.look, paint=replace(area.look.paint, stroke=line.look.paint.stroke))
            )
            area.edge = line.look
            assert line.path is not None and area.path is not None
            if pixel and np.ptp(line.path[:, across]) > 0.9 * np.ptp(
                area.path[:, across]
            ):  # a stroke is traced more exactly
                for upper in areas:
                    if (
                        upper.floor is not None
                        and np.median(np.abs(along(line.path, upper.floor[:, across], dim) - upper.floor[:, dim]))
                        <= slack
                    ):
                        upper.floor = line.path
                area.path = line.path
    return areas, used


def along(path: Coordinates | None, places: np.ndarray, dim: int) -> np.ndarray:
    """Where a path is, in the value direction, at each of `places`."""
    assert path is not None
    path = path[np.argsort(path[:, 1 - dim], kind="stable")]
    return np.asarray(np.interp(places, path[:, 1 - dim], path[:, dim]))


def _path(places: np.ndarray, ends: np.ndarray, dim: int) -> Coordinates:
    return np.column_stack([places, ends] if dim else [ends, places])


def _runs_within(
    line: Trace, places: np.ndarray, least: np.ndarray, greatest: np.ndarray, dim: int, slack: float
) -> bool:
    ends = along(line.path, places, dim)
    return bool(((ends >= least - slack) & (ends <= greatest + slack)).mean() > 0.85)


def _follows(line: Trace, area: Trace, dim: int, slack: float) -> bool:
    assert line.path is not None
    return bool(np.median(np.abs(along(area.path, line.path[:, 1 - dim], dim) - line.path[:, dim])) <= slack)
