"""The grid and the axes of a chart that has them."""

from __future__ import annotations

from chartloom.chart import Axis, Chart
from chartloom.chart.style import ABBREVIATIONS, ZOOMED_ABOVE, ZOOMING, Style
from chartloom.code.echarts import Option
from chartloom.code.echarts_diagrams import short
from chartloom.code.styled_echarts.marks import dress_series
from chartloom.code.styled_echarts.page import Room, hex_of, lettering, with_unit

_HIDDEN = {"show": False}


def dress_cartesian(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    base_name, value_name = ("yAxis", "xAxis") if chart.horizontal else ("xAxis", "yAxis")
    plot["grid"] = _grid(chart, style, room)
    dress_base_axis(plot[base_name], chart, style)
    first, second = plot[value_name] if chart.y2_axis else (plot[value_name], None)
    _dress_value_axis(first, chart.y_axis, style, style.abbreviation)
    values = [point.y for series in chart.series if not series.secondary for point in series.points]
    if chart.kind in ZOOMING and chart.y_axis.scale == "linear" and min(values) > ZOOMED_ABOVE * max(values):
        first["scale"] = True
    if "max" not in first and chart.y_axis.scale == "linear" and _needs_headroom(chart, style):
        first["boundaryGap"] = ["8%" if "scale" in first or min(values) < 0 else 0, "8%"]
    if chart.y2_axis and second:
        _dress_value_axis(second, chart.y2_axis, style, "")
        second |= {"splitLine": _HIDDEN} | (
            {} if chart.y2_axis.limits else {"scale": True, "boundaryGap": ["10%", "10%"]}
        )
        if chart.y2_axis.title:
            second["nameRotate"] = -90
    if not style.value_axis:
        plot[value_name] = _HIDDEN | {key: first[key] for key in ("type", "max") if key in first}
    if style.abbreviation:
        _abbreviate(plot["series"], first, ABBREVIATIONS[style.abbreviation], chart)
    dress_series(plot, chart, style)


def _needs_headroom(chart: Chart, style: Style) -> bool:
    is_labelled = (style.value_labels and not chart.series[0].stacked) or "peaks" in style.features
    return (is_labelled and style.value_axis) or chart.kind in ("scatter", "bubble")


def _grid(chart: Chart, style: Style, room: Room) -> Option:
    beyond = 0.0
    if "end labels" in style.features:
        beyond = max(style.width_of(series.name) for series in chart.series) + 10
    elif chart.horizontal and style.value_labels and not chart.series[0].stacked:
        beyond = 2.5 * style.font_size
    grid: Option = room.inset(top=10, right=beyond)._asdict() | {"outerBoundsMode": "same"}
    if style.panel:
        return grid | {"show": True, "backgroundColor": hex_of(style.panel), "borderWidth": 0}
    return grid | ({"show": True, "borderColor": hex_of(style.ink)} if style.boxed else {})


def _dress_name(option: Option, axis: Axis, style: Style, gap: int) -> None:
    option.pop("name", None)
    option.pop("nameLocation", None)
    if axis.title:
        option |= {"name": axis.title, "nameLocation": "middle", "nameGap": gap, "nameTextStyle": lettering(style)}


def _gridlines(style: Style) -> Option:
    return {"lineStyle": {"color": hex_of(style.grid_color)} | ({"type": "dashed"} if style.grid == "dashed" else {})}


def dress_base_axis(option: Option, chart: Chart, style: Style) -> None:
    _dress_name(option, chart.x_axis, style, 20 + style.font_size)
    option["axisLabel"] = lettering(style)
    option["axisLine"] = _HIDDEN if style.panel else {"lineStyle": {"color": hex_of(style.muted_ink)}}
    if chart.kind in ("scatter", "bubble") and option["type"] == "value":
        option["boundaryGap"] = ["3%", "3%"]
    if option["type"] != "category":
        option["splitLine"] = _HIDDEN if style.grid == "none" else _gridlines(style)
        return
    option["axisLabel"] |= {"interval": style.label_every - 1}
    if style.label_angle:
        option["axisLabel"]["rotate"] = style.label_angle
    if style.framed:
        option["axisTick"] = {"show": True, "alignWithLabel": True}
    is_labelled = style.value_labels or "peaks" in style.features
    is_curve = chart.kind == "area" or (chart.kind == "line" and not style.framed and not is_labelled)
    if is_curve and chart.series[0].points[0].y_low is None:
        option["boundaryGap"] = False
    if (style.grid == "both" and chart.kind in ("line", "area")) or chart.kind == "scatter":
        option["splitLine"] = {"show": True} | _gridlines(style)


def _dress_value_axis(option: Option, axis: Axis, style: Style, abbreviation: str) -> None:
    _dress_name(option, axis, style, 20 + style.font_size)
    option["axisLabel"] = lettering(style)
    if axis.unit or abbreviation:
        option["axisLabel"]["formatter"] = with_unit("{value}", axis.unit, abbreviation)
    option["splitLine"] = _HIDDEN if style.grid == "none" else _gridlines(style)
    if style.framed:
        option["axisLine"] = {"show": True, "lineStyle": {"color": hex_of(style.muted_ink)}}
        option["axisTick"] = {"show": True}


def _abbreviate(all_series: list[Option], axis: Option, divisor: int, chart: Chart) -> None:
    """The code holds the numbers that the axis prints, without their letter."""

    def divided(value: float) -> float:
        return short(float(f"{value / divisor:.12g}"))

    def item(given: object) -> object:
        if isinstance(given, dict):
            key = "value" if "value" in given else "coord"
            return given | {key: item(given[key])}
        if isinstance(given, list):
            at = 0 if chart.horizontal else 1
            return [divided(cell) if index == at else cell for index, cell in enumerate(given)]
        return divided(given) if isinstance(given, int | float) else given

    axis |= {end: divided(axis[end]) for end in ("min", "max") if end in axis}
    for option, series in zip(all_series, chart.series, strict=True):
        if not series.secondary:
            option["data"] = list(map(item, option["data"]))
            for ends in option.get("markLine", {}).get("data", ()):
                ends[:] = map(item, ends)
