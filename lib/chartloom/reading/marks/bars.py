"""Bars: rectangles that rise from one baseline or rest on one another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np

from chartloom.reading.geometry import area_and_centroid, envelope
from chartloom.reading.grouping import chains
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import MATCH, SAME, Look, is_grey
from chartloom.reading.marks.traces import Datum
from chartloom.scene import Box, Line, Paint, Polygon, Rect, Shape

_SEAM = 0.3  # text heights of blank that may part stacked segments
_THICK_STROKE = 0.45  # text heights from which a straight stroke is a bar


@dataclass(eq=False)
class Bar:
    datum: Datum
    look: Look
    shape: Shape
    floating: bool = False
    parts: tuple[Shape, ...] = ()  # further shapes of a bar that was traced in pieces


@dataclass
class Bars:
    value_dim: int
    baseline: float
    bars: list[Bar]

    @cached_property
    def thickness(self) -> float:
        return median(bar.datum.box.size(1 - self.value_dim) for bar in self.bars)


def find_bars(shapes: Sequence[Shape], plot: Plot, pixel: float) -> Bars | None:
    """The direction and baseline that explain the most rectangles."""
    slack = max(1.6 * pixel, 0.06 * plot.em)
    seam = max(_SEAM * plot.em, 3.5 * pixel)
    options, candidates = [], {}
    for dim in (1, 0):
        candidates[dim] = blocks = _without_square_markers(
            [block for shape in shapes for block in _blocks(shape, plot.em, dim, pixel)], plot, slack
        )
        for baseline in _baselines(blocks, plot, dim, slack):
            bars = _standing_on(baseline, blocks, dim, slack, seam, bool(pixel))
            if bars:
                options.append(Bars(dim, baseline, bars))
    best = max(options, key=lambda option: _merit(option, plot, slack), default=None)
    if best is not None and pixel:
        dim, thickness = best.value_dim, best.thickness
        blocks = [
            (part, shape)
            for box, shape in candidates[dim]
            for part in (_bins_of(box, thickness, 1 - dim) if len(best.bars) > 3 else [box])
        ]
        blocks += _hairline_bars(shapes, best, plot.em)
        best.bars = _standing_on(best.baseline, blocks, dim, slack, seam, True)
        _recolor_hairlines(best.bars)
    if best is None or sum(bar.datum.box.area for bar in best.bars if not bar.floating) < 0.002 * plot.box.area:
        return None
    _follow_steps(best, seam)
    return best


def _follow_steps(bars: Bars, slack: float) -> None:
    """In a waterfall each floating bar starts where the one before it ended, which gives its sign."""
    ordered = sorted(bars.bars, key=lambda bar: bar.datum.place)
    if any(after.datum.place - bar.datum.place < bars.thickness / 2 for bar, after in pairwise(ordered)):
        return
    for before, bar in pairwise(ordered):
        datum = bar.datum
        if bar.floating and datum.start is not None:
            if abs(datum.end - before.datum.end) < abs(datum.start - before.datum.end):
                datum.start, datum.end = datum.end, datum.start
            bar.floating = abs(datum.start - before.datum.end) > slack


def _bins_of(box: Box, thickness: float, across: int) -> list[Box]:
    """Touching bars of equal length look like one thick bar."""
    count = round(box.size(across) / thickness)
    if count < 2 or abs(box.size(across) / thickness - count) > 0.35:
        return [box]
    return [
        box.spanning(across, a, b)
        for a, b in pairwise(np.linspace(box.low(across), box.high(across), count + 1).tolist())
    ]


def _hairline_bars(shapes: Sequence[Shape], bars: Bars, em: float) -> Iterator[tuple[Box, Shape]]:
    """A bar of one or two pixels is traced as a stroke along the baseline."""
    dim, thickness = bars.value_dim, bars.thickness
    side = 1 if median(bar.datum.end for bar in bars.bars) > bars.baseline else -1
    for shape in shapes:
        if isinstance(shape, Line) and shape.box.size(dim) < 1 and abs(shape.box.mid(dim) - bars.baseline) < 3:
            far = shape.box.mid(dim) + side * shape.paint.width / 2
            box = shape.box.spanning(dim, *sorted((bars.baseline, far)))
            for part in _bins_of(box, thickness, 1 - dim) if box.size(1 - dim) < 4.5 * thickness else ():
                free = all(bar.datum.box.overlap(part, 1 - dim) < 0.3 * thickness for bar in bars.bars)
                if (
                    free
                    and abs(part.size(1 - dim) - thickness) <= max(2, 0.15 * thickness)
                    and not (is_grey(shape.paint.color) and max(shape.paint.color) > 100)
                ):
                    yield part, shape


def _recolor_hairlines(bars: list[Bar]) -> None:
    looks = {bar.look for bar in bars if not isinstance(bar.shape, Line)}
    for bar in bars:
        if isinstance(bar.shape, Line):
            thinned = replace(bar.look, diluted=True)
            nearest = min(looks, key=thinned.distance, default=thinned)
            bar.look = nearest if thinned.distance(nearest) < MATCH else thinned


def _merit(option: Bars, plot: Plot, slack: float) -> float:
    dim, thickness = option.value_dim, option.thickness
    even = [bar for bar in option.bars if abs(bar.datum.box.size(1 - dim) - thickness) <= max(slack, 0.1 * thickness)]
    weight = sum(0.3 if bar.floating else 1.0 if bar.datum.start is None else 0.9 for bar in even) + 0.3 * len(
        option.bars
    )
    return weight * (1.0 if plot.along(dim) else 0.6) + 0.01 * dim


def _blocks(shape: Shape, em: float, dim: int, pixel: float) -> Iterator[tuple[Box, Shape]]:
    """The boxes of the bars that `shape` could be, if values run along `dim`."""
    box = shape.box
    if isinstance(shape, Rect):
        if shape.paint.fill or shape.paint.stroke:
            yield box, shape
    elif isinstance(shape, Line):
        if straight_dim(shape, em) == dim and shape.paint.width >= _THICK_STROKE * em and len(shape.points) == 2:
            middle, half = box.mid(1 - dim), shape.paint.width / 2
            yield box.spanning(1 - dim, middle - half, middle + half), shape
    elif not pixel and box.area > 0 and max(box.width, box.height) > 0.8 * em:
        steps = np.abs(shape.points - np.roll(shape.points, 1, axis=0))
        if (steps.min(axis=1) < 0.01 * em).all() and len(steps) > 4:
            yield from _steps(shape, dim)
        elif (
            shape.anchors is not None
            and len(shape.anchors) <= 12
            and area_and_centroid(shape.points)[0] >= 0.86 * box.area
        ):
            yield box, shape  # rounded corners


def _steps(shape: Polygon, dim: int) -> Iterator[tuple[Box, Shape]]:
    """Bars that touch may be drawn, or traced, as one stepped outline."""
    edges = np.unique(shape.points[:, 1 - dim].round(3))
    lows, highs = envelope(shape.points, (edges[1:] + edges[:-1]) / 2, 1 - dim)
    for (first, last), low, high in zip(pairwise(edges.tolist()), lows.tolist(), highs.tolist(), strict=True):
        if high > low:
            yield shape.box.spanning(1 - dim, first, last).spanning(dim, low, high), shape


def _without_square_markers(blocks: list[tuple[Box, Shape]], plot: Plot, slack: float) -> list[tuple[Box, Shape]]:
    squares = [b for b in blocks if abs(b[0].width - b[0].height) <= slack and b[0].width < 2 * plot.em]
    markers: set[int] = set()
    for same in chains(squares, lambda block: block[0].width, slack):
        side = same[0][0].width
        kin = sum(abs(box.width - side) <= slack or abs(box.height - side) <= slack for box, _ in blocks)
        if len(same) >= 0.7 * kin:
            markers.update(map(id, same))
    return [block for block in blocks if id(block) not in markers]


def _baselines(blocks: list[tuple[Box, Shape]], plot: Plot, dim: int, slack: float) -> list[float]:
    edges = chains([edge for box, _ in blocks for edge in {box.low(dim), box.high(dim)}], float, slack / 2)
    shared = [(median(group), len(group)) for group in sorted(edges, key=len, reverse=True)]
    rulers = plot.along(dim)
    if not rulers:
        # Of equally shared edges, bars rise from the left or the bottom one.
        best = sorted(shared, key=lambda edge: (-edge[1], -edge[0] if dim else edge[0]))
        return [edge for edge, count in best[:2] if count > 1]
    zeros = [ruler.scale.origin for ruler in rulers if ruler.scale.kind == "linear"]
    near = max(2 * slack, (0.25 if rulers[0].snapped else 0.8) * plot.em)
    at_zero = [edge for edge, _ in shared if any(abs(edge - zero) <= near for zero in zeros)]
    if at_zero:
        return at_zero[:1]
    low, high = rulers[0].span
    return [edge for edge, _ in shared if edge <= low + near or edge >= high - near][:2]


def _standing_on(
    baseline: float, blocks: list[tuple[Box, Shape]], dim: int, slack: float, seam: float, traced: bool
) -> list[Bar]:
    across = 1 - dim
    bars = []
    loose: dict[int, list[tuple[Box, Shape]]] = defaultdict(list)
    for box, shape in blocks:
        near, far = sorted((box.low(dim), box.high(dim)), key=lambda edge: abs(edge - baseline))
        if abs(near - baseline) <= 1.5 * slack:
            bars.append(Bar(Datum(box.mid(across), far, box), _look(shape), shape))
        else:
            loose[0].append((box, shape))
    if not bars:
        return []
    thickness = median(bar.datum.box.size(across) for bar in bars)
    bars = [bar for bar in bars if bar.datum.box.size(across) >= 0.25 * thickness]
    places = np.array([bar.datum.place for bar in bars])
    columns: dict[int, list[Bar]] = defaultdict(list)
    for bar in bars:
        columns[int(np.abs(places - bar.datum.place).argmin())].append(bar)
    for box, shape in sorted(loose[0], key=lambda block: abs(block[0].mid(dim) - baseline)):
        near, far = sorted((box.low(dim), box.high(dim)), key=lambda edge: abs(edge - baseline))
        column = columns[int(np.abs(places - box.mid(across)).argmin())]
        below = [
            bar
            for bar in column
            if abs(bar.datum.place - box.mid(across)) + abs(bar.datum.box.size(across) - box.size(across))
            <= max(2 * slack, 0.2 * thickness)
            and abs(bar.datum.end - near) <= seam
        ]
        datum = Datum(box.mid(across), far, box, start=near)
        if below:
            support = min(below, key=lambda bar: abs(bar.datum.end - near))
            under = support.datum
            if traced and support.look.distance(_look(shape)) < SAME / 2:  # one bar, cut by a line drawn over it
                under.end, under.box = far, Box.around([under.box, box])
                support.parts += (shape,)
                continue
            under.end = datum.start = (under.end + near) / 2
            datum.place = under.place
        elif abs(box.size(across) - thickness) > max(slack, 0.1 * thickness):
            continue
        bars.append(Bar(datum, _look(shape), shape, floating=not below))
        column.append(bars[-1])
    return bars


def _look(shape: Shape) -> Look:
    paint = shape.paint
    return Look(Paint(fill=paint.stroke, opacity=paint.opacity) if isinstance(shape, Line) else replace(paint, width=0))
