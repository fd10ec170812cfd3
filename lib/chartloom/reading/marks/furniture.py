"""Tells a plot's data ink from its backgrounds, grid lines, tick marks and label plates."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from chartloom.reading.grouping import BoxIndex, chains
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.rules import is_stub, straight_dim
from chartloom.reading.looks import is_grey, shown
from chartloom.reading.marks.markers import Spotted
from chartloom.scene import Box, Line, Polygon, Rect, Scene, Shape, Text

_SPANNING = 0.93  # of the plot's extent
_LONGEST_TICK = 1.1  # text heights
_FAINT = 236  # the palest channel of a fill that only tints the ground


class Ink(NamedTuple):
    data: list[Shape]
    guides: list[Shape]  # lines and bands across the whole plot, which a legend may name


def sort_ink(scene: Scene, plot: Plot, taken: Collection[Text | Shape]) -> Ink:
    em, box = plot.em, plot.box
    bounds, centres = plot.reach.grown(2.5 * em), plot.reach.grown(0.4 * em)
    inside = [s for s in scene.shapes if s not in taken and bounds.contains(s.box) and centres.holds(*s.box.center)]
    texts = [text for text in scene.texts if bounds.contains(text.box)]
    index = BoxIndex([text.box for text in texts])
    data: list[Shape] = []
    guides: list[Shape] = []
    pieces: tuple[list[Shape], list[Shape]] = ([], [])
    grounds = _tiled_backdrop(inside, plot) | _dotted_rules(inside, plot, scene.pixel)
    guides += [shape for shape in inside if shape in grounds]
    ticks = grounds | {shape for ruler in plot.rulers for shape in _tick_marks(ruler, inside)}
    if scene.pixel:
        ticks |= {shape for ruler in plot.rulers for shape in _stray_tick_marks(ruler, plot, inside)}
    for shape in inside:
        if isinstance(shape, Spotted) and shape not in ticks:
            data.append(shape)
            continue
        if shape in ticks or (scene.pixel and is_stub(shape, em) and not box.grown(-0.3 * em).contains(shape.box)):
            continue
        dim = straight_dim(shape, 2.5 * em if scene.pixel and isinstance(shape, Rect) else em)
        if dim is not None:
            if _spans(shape, plot, dim) and not _is_level_series(shape, plot):
                guides.append(shape)
            elif not _is_tick(shape, plot, dim) or (not is_grey(shape.paint.color) and isinstance(shape, Rect)):
                pieces[dim].append(shape)
        elif max(shape.box.width, shape.box.height) < em:
            data.append(shape)
        elif _is_backdrop(shape, plot):
            guides.append(shape)
        elif not any(
            _is_plate(shape, texts[i].box.area, em)
            for i in index.meeting(shape.box)
            if shape.box.contains(texts[i].box)
        ):
            data.append(shape)
    for dim in (0, 1):
        for row in chains(pieces[dim], lambda shape, dim=dim: shape.box.mid(1 - dim), max(0.02 * em, scene.pixel / 2)):  # type: ignore[misc]
            covered = sum(shape.box.size(dim) for shape in row)
            extent = max(shape.box.high(dim) for shape in row) - min(shape.box.low(dim) for shape in row)
            broken = len(row) > 3 and extent > _SPANNING * box.size(dim) and covered > 0.25 * extent
            (
                guides
                if broken
                and (
                    is_grey(row[0].paint.color)
                    or (len(row) > 12 and covered > 0.5 * extent and not _on_baseline(row[0], plot, dim))
                )
                else data
            ).extend(row)
    order = {shape: rank for rank, shape in enumerate(inside)}
    return Ink(sorted(data, key=order.__getitem__), guides)


def _tiled_backdrop(shapes: Sequence[Shape], plot: Plot) -> set[Shape]:
    """Strips of nearly one colour that together cover the plot."""
    for dim in (0, 1):
        strips = [
            s
            for s in shapes
            if isinstance(s, Rect)
            and s.paint.fill
            and _spans(s, plot, dim)
            and not _spans(s, plot, 1 - dim)
            and straight_dim(s, plot.em / 4) is None
        ]
        strips = [s for s in strips if is_grey(s.paint.color) or min(s.paint.color) > 180]
        if sum(strip.box.size(1 - dim) for strip in strips) > 0.97 * plot.box.size(1 - dim):
            return set(strips)
    return set()


def _dotted_rules(shapes: Sequence[Shape], plot: Plot, pixel: float) -> set[Shape]:
    """Grey dots and dashes in a row right across the plot."""
    dots: set[Shape] = set()
    for dim in (0, 1):
        thin = [
            s
            for s in shapes
            if s.box.size(1 - dim) < 0.5 * plot.em
            and (pixel or s.box.size(dim) < 0.5 * plot.em)
            and is_grey(s.paint.color)
        ]
        for row in chains(thin, lambda shape, dim=dim: shape.box.mid(1 - dim), max(0.01 * plot.em, 0.7 * pixel)):  # type: ignore[misc]
            box = Box.around(shape.box for shape in row)
            on_tick = any(
                abs(tick.position - box.mid(1 - dim)) < 0.4 * plot.em
                for ruler in plot.along(1 - dim)
                for tick in ruler.ticks
            )
            dense = len(row) > box.size(dim) / plot.em or (pixel and on_tick and len(row) > 3)
            if (
                dense
                and box.size(dim) > (0.3 if on_tick and pixel else 0.85) * plot.box.size(dim)
                and box.size(1 - dim) < 0.7 * plot.em
            ):
                dots.update(row)
    return dots


def _tick_marks(ruler: Ruler, shapes: Sequence[Shape]) -> list[Shape]:
    """Small grey shapes in a row beside the labels, one for nearly every label."""
    dim, em = ruler.dim, ruler.em
    zone = ruler.box.grown(3.5 * em)
    small = [
        s
        for s in shapes
        if zone.contains(s.box)
        and s.box.size(dim) < 0.7 * em
        and s.box.size(1 - dim) < 1.5 * em
        and is_grey(s.paint.color)
    ]
    marks = []
    for row in chains(small, lambda shape: shape.box.mid(1 - dim), 0.15 * em):
        hit = sum(any(abs(shape.box.mid(dim) - tick.position) < 0.4 * em for shape in row) for tick in ruler.ticks)
        marks += (
            row
            if hit >= max(3, 0.7 * len(ruler.ticks)) and row[0].box.size(dim) <= 1.5 * row[0].box.size(1 - dim)
            else []
        )
    return marks


def _stray_tick_marks(ruler: Ruler, plot: Plot, shapes: Sequence[Shape]) -> list[Shape]:
    """Grey dashes that repeat the ticks along a side of the plot, or that the network took for markers."""
    dim, em = ruler.dim, ruler.em
    marks = []
    for edge in (plot.box.low(1 - dim), plot.box.high(1 - dim)):
        row = [
            shape
            for shape in shapes
            if abs(shape.box.mid(1 - dim) - edge) < 2 * em
            and shape.box.size(dim)
            < 0.5 * max(shape.box.size(1 - dim), em * (not plot.box.holds(*shape.box.center)))
            < em
            and is_grey(shape.paint.color)
            and any(abs(shape.box.mid(dim) - tick.position) < 0.2 * em for tick in ruler.ticks)
        ]
        is_labelled = abs(ruler.box.mid(1 - dim) - edge) < plot.box.size(1 - dim) / 2
        is_whole = len(row) >= max(3, len(ruler.ticks) / 2)
        marks += [shape for shape in row if is_whole or (is_labelled and isinstance(shape, Spotted))]
    return marks


def _on_baseline(shape: Shape, plot: Plot, dim: int) -> bool:
    return any(abs(shape.box.mid(1 - dim) - ruler.scale.origin) < 0.4 * plot.em for ruler in plot.along(1 - dim))


def _spans(shape: Shape, plot: Plot, dim: int) -> bool:
    return shape.box.overlap(plot.box, dim) >= _SPANNING * plot.box.size(dim)


def _is_level_series(shape: Shape, plot: Plot) -> bool:
    return isinstance(shape, Line) and len(shape.points) > 2 and not is_grey(shape.paint.color)


def _is_tick(shape: Shape, plot: Plot, dim: int) -> bool:
    if shape.box.size(dim) > _LONGEST_TICK * plot.em:
        return False
    slack = 0.2 * plot.em
    low, high = shape.box.low(dim), shape.box.high(dim)
    return low < plot.box.low(dim) + slack or high > plot.box.high(dim) - slack


def _is_backdrop(shape: Shape, plot: Plot) -> bool:
    spans = [_spans(shape, plot, dim) for dim in (0, 1)]
    if isinstance(shape, Rect):
        fill = shown(shape.paint) if shape.paint.fill else None
        faint = fill is None or min(fill) >= _FAINT - 16 * is_grey(fill) or shape.paint.opacity <= 0.3
        return all(spans) or (
            any(spans) and faint and not shape.paint.texture and (not shape.paint.stroke or shape.paint.opacity <= 0.3)
        )
    if all(spans) and len(shape.points) <= 6:  # a frame, or two axes drawn as one path
        steps = abs(shape.points[1:] - shape.points[:-1])
        return bool((steps.min(axis=1) < 0.02 * plot.em).all())
    if isinstance(shape, Line) and len(shape.points) <= 4 and any(spans):  # an axis line with its end ticks
        steps = abs(shape.points[1:] - shape.points[:-1])
        return bool((steps.min(axis=1) < 0.02 * plot.em).all())
    return False


def _is_plate(shape: Shape, text_area: float, em: float) -> bool:
    """The pale box behind an annotation."""
    fill = shape.paint.fill
    snug = min(shape.box.width, shape.box.height) < 2.4 * em and shape.box.area < 5 * text_area
    return isinstance(shape, Rect | Polygon) and snug and (fill is None or min(fill) >= 245) and not shape.paint.texture
