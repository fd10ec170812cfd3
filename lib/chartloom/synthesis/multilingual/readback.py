"""Reads a script's PDF with the vector reader, and compares what is drawn with the chart that was meant."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import pairwise
from math import log10, nan

from PIL import Image

from chartloom.chart import Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.chart.slots import category_slots
from chartloom.chart.style import Style
from chartloom.documents.limits import Limits
from chartloom.documents.pdf import open_pdf
from chartloom.errors import InputError
from chartloom.reading.figures import read_page

_TOLERANCE = 0.005  # of the range of an axis' values
_PIXELS = 900  # along a picture's longer side


def picture_of(pdf: bytes) -> bytes:
    with open_pdf(pdf, Limits()) as document, document.page(0) as page:
        box = page.scene.box
        Image.fromarray(page.render(box, _PIXELS / max(box.width, box.height))).save(file := BytesIO(), "PNG")
    return file.getvalue()


def misdrawn(pdf: bytes, meant: Chart, style: Style) -> str:
    """How the drawing differs from the chart, or "". Bitmaps are not read, so a script must draw in vectors."""
    try:
        with open_pdf(pdf, Limits()) as document, document.page(0) as page:
            found = read_page(page.scene, [], page.render)
    except InputError as error:
        return str(error)
    charts = [each.chart for each in found if each.chart]
    if len(charts) != 1:
        return f"{len(charts)} charts could be read" + "".join(f" ({each.reason})" for each in found[:1] if each.reason)
    return difference(meant, charts[0], style)


def difference(meant: Chart, read: Chart, style: Style) -> str:
    if len(meant.series) == 1 < len(read.series) and read.kind == meant.kind and meant.kind in ("bar", "scatter"):
        points = tuple(point for series in read.series for point in series.points)
        read = replace(read, series=(replace(read.series[0], points=points),))  # one series in several colours
    if (meant.kind == "pie") != (read.kind == "pie") or len(meant.series) != len(read.series):
        return f"it shows {len(read.series)} {read.kind} series, not {len(meant.series)} {meant.kind} series"
    if meant.kind == "pie":
        meant, read = _as_shares(meant), _as_shares(read)
    left = list(read.series)
    for index, series in enumerate(meant.series):
        named = (
            [s for s in left if _plain(s.name) == _plain(series.name)]
            if style.legend != "none" and len(meant.series) > 1
            else left
        )
        if not named:
            return f"it shows no series {series.name!r}"
        faults = [_fault(meant, series, other, style.look_of(index).step) for other in named]
        if all(faults):
            return faults[0]
        left.remove(named[faults.index("")])
    return ""


def _as_shares(chart: Chart) -> Chart:
    def shares(series: Series) -> Series:
        total = sum(point.y for point in series.points) or 1
        return replace(series, points=tuple(replace(point, y=100 * point.y / total) for point in series.points))

    return replace(chart, series=tuple(map(shares, chart.series)))


def _fault(chart: Chart, meant: Series, read: Series, is_step: bool) -> str:
    axis = chart.y2_axis if meant.secondary and chart.y2_axis else chart.y_axis
    values = [p.y for series in chart.series if series.secondary == meant.secondary for p in series.points]
    is_zoomed = meant.mark in ("line", "scatter", "bubble") and min(values) < max(values)
    same_y = _closeness(values if is_zoomed or axis.scale == "log" else [0, *values], axis.scale)
    same_x = _closeness([p.x_value or 0 for series in chart.series for p in series.points], chart.x_axis.scale)

    def is_at(point: Point, other: Point) -> bool:
        if chart.x_axis.scale != "category" and point.x_value is not None and other.x_value is not None:
            return same_x(point.x_value, other.x_value)
        return _same_label(point.x, other.x)

    def agrees(point: Point, other: Point) -> bool:
        ends = (point.y_low, other.y_low), (point.y_high, other.y_high)
        pairs = [(point.y, other.y), *((own, other.y if end is None else end) for own, end in ends if own is not None)]
        return all(same_y(*pair) for pair in pairs)

    def needs_no_mark(point: Point, there: list[Point]) -> bool:
        if meant.mark in ("line", "area") and point.y_low is None:
            return same_y(point.y, _height_at(chart, read, point, axis.scale, is_step))
        return meant.mark in ("bar", "histogram") and point.y == 0 and not there

    if chart.x_axis.scale == "date" and len(read.points) == len(meant.points) and read.points[-1].x_value is None:
        dated = (replace(other, x_value=point.x_value) for point, other in zip(meant.points, read.points, strict=True))
        read = replace(read, points=tuple(dated))  # ticks without their year give only the order
    for point in meant.points:
        there = [other for other in read.points if is_at(point, other)]
        if not any(agrees(point, other) for other in there) and not needs_no_mark(point, there):
            if any(same_y(point.y, other.y) for other in there):
                return f"the error bar at {point.x!r} does not reach from {point.y_low} to {point.y_high}"
            drawn = f"{there[0].y:g}" if there else "missing"
            return f"{meant.name or 'the value'} at {point.x!r} is {drawn}, not {point.y:g}"
    # ggplot2 gives an area further corners just beside each of its own.
    is_padded = meant.mark == "area" and all(any(is_at(own, other) for own in meant.points) for other in read.points)
    if len(read.points) > len(meant.points) and not is_padded:
        return f"{meant.name or 'the series'} has {len(read.points)} points, not {len(meant.points)}"
    return ""


def _height_at(chart: Chart, read: Series, point: Point, scale: str, is_step: bool) -> float:
    """Of a line, where it has no corner: writers of PDF leave out one that is in line with its neighbours.

    NaN beyond its ends.
    """
    labels = [label for label, _ in category_slots(chart)]

    def place(one: Point) -> float:
        if chart.x_axis.scale != "category" and one.x_value is not None:
            return _drawn_at(one.x_value, chart.x_axis.scale)
        return next((at for at, label in enumerate(labels) if _same_label(label, one.x)), nan)

    at = place(point)
    for (start, first), (end, second) in pairwise((place(one), one.y) for one in read.points):
        if start < at < end or end < at < start:
            share = 0 if is_step else (at - start) / (end - start)
            height = (1 - share) * _drawn_at(first, scale) + share * _drawn_at(second, scale)
            return 10**height if scale == "log" else height
    return nan


def _same_label(one: str, other: str) -> bool:
    place = position_of(one)  # the reader rewrites dates and numbers
    return _plain(one) == _plain(other) or (place is not None and place == position_of(other))


def _drawn_at(value: float, scale: str) -> float:
    return log10(max(value, 1e-300)) if scale == "log" else value


def _closeness(values: list[float], scale: str) -> Callable[[float, float], bool]:
    place = partial(_drawn_at, scale=scale)
    room = _TOLERANCE * (place(max(values)) - place(min(values)))
    return lambda one, other: abs(place(one) - place(other)) <= room


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())
