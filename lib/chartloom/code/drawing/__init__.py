"""A Chart as a Scene: a plain drawing with a title, axes and a legend."""

from __future__ import annotations

from chartloom.chart import Chart
from chartloom.code.drawing.canvas import EM, Canvas, color_of, shortened, text_width
from chartloom.code.drawing.cartesian import draw_cartesian
from chartloom.code.drawing.polar import draw_pie, draw_radar, slice_colors
from chartloom.scene import Box, Color, Paint, Rect, Scene

__all__ = ["draw"]

PAGE = Box(0, 0, 800, 500)
_LEGEND_ROWS = 5


def draw(chart: Chart) -> Scene:
    canvas = Canvas()
    room = PAGE.grown(-EM)
    if chart.title:
        size = 1.3 * EM
        canvas.text(shortened(chart.title, room.width, size), (room.mid(0), room.top), (0.5, 0), size)
        room = room._replace(top=room.top + 2 * size)
    if chart.kind == "pie":
        draw_pie(
            canvas, chart, _legend(canvas, [(slot[0], color) for slot, color in slice_colors(chart).items()], room)
        )
    else:
        entries = [(series.name, color_of(series, index)) for index, series in enumerate(chart.series) if series.name]
        (draw_radar if chart.kind == "radar" else draw_cartesian)(canvas, chart, _legend(canvas, entries, room))
    return Scene(PAGE, tuple(canvas.elements))


def _legend(canvas: Canvas, entries: list[tuple[str, Color]], room: Box) -> Box:
    """Draws the entries in rows at the foot of `room`, and returns what is left above them."""
    rows: list[list[tuple[float, str, Color]]] = []
    left = room.right
    for name, color in entries:
        label = shortened(name, room.width / 2 - 3 * EM)
        width = text_width(label) + 2.5 * EM
        if left + width > room.right:
            if len(rows) == _LEGEND_ROWS:
                break
            rows.append([])
            left = room.left
        rows[-1].append((left, label, color))
        left += width
    left_out = len(entries) - sum(map(len, rows))
    top = room.bottom - 1.4 * EM * (len(rows) + bool(left_out))
    for index, row in enumerate(rows):
        middle = top + (index + 0.8) * 1.4 * EM
        for left, label, color in row:
            canvas.add(Rect(Box.at(left + EM / 2, middle).grown(0.4 * EM), Paint(color)))
            canvas.text(label, (left + 1.3 * EM, middle), (0, 0.5))
    if left_out:
        canvas.text(f"and {left_out:,} more", (room.left, room.bottom), (0, 0.7))
    return room._replace(bottom=top - EM / 2 * bool(rows))
