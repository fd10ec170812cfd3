"""Step lines in a picture. Tracing takes their treads and risers for rules, so they are followed again as wholes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.geometry import Floats, distances_to_path, outline
from chartloom.reading.grouping import alike
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import MATCH, Look, tint_distance
from chartloom.reading.marks.furniture import sort_ink
from chartloom.reading.marks.inventory import Marks
from chartloom.reading.marks.remains import outlines_and_grid
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.raster import Raster
from chartloom.scene import Color, Line, Paint, Rect, Scene, Shape, Text

if TYPE_CHECKING:
    from chartloom.reading.steps.stairs import Stairs

_ON_LINE = 0.93  # of a colour's ink, for it to be a step line
_PALE = 160  # the darkest channel of a grid that no line is mistaken for
_ON_GRID = 2.5  # pixels
_WHICH_END = Doubt(REAL, "it is unclear which end of each step holds its value: the start was taken")


def find_steps(scene: Scene, plot: Plot, taken: Collection[Text | Shape]) -> tuple[Marks, list[Doubt]] | None:
    """None unless every line of the plot is a step line, and it has no bars or areas."""
    if not scene.pixel or not plot.along(1):
        return None
    ink, em = sort_ink(scene, plot, taken), plot.em
    if any(s.paint.fill and min(s.box.width, s.box.height) > 1.5 * em and s.box.area > 9 * em**2 for s in ink.data):
        return None
    colors = _step_colors(ink.data, em)
    raster = Raster.of(scene, plot.box.grown(0.7 * em), em) if colors else None
    if raster is None:
        return None
    from chartloom.reading.steps.stairs import follow_stairs
    from chartloom.reading.thin_ink import ThinInk

    frame = outline(Rect(plot.box, Paint()))
    dark = [s.points for s in ink.guides if isinstance(s, Line) and min(s.paint.color) < _PALE]
    thin = ThinInk(raster, [np.vstack([frame, frame[:1]]), *dark])
    amounts = thin.amounts(colors)
    for box in [text.box.grown(1) for text in scene.texts] + [
        part.box.grown(2) for part in taken if part.box.area < 9 * em**2
    ]:
        for own in amounts if box.shared_area(raster.box) else ():
            own[raster.window(box)] = 0
    origin, traces, doubts = np.array(raster.box[:2]), [], []
    for color, own in zip(colors, amounts, strict=True):
        stairs = follow_stairs(own, np.sum(amounts, axis=0) - own, em)
        if stairs is None or None not in stairs.tips:  # with a riser at both ends it outlines a histogram
            return None
        path, weights = (
            stairs.path + origin,
            (own[thin.spots] > 0.5) & ~thin.near([np.vstack([frame, frame[:1]])], round(em)),
        )
        spots = [np.array([marker, marker]) + origin for marker in stairs.markers]
        is_on = thin.near([path], round(stairs.width + 3)) | thin.near(spots, round(1.3 * em))
        if (weights & is_on).sum() < _ON_LINE * weights.sum():
            return None
        points, is_clear = _points(stairs)
        places = _on_round_values(np.array([x for x, _, _ in points]) + origin[0], plot)
        data = [Datum.at(x, y + origin[1], 1) for x, (_, y, _) in zip(places.tolist(), points, strict=True)]
        for datum, (*_, is_seen) in zip(data, points, strict=True):
            datum.guessed = not is_seen
        doubts += [] if is_clear else [_WHICH_END]
        doubts += [Doubt(REAL, "the end of a step line lies under another line")] * stairs.has_hidden_end
        traces.append(Trace("line", Look(Paint(stroke=color), stroked=True, diluted=True), data, path=path))
    return Marks(1, traces, None, ink.data, ink.guides, _off_lines(ink.data, traces, plot)), list(dict.fromkeys(doubts))


def _step_colors(shapes: Sequence[Shape], em: float) -> list[Color]:
    """The colours that are mostly drawn in level and upright strokes."""
    strokes = [s for s in shapes if isinstance(s, Line) or straight_dim(s, 3 * em) is not None]
    strokes = sorted(
        (s for s in strokes if max(s.box.width, s.box.height) > em and min(s.paint.color) < 235),
        key=lambda s: sum(s.paint.color),
    )
    colors = []
    for group in alike(strokes, lambda a, b: tint_distance(a.paint.color, b.paint.color) < MATCH / 1.5):
        legs = np.abs(np.concatenate([np.diff(_sparse(shape), axis=0) for shape in group]))
        level, upright = (legs[legs[:, 1 - dim] < 0.12 * legs[:, dim], dim].sum() for dim in (0, 1))
        if level > 6 * em and upright > em and level + upright > 0.7 * np.hypot(*legs.T).sum():
            colors.append(max(group, key=lambda shape: shape.box.width + shape.box.height).paint.color)
    return colors


def _sparse(shape: Shape) -> Floats:
    if isinstance(shape, Rect):
        return outline(shape)[:3]
    return np.asarray(shape.points[np.linspace(0, len(shape.points) - 1, 2 + len(shape.points) // 5).astype(int)])


def _points(stairs: Stairs) -> tuple[list[tuple[float, float, bool]], bool]:
    """Each point with whether it shows, and whether it is clear where on the treads the points lie.

    A last riser leads to a point, so each stands at the start of its tread; a first riser means the opposite.
    """
    edges, pitch = _even_edges(stairs.edges)
    widths = np.diff(edges)
    opens, closes = stairs.tips
    levels = [stairs.level_over(left, right) for left, right in pairwise(edges)]
    marked = [
        int(
            (
                np.abs(stairs.markers[:, None] - [(x, y) for x, (y, _) in zip(own, levels, strict=True)]).max(axis=2)
                < 3
            ).sum()
        )
        for own in (edges[:-1], edges[1:])
    ]
    is_centred = bool(pitch) and max(widths[0], widths[-1]) < 0.7 * pitch
    if is_centred and opens is None and closes is None:
        places = [edges[0], *((edges[1:-2] + edges[2:-1]) / 2), edges[-1]]
    elif opens is not None or (closes is None and marked[1] > marked[0]):
        places, levels = list(edges), [levels[0] if opens is None else (opens, True), *levels]
    else:
        places, levels = list(edges), [*levels, levels[-1] if closes is None else (closes, True)]
    rises = np.diff(stairs.levels)
    is_cumulative = not pitch and abs(np.sign(rises).sum()) == len(rises)  # such curves jump at each event
    is_clear = is_centred or stairs.tips != [None, None] or marked[0] != marked[1] or is_cumulative
    return [(float(x), y, is_seen) for x, (y, is_seen) in zip(places, levels, strict=True)], is_clear


def _even_edges(edges: Floats) -> tuple[Floats, float]:
    """Where the risers are evenly spaced: with the edges between equal values too, and that spacing. Else 0."""
    risers = edges[1:-1]
    gaps = np.diff(risers)
    counts = (gaps / np.median(gaps[gaps < 1.4 * gaps.min()])).round()
    slots = np.concatenate([[0], counts.cumsum()])
    pitch, first = np.polyfit(slots, risers, 1)
    if np.abs(first + pitch * slots - risers).max() > min(_ON_GRID, 0.15 * pitch) + 0.03 * pitch or counts.mean() > 2:
        return edges, 0.0
    start, end = (np.round(2 * (edge - first) / pitch) / 2 for edge in edges[[0, -1]])
    even = np.unique([start, *range(int(np.ceil(start)), int(end) + 1), end]) * pitch + first
    is_exact = np.abs(even[[0, -1]] - edges[[0, -1]]).max() < 2 * _ON_GRID
    return (even, float(pitch)) if is_exact else (edges, 0.0)


def _on_round_values(places: Floats, plot: Plot) -> Floats:
    """Labels with no tick marks place the axis less exactly than the risers do."""
    for ruler in plot.along(0)[:1]:
        first, slope = ruler.scale.position_of(ruler.ticks[0].value), abs(ruler.scale.slope)
        for pitch in (slope * np.abs(np.diff([tick.value for tick in ruler.ticks])).min(), slope):
            exact: Floats = first + pitch * ((places - first) / pitch).round()
            if ruler.scale.kind == "linear" and pitch > 8 * _ON_GRID and np.abs(exact - places).max() < 2 * _ON_GRID:
                return exact
    return places


def _off_lines(shapes: Sequence[Shape], traces: Sequence[Trace], plot: Plot) -> list[Shape]:
    def is_off(shape: Shape) -> bool:
        away = [distances_to_path(outline(shape), trace.path) for trace in traces if trace.path is not None]
        return bool((np.min(away, axis=0) > 0.6 * plot.em).mean() > 0.3)

    idle = outlines_and_grid(shapes, [], plot)
    return [shape for shape in shapes if shape not in idle and is_off(shape)]
