"""Pies, doughnuts and radar charts. Angles are turns, clockwise from the top."""

from __future__ import annotations

from math import ceil, cos, sin, tau

from chartloom.chart import Chart
from chartloom.chart.numbers import format_number
from chartloom.chart.slots import Slot, category_slots, slots_of
from chartloom.code.drawing.canvas import EM, GRID, PALETTE, XY, Canvas, color_of, shortened
from chartloom.code.drawing.rulers import ruler_for
from chartloom.scene import Box, Color

_STEPS_PER_TURN = 72
_SMALLEST_LABELLED = 0.02  # of a turn; the labels of thinner slices would overlap


def slice_colors(chart: Chart) -> dict[Slot, Color]:
    """Each round of the palette is paler than the last, so that a long legend stays unambiguous."""
    colors = {}
    for index, slot in enumerate(category_slots(chart)):
        red, green, blue = (
            round(255 - (255 - c) * 0.6 ** (index // len(PALETTE) % 3)) for c in PALETTE[index % len(PALETTE)]
        )
        colors[slot] = red, green, blue
    return colors


def draw_pie(canvas: Canvas, chart: Chart, room: Box) -> None:
    """Several series are the rings of one doughnut, the first innermost."""
    radius = min(room.width, room.height) / 2 - 2 * EM
    thickness = radius * (1 - chart.hole) / len(chart.series)
    colors = slice_colors(chart)
    for ring, series in enumerate(chart.series):
        inner = radius * chart.hole + ring * thickness
        total = sum(abs(point.y) for point in series.points)
        start = 0.0
        for slot, point in slots_of(series).items():
            sweep = abs(point.y) / total if total else 0
            if not sweep:
                continue
            steps = ceil(sweep * _STEPS_PER_TURN)
            angles = [start + sweep * step / steps for step in range(steps + 1)]
            back = [_at(room, angle, inner + 1) for angle in angles[::-1]] if inner else [room.center]
            canvas.polygon([_at(room, angle, inner + thickness) for angle in angles] + back, colors[slot])
            if ring == len(chart.series) - 1 and sweep >= _SMALLEST_LABELLED:
                label = format_number(float(f"{point.y:.6g}")) + "%" * (chart.y_axis.unit == "%")
                _label(canvas, label, room, start + sweep / 2, radius)
            start += sweep


def draw_radar(canvas: Canvas, chart: Chart, room: Box) -> None:
    radius = min(room.width, room.height) / 2 - 2 * EM
    slots = category_slots(chart)
    angles = {slot: index / len(slots) for index, slot in enumerate(slots)}
    ruler = ruler_for(chart.y_axis, [0.0, *(point.y for series in chart.series for point in series.points)])
    for value, _ in ruler.ticks:
        canvas.line([_at(room, angle, radius * ruler.share(value)) for angle in [*angles.values(), 0]], GRID)
    for slot in slots[:: ceil(len(slots) * _SMALLEST_LABELLED)]:
        canvas.line([room.center, _at(room, angles[slot], radius)], GRID)
        _label(canvas, shortened(slot[0], room.width / 2 - radius - EM), room, angles[slot], radius)
    for index, series in enumerate(chart.series):
        corners = [_at(room, angles[slot], radius * ruler.share(point.y)) for slot, point in slots_of(series).items()]
        if corners:
            canvas.line(corners + corners[:1], color_of(series, index), 2.0)
    for value, label in ruler.ticks:
        canvas.text(label, _at(room, 0, radius * ruler.share(value)), (1.2, 0), 0.85 * EM)


def _at(room: Box, angle: float, radius: float) -> XY:
    return room.mid(0) + radius * sin(angle * tau), room.mid(1) - radius * cos(angle * tau)


def _label(canvas: Canvas, content: str, room: Box, angle: float, radius: float) -> None:
    canvas.text(content, _at(room, angle, radius + EM / 2), ((1 - sin(angle * tau)) / 2, (1 + cos(angle * tau)) / 2))
