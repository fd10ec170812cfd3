"""Tells from a figure's objects what chart it is: equal widths make columns, and bars that meet make a stack."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise
from math import isclose

from chartloom.chart import Axis, Chart, Mark, Point, Series
from chartloom.chart.bubble import Bubble
from chartloom.chart.dates import fractional_year
from chartloom.chart.numbers import format_number
from chartloom.chart.slots import stack_bases
from chartloom.chart.style import PIXELS_PER_INCH, SeriesStyle, Style
from chartloom.code.latex_text import from_latex
from chartloom.code.scripts import PLAIN
from chartloom.code.scripts.attributes import DASHES, FONTS, LEGENDS, MARKERS, look_named
from chartloom.errors import InputError
from chartloom.scene import Color
from chartloom.synthesis.multilingual.merging import merged
from chartloom.synthesis.multilingual.objects import EPOCH, DrawnAxis, DrawnFigure, DrawnObject

_MARKS: dict[str, Mark] = {"rectangles": "bar", "path": "line", "band": "area", "dots": "scatter"}
_SHARE = re.compile(r"\s*\(?\d+(?:\.\d+)? ?%\)?$")
_MATH = re.compile(r"\$(?=[^$]*[\\^_]|[A-Za-z]\$)[^$]+\$")  # not "$5 to $9"
_INCHES = (3, 14)


def recognise(figure: DrawnFigure, language: str) -> tuple[Chart, Style]:
    objects = merged([each for each in figure.objects if each.kind != "whiskers" and each.rows])
    if figure.problem or figure.figures > 1 or not objects:
        several = f"it draws {figure.figures} figures" * (figure.figures > 1)
        raise InputError(figure.problem or several or "it draws no bars, lines, areas, points or pie")
    objects.sort(key=_height_in_stack)
    width, height = (round(PIXELS_PER_INCH * round(min(max(side, _INCHES[0]), _INCHES[1]), 1)) for side in figure.size)
    style = replace(
        PLAIN,
        width=width,
        height=height,
        generic_font=look_named(figure.font, language, FONTS, "sans-serif"),
        legend="none" if figure.legend is None else look_named(figure.legend, language, LEGENDS, "right"),
        grid="value" if figure.grid else "none",
        boxed=language != "r",
        value_labels=figure.texts >= sum(len(each.rows) for each in objects),
        series=tuple(
            SeriesStyle(
                look_named(each.marker, language, MARKERS, "circle") if each.marker else "none",
                look_named(each.dash, language, DASHES, "solid"),
                each.step,
            )
            for each in objects
        ),
        palette=tuple(map(_color, objects[0].colors)) if len(set(objects[0].colors)) > 1 else (),
    )
    if objects[0].kind == "wedges":
        has_shares = figure.texts > 0 or any(map(_SHARE.search, objects[0].labels))
        return _pie(figure, objects), replace(style, value_labels=has_shares)
    chart = _plot(figure, objects)
    return _without_markup(chart) if language == "python" else chart, style


def _without_markup(chart: Chart) -> Chart:
    def shown(text: str) -> str:
        return _MATH.sub(lambda math: from_latex(math[0]), text)

    def titled(axis: Axis) -> Axis:
        return replace(axis, title=shown(axis.title))

    def named(each: Series) -> Series:
        points = tuple(replace(point, x=" ".join(shown(point.x).split())) for point in each.points)
        return replace(each, name=shown(each.name), points=points)

    series = tuple(map(named, chart.series))
    x, y, second = titled(chart.x_axis), titled(chart.y_axis), chart.y2_axis and titled(chart.y2_axis)
    return replace(chart, series=series, title=shown(chart.title), x_axis=x, y_axis=y, y2_axis=second)


def _height_in_stack(drawn: DrawnObject) -> float:
    """ggplot2 lists a stack from the top. One of a bar's two nearer edges is the same for the whole stack."""
    if drawn.kind == "band":
        return sum(abs(row[1]) for row in drawn.rows)
    if drawn.kind != "rectangles" or any(all(0 in row[at : at + 2] for row in drawn.rows) for at in (0, 2)):
        return 0
    return sum(min(map(abs, row[:2])) + min(map(abs, row[2:])) for row in drawn.rows) / len(drawn.rows)


def _pie(figure: DrawnFigure, objects: list[DrawnObject]) -> Chart:
    if len(objects) > 1:
        raise InputError("it draws a pie together with other marks")
    (pie,) = objects
    total = sum(size for (size,) in pie.rows)
    slices = zip(pie.labels, pie.rows, strict=True)
    points = tuple(Point(_SHARE.sub("", label), round(100 * size / total, 2)) for label, (size,) in slices)
    return Chart((Series("", "pie", points),), figure.title, y_axis=Axis(unit="%"), hole=round(pie.hole, 2))


def _plot(figure: DrawnFigure, objects: list[DrawnObject]) -> Chart:
    boxes = [row for each in objects if each.kind == "rectangles" for row in each.rows]
    horizontal = bool(figure.y.labels) and not figure.x.labels
    if boxes and _all_equal([r[1] - r[0] for r in boxes]) != _all_equal([r[3] - r[2] for r in boxes]):
        horizontal = _all_equal([row[3] - row[2] for row in boxes])
    across, along = (figure.y, figure.x) if horizontal else (figure.x, figure.y)
    spans = [[_span(each, row, horizontal) for row in each.rows] for each in objects]
    whiskers = [_span(each, row, horizontal) for each in figure.objects if each.kind == "whiskers" for row in each.rows]
    stacked = {each.kind for each, own in zip(objects, spans, strict=True) if any(span[1] for span in own)}
    edges = sorted({(row[2], row[3]) if horizontal else (row[0], row[1]) for row in boxes})
    touch = (
        len(edges) > 2
        and not (across.labels or across.dates)
        and all(isclose(a[1], b[0], abs_tol=1e-9) for a, b in pairwise(edges))
    )
    series = []
    for each, own in zip(objects, spans, strict=True):
        if horizontal and across.labels:
            own = sorted(own, reverse=True)  # from the top
        points = tuple(_point(span, across, whiskers) for span in own)
        mark = "histogram" if touch and each.kind == "rectangles" else _MARKS[each.kind]
        if len(set(each.sizes)) > 1 and len(each.sizes) == len(points) and not across.labels:
            sized = zip(points, each.sizes, strict=True)
            mark, points = "bubble", tuple(Bubble(p.x, p.y, p.x_value, size=_short(size)) for p, size in sized)
        color = _color(each.colors[0]) if each.colors else None
        series.append(Series(each.name, mark, points, color, each.secondary, each.kind in stacked))
    second = _axis(figure.y2) if any(each.secondary for each in objects) else None
    x_axis = Axis("category", across.title) if across.labels else _axis(across)
    chart = Chart(tuple(series), figure.title, x_axis, _axis(along), second, horizontal)
    for bases, own in zip(stack_bases(chart), spans, strict=True):
        starts = zip(sorted(bases), sorted(span[1] for span in own), strict=True)
        if not all(isclose(base, start, rel_tol=1e-5, abs_tol=1e-9) for base, start in starts):
            raise InputError("it has bars or bands that rest neither on zero nor on each other")
    factors = {False: along.percent or 1, True: figure.y2.percent or 1}
    return replace(chart, series=tuple(_times(each, factors[each.secondary]) for each in series))


def _times(series: Series, factor: float) -> Series:
    def scaled(point: Point) -> Point:
        low, high = (end and _short(end * factor) for end in (point.y_low, point.y_high))
        return replace(point, y=_short(point.y * factor), y_low=low, y_high=high)

    return replace(series, points=tuple(map(scaled, series.points)))


def _span(drawn: DrawnObject, row: list[float], horizontal: bool) -> tuple[float, float, float]:
    """A mark's position, and the values at which it starts and ends."""
    if drawn.kind in ("rectangles", "whiskers"):
        first, last, start, end = row[2:] + row[:2] if horizontal else row
        is_downwards = drawn.kind == "rectangles" and abs(start) > abs(end)
        return ((first + last) / 2, end, start) if is_downwards else ((first + last) / 2, start, end)
    if drawn.kind == "band":
        return row[0], row[1], row[2]
    return (row[1], 0, row[0]) if horizontal else (row[0], 0, row[1])


def _point(span: tuple[float, float, float], axis: DrawnAxis, whiskers: list[tuple[float, float, float]]) -> Point:
    place, start, end = span
    own = (w for w in whiskers if isclose(w[0], place, abs_tol=1e-6) and w[1] <= end <= w[2])
    low, high = next(((_short(w[1] - start), _short(w[2] - start)) for w in own), (None, None))
    if axis.dates and not axis.labels:
        day = EPOCH + timedelta(round(place))
        return Point(day.isoformat(), _short(end - start), fractional_year(day), low, high)
    if not axis.labels:
        return Point(format_number(_short(place)), _short(end - start), _short(place), low, high)
    return Point(min(axis.labels, key=lambda tick: abs(tick[0] - place))[1], _short(end - start), None, low, high)


def _short(value: float) -> float:
    return float(f"{value:.7g}")


def _all_equal(sizes: list[float]) -> bool:
    return isclose(min(map(abs, sizes)), max(map(abs, sizes)), rel_tol=1e-6)


def _axis(axis: DrawnAxis) -> Axis:
    return Axis("log" if axis.log else "date" if axis.dates else "linear", axis.title, "%" * bool(axis.percent))


def _color(code: str) -> Color:
    red, green, blue = bytes.fromhex(code[1:7])
    return red, green, blue


def subtype_of(chart: Chart, style: Style) -> tuple[str, str]:
    """The subtype and its category, by the sampler's names."""
    first, several = chart.series[0], len(chart.series) > 1
    has_errors = any(point.y_low is not None for point in first.points)
    if chart.kind == "combo" or chart.y2_axis:
        marks = {series.mark for series in chart.series}
        name = "column and line" if "bar" in marks else "area and line" if "area" in marks else "dual-axis lines"
        return "scatter with trend" if "scatter" in marks else name, "combination"
    if chart.kind == "pie":
        return "doughnut" if chart.hole else "pie", "pie"
    if chart.kind == "histogram":
        return "stacked " * first.stacked + "histogram", "distribution"
    if chart.kind == "bar":
        bar = "bar" if chart.horizontal else "column"
        lone = "horizontal bar" if chart.horizontal else "column"
        name = f"stacked {bar}" if first.stacked else f"grouped {bar}" if several else lone
        return "column with error bars" if has_errors else name, "bar"
    if chart.kind == "area":
        return "stacked area" if first.stacked else "overlapping areas" if several else "area", "area"
    if chart.kind == "bubble":
        return "bubble", "scatter"
    if chart.kind == "scatter":
        return "dot plot" if chart.x_axis.scale == "category" else "grouped " * several + "scatter", "scatter"
    signs = {
        "line with error bars": has_errors,
        "step line": style.series[0].step,
        "log line": chart.y_axis.scale == "log",
    }
    return next((name for name, holds in signs.items() if holds), "multiple lines" if several else "line"), "line"
