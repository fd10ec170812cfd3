"""Reads a script's PDF with the vector reader, and compares what is drawn with the chart that was meant."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from math import log10

from PIL import Image

from chartloom.chart import Chart, Point, Series
from chartloom.chart.dates import position_of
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


def misdrawn(pdf: bytes, meant: Chart, *, names_shown: bool) -> str:
    """How the drawing differs from the chart, or "". Bitmaps are not read, so a script must draw in vectors."""
    try:
        with open_pdf(pdf, Limits()) as document, document.page(0) as page:
            found = read_page(page.scene, [], page.render)
    except InputError as error:
        return str(error)
    charts = [each.chart for each in found if each.chart]
    if len(charts) != 1:
        return f"{len(charts)} charts could be read" + "".join(f" ({each.reason})" for each in found[:1] if each.reason)
    return difference(meant, charts[0], names_shown=names_shown)


def difference(meant: Chart, read: Chart, *, names_shown: bool) -> str:
    if (meant.kind == "pie") != (read.kind == "pie") or len(meant.series) != len(read.series):
        return f"it shows {len(read.series)} {read.kind} series, not {len(meant.series)} {meant.kind} series"
    if meant.kind == "pie":
        meant, read = _as_shares(meant), _as_shares(read)
    left = list(read.series)
    for series in meant.series:
        named = (
            [s for s in left if _plain(s.name) == _plain(series.name)]
            if names_shown and len(meant.series) > 1
            else left
        )
        if not named:
            return f"it shows no series {series.name!r}"
        faults = [_fault(meant, series, other) for other in named]
        if all(faults):
            return faults[0]
        left.remove(named[faults.index("")])
    return ""


def _as_shares(chart: Chart) -> Chart:
    def shares(series: Series) -> Series:
        total = sum(point.y for point in series.points) or 1
        return replace(series, points=tuple(replace(point, y=100 * point.y / total) for point in series.points))

    return replace(chart, series=tuple(map(shares, chart.series)))


def _fault(chart: Chart, meant: Series, read: Series) -> str:
    axis = chart.y2_axis if meant.secondary and chart.y2_axis else chart.y_axis
    values = [p.y for series in chart.series if series.secondary == meant.secondary for p in series.points]
    is_zoomed = meant.mark in ("line", "scatter", "bubble") and min(values) < max(values)
    same_y = _closeness(values if is_zoomed or axis.scale == "log" else [0, *values], axis.scale)
    same_x = _closeness([p.x_value or 0 for series in chart.series for p in series.points], chart.x_axis.scale)

    def is_at(point: Point, other: Point) -> bool:
        if chart.x_axis.scale != "category" and point.x_value is not None and other.x_value is not None:
            return same_x(point.x_value, other.x_value)
        place = position_of(point.x)  # the reader rewrites dates and numbers
        return _plain(point.x) == _plain(other.x) or (place is not None and place == position_of(other.x))

    def agrees(point: Point, other: Point) -> bool:
        ends = (point.y_low, other.y_low), (point.y_high, other.y_high)
        pairs = [(point.y, other.y), *((own, other.y if end is None else end) for own, end in ends if own is not None)]
        return all(same_y(*pair) for pair in pairs)

    for point in meant.points:
        there = [other for other in read.points if is_at(point, other)]
        if not any(agrees(point, other) for other in there):
            if any(same_y(point.y, other.y) for other in there):
                return f"the error bar at {point.x!r} does not reach from {point.y_low} to {point.y_high}"
            drawn = f"{there[0].y:g}" if there else "missing"
            return f"{meant.name or 'the value'} at {point.x!r} is {drawn}, not {point.y:g}"
    if len(read.points) > len(meant.points):
        return f"{meant.name or 'the series'} has {len(read.points)} points, not {len(meant.points)}"
    return ""


def _closeness(values: list[float], scale: str) -> Callable[[float, float], bool]:
    def place(value: float) -> float:
        return log10(max(value, 1e-300)) if scale == "log" else value

    room = _TOLERANCE * (place(max(values)) - place(min(values)))
    return lambda one, other: abs(place(one) - place(other)) <= room


def _plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())
