"""Bars, lines, areas and points on two or three axes."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, cos, pi, sin
from typing import NamedTuple

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.bubble import Bubble, largest_size
from chartloom.chart.slots import Slot, category_slots, slots_of, stack_bases
from chartloom.code.axis_names import axis_name
from chartloom.code.drawing.canvas import EM, GRID, XY, Canvas, color_of, shortened, text_width
from chartloom.code.drawing.rulers import Ruler, category_ruler, ruler_for
from chartloom.scene import Box, Color, Paint, Rect

_BARS, _FROM_ZERO = ("bar", "histogram"), ("bar", "histogram", "area")
_BAR_SHARE = 0.75  # of the distance between neighbouring positions
_DOT_RADIUS, _BUBBLE_RADIUS = 0.3 * EM, 2.2 * EM
_LABEL_SHARE = 0.3  # of the room, at most, for an axis' labels


class _Mark(NamedTuple):
    position: float
    base: float
    top: float
    point: Point


@dataclass(frozen=True)
class _Frame:
    """Turns shares of the position axis and of a value axis into places on the page."""

    plot: Box
    horizontal: bool

    def at(self, along: float, up: float) -> XY:
        across, down = (up, along) if self.horizontal else (along, 1 - up)
        return self.plot.left + across * self.plot.width, self.plot.top + down * self.plot.height


def draw_cartesian(canvas: Canvas, chart: Chart, room: Box) -> None:
    numeric = chart.x_axis.scale != "category" and all(p.x_value is not None for s in chart.series for p in s.points)
    slots = {} if numeric else {slot: index for index, slot in enumerate(category_slots(chart))}
    marks = _stacked(chart, slots)
    positions = sorted({mark.position for series in marks for mark in series})
    spacing = min((later - earlier for earlier, later in pairwise(positions)), default=1.0)
    margin = spacing / 2 * any(series.mark in _BARS for series in chart.series)
    if numeric:
        base = ruler_for(chart.x_axis, [positions[0] - margin, *positions, positions[-1] + margin])
    else:
        base = category_ruler([label for label, _ in slots])
    axes = {False: chart.y_axis, True: chart.y2_axis or chart.y_axis}
    rulers = {
        side: _value_ruler(chart, marks, side, axes[side]) for side in {False, *(s.secondary for s in chart.series)}
    }
    frame = _draw_axes(canvas, chart, room, base, rulers)
    lanes = list(dict.fromkeys(_lane(series, i) for i, series in enumerate(chart.series) if series.mark == "bar"))
    largest = largest_size(chart)
    for index, series in sorted(enumerate(chart.series), key=lambda entry: entry[1].mark not in _FROM_ZERO):
        pen = _Pen(canvas, frame, base, rulers[series.secondary], color_of(series, index))
        width, offset = spacing, 0.0
        if series.mark == "bar":
            width = spacing * _BAR_SHARE / len(lanes)
            offset = width * (lanes.index(_lane(series, index)) - (len(lanes) - 1) / 2)
        shifted = [mark._replace(position=mark.position + offset) for mark in marks[index]]
        if series.mark in _BARS:
            pen.bars(shifted, width)
        elif series.mark in ("scatter", "bubble") or len(shifted) < 2:
            pen.dots(shifted, largest)
        else:
            pen.curve(shifted, filled=series.mark == "area", opacity=1.0 if series.stacked else 0.6)
        pen.whiskers(shifted)


def _lane(series: Series, index: int) -> tuple[bool, int]:
    return series.secondary, -1 if series.stacked else index


def _stacked(chart: Chart, slots: dict[Slot, int]) -> list[list[_Mark]]:
    return [
        [
            _Mark(slots[slot] if slots else point.x_value or 0.0, base, base + point.y, point)
            for (slot, point), base in zip(slots_of(series).items(), bases, strict=True)
        ]
        for series, bases in zip(chart.series, stack_bases(chart), strict=True)
    ]


def _value_ruler(chart: Chart, marks: list[list[_Mark]], secondary: bool, axis: Axis) -> Ruler:
    values = []
    for series, own in zip(chart.series, marks, strict=True):
        if series.secondary == secondary:
            values += [0.0] * (series.mark in _FROM_ZERO) + [mark.top for mark in own]
            values += [
                mark.base + end for mark in own for end in (mark.point.y_low, mark.point.y_high) if end is not None
            ]
    return ruler_for(axis, values or [0.0])


def _draw_axes(canvas: Canvas, chart: Chart, room: Box, base: Ruler, rulers: dict[bool, Ruler]) -> _Frame:
    sides = ("left", "bottom", "top") if chart.horizontal else ("bottom", "left", "right")
    shown = {sides[0]: (chart.x_axis, base), sides[1]: (chart.y_axis, rulers[False])}
    if chart.y2_axis and True in rulers:
        shown[sides[2]] = chart.y2_axis, rulers[True]
    widths = {side: max((text_width(label) for _, label in r.ticks), default=0) for side, (_, r) in shown.items()}
    upward = not chart.horizontal and (widths["bottom"] + EM / 2) * len(base.ticks) > 0.9 * room.width
    upward = upward and widths["bottom"] > 3 * EM
    depths = dict.fromkeys(("left", "top", "right", "bottom"), 0.0)
    for side in shown:
        beside = side in ("left", "right")
        is_deep = beside or (upward and side == "bottom")
        depths[side] = min(widths[side], _LABEL_SHARE * room.size(not beside)) if is_deep else EM
    spare = {"top": EM / 2, "right": min(widths["bottom"] / 2, 3 * EM)}  # for the half of a label past the last tick
    left, top, right, bottom = (
        depth + EM / 2 + 1.8 * EM * bool(axis_name(shown[side][0])) if side in shown else spare[side]
        for side, depth in depths.items()
    )
    frame = _Frame(Box(room.left + left, room.top + top, room.right - right, room.bottom - bottom), chart.horizontal)
    for value, _ in rulers[False].ticks:
        canvas.line([frame.at(end, rulers[False].share(value)) for end in (0, 1)], GRID)
    for side, (axis, ruler) in shown.items():
        _draw_axis(canvas, frame.plot, side, ruler, depths[side], chart.horizontal, upward and side == "bottom")
        _draw_axis_name(canvas, frame.plot, room, side, axis_name(axis))
    return frame


def _draw_axis(canvas: Canvas, plot: Box, side: str, ruler: Ruler, depth: float, downward: bool, upward: bool) -> None:
    beside = side in ("left", "right")
    edge: float = getattr(plot, side)
    outward = -1 if side in ("left", "top") else 1

    def at(share: float, out: float) -> XY:
        if beside:
            return edge + outward * out, plot.top + plot.height * (share if downward else 1 - share)
        return plot.left + plot.width * share, edge + outward * out

    canvas.line([at(0, 0), at(1, 0)])
    labels = [shortened(label, depth + 1) if beside or upward else label for _, label in ruler.ticks]
    needed = 1.1 * EM if beside or upward else max(map(text_width, labels), default=0) + EM / 2
    every = max(ceil(len(labels) * needed / plot.size(beside)), 1)
    anchor = (float(outward < 0), 0.5) if beside else (0.5, float(outward < 0))
    for (value, _), label in zip(ruler.ticks[::every], labels[::every], strict=True):
        canvas.line([at(ruler.share(value), 0), at(ruler.share(value), 0.3 * EM)])
        canvas.text(label, at(ruler.share(value), EM / 2), anchor, upward=upward)


def _draw_axis_name(canvas: Canvas, plot: Box, room: Box, side: str, name: str) -> None:
    beside = side in ("left", "right")
    edge, far = getattr(room, side), float(side in ("right", "bottom"))
    at, anchor = ((edge, plot.mid(1)), (far, 0.5)) if beside else ((plot.mid(0), edge), (0.5, far))
    canvas.text(shortened(name, plot.size(beside)), at, anchor, upward=beside)


@dataclass(frozen=True)
class _Pen:
    """Draws one series."""

    canvas: Canvas
    frame: _Frame
    base: Ruler
    values: Ruler
    color: Color

    def at(self, position: float, value: float) -> XY:
        return self.frame.at(self.base.share(position), self.values.share(value))

    def bars(self, marks: list[_Mark], width: float) -> None:
        for mark in marks:
            corners = self.at(mark.position - width / 2, mark.base), self.at(mark.position + width / 2, mark.top)
            self.canvas.add(Rect(Box.around(Box.at(*corner) for corner in corners), Paint(self.color)))

    def curve(self, marks: list[_Mark], filled: bool, opacity: float) -> None:
        tops = [self.at(mark.position, mark.top) for mark in marks]
        if filled:
            self.canvas.polygon(tops + [self.at(mark.position, mark.base) for mark in marks[::-1]], self.color, opacity)
        else:
            self.canvas.line(tops, self.color, 2.0)

    def dots(self, marks: list[_Mark], largest: float) -> None:
        for mark in marks:
            x, y = self.at(mark.position, mark.top)
            if isinstance(mark.point, Bubble) and largest > 0:
                radius = _BUBBLE_RADIUS * mark.point.width(largest)
                ring = [(x + radius * cos(step * pi / 12), y + radius * sin(step * pi / 12)) for step in range(24)]
                self.canvas.polygon(ring, self.color, 0.7)
            else:
                self.canvas.add(Rect(Box.at(x, y).grown(_DOT_RADIUS), Paint(self.color)))

    def whiskers(self, marks: list[_Mark]) -> None:
        for position, base, _, point in marks:
            if point.y_low is not None or point.y_high is not None:
                ends = (point.y if end is None else end for end in (point.y_low, point.y_high))
                self.canvas.line([self.at(position, base + end) for end in ends])
