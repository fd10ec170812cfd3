"""Where a chart's value axis and marks lie, in the very numbers that its SimVec prints."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from chartloom.chart import Chart, Series
from chartloom.chart.numbers import parse_number
from chartloom.scene import Line, Polygon, Rect, Scene
from chartloom.scene.elements import Shape
from chartloom.scene.simvec import parse_simvec, to_simvec
from chartloom.synthesis.dataset import RejectedError

_LONG = 200  # SimVec units: a gridline is longer, and a legend's swatch is not
_BESIDE = 5  # units between the middle of a label and its gridline
_REACH = 16  # units from the end of a gridline to its label


class Tick(NamedTuple):
    place: int
    value: float


class Extent(NamedTuple):
    """A mark along the value axis."""

    end: int
    start: int | None  # None for a point on a line, which is read from the axis' first tick
    written: str  # its numbers as the SimVec has them


@dataclass(frozen=True)
class Geometry:
    low: Tick
    high: Tick
    marks: list[list[Extent]]  # by series and point


def geometry_of(chart: Chart, scene: Scene) -> Geometry:
    """Raises RejectedError where the drawing does not show each mark on its own."""
    printed = parse_simvec(to_simvec(scene))
    pairs = [(own.paint, shape) for own, shape in zip(scene.shapes, printed.shapes, strict=True)]
    ticks = _ticks(printed, 0 if chart.horizontal else 1)
    marks = []
    for series in chart.series:
        own = [shape for paint, shape in pairs if series.color in (paint.fill, paint.stroke)]
        marks.append(_bars(own, chart) if series.mark == "bar" else _vertices(own, series))
        if len(marks[-1]) < len(series.points):
            raise RejectedError("hidden mark", f"{len(marks[-1])} of the {len(series.points)} marks can be found")
        del marks[-1][len(series.points) :]  # the legend is painted last
    return Geometry(ticks[0], ticks[-1], marks)


def _ticks(scene: Scene, along: int) -> list[Tick]:
    """The gridlines that have a number at their end, from the least."""
    across, ticks = 1 - along, set()
    lines = [one.box for one in scene.shapes if isinstance(one, Line) and one.box.size(along) == 0]
    for text in scene.texts:
        number, middle = parse_number(text.content), (text.box[along] + text.box[along + 2]) / 2
        for line in lines:
            gap = line.left - text.box.right if along else text.box.top - line.bottom
            if number and line.size(across) > _LONG and abs(line[along] - middle) <= _BESIDE and 0 < gap <= _REACH:
                ticks.add(Tick(round(line[along]), number.value))
    if len(ticks) < 2:
        raise RejectedError("no scale", "fewer than two gridlines have a number")
    return sorted(ticks, key=lambda tick: (tick.value, tick.place))


def _bars(shapes: list[Shape], chart: Chart) -> list[Extent]:
    extents = []
    for left, top, right, bottom in (map(round, shape.box) for shape in shapes if isinstance(shape, Rect)):
        ends = (right, left) if chart.horizontal else (top, bottom)
        extents.append(Extent(*ends, str([left, top, right - left, bottom - top])))
    return extents


def _vertices(shapes: list[Shape], series: Series) -> list[Extent]:
    kind, count = Polygon if series.stacked else Line, len(series.points)
    curves = (one for one in shapes if isinstance(one, Line | Polygon) and isinstance(one, kind))
    points: list[list[int]] = next((one.points.astype(int).tolist() for one in curves if one.box.width > _LONG), [])
    if len(points) != count * (1 + series.stacked):
        return []
    if not series.stacked:
        return [Extent(y, None, f"({x}, {y})") for x, y in points]
    edges = zip(points[:count], reversed(points[count:]), strict=True)
    return [Extent(top, bottom, f"({x}, {top}) and ({other}, {bottom})") for (x, top), (other, bottom) in edges]
