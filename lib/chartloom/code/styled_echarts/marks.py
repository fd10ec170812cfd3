"""Bars, lines, dots, boxes and candles, and what is drawn on them."""

from __future__ import annotations

from itertools import accumulate, pairwise
from statistics import linear_regression

from chartloom.chart import Chart, Series
from chartloom.chart.style import Color, Marker, Style, blend, is_dark
from chartloom.code.echarts import Option
from chartloom.code.echarts_diagrams import short
from chartloom.code.styled_echarts.page import WHITE, hex_of, lettering, with_unit

_SYMBOLS: dict[Marker, str] = {
    "none": "none",
    "circle": "circle",
    "ring": "emptyCircle",
    "square": "rect",
    "diamond": "diamond",
    "triangle": "triangle",
}
_DASH_DOT = [10, 4, 2, 4]
_GAIN, _LOSS = (38, 150, 104), (208, 62, 58)


def ink_on(fill: Color) -> Color:
    return WHITE if is_dark(fill) else (34, 34, 34)


def dress_series(plot: Option, chart: Chart, style: Style) -> None:
    first = plot["series"][0]
    if chart.kind == "box":
        first["itemStyle"] = {
            "color": hex_of(blend(style.palette[0], style.background, 0.6)),
            "borderColor": hex_of(style.ink if style.framed else style.palette[0]),
        }
        return
    if chart.kind == "stock":
        up, down = hex_of(_GAIN), hex_of(_LOSS)
        first["itemStyle"] = {"color": up, "color0": down, "borderColor": up, "borderColor0": down}
        return
    for index, (option, series) in enumerate(zip(plot["series"], chart.series, strict=True)):
        if series.stacked:
            option.pop("stackStrategy", None)
        if "markLine" in option:
            option["markLine"]["lineStyle"]["color"] = hex_of(style.ink)
        if series.mark in ("bar", "histogram"):
            _dress_bars(option, series, chart, style, index)
        elif series.mark in ("line", "area"):
            _dress_curve(option, series, chart, style, index)
        else:
            _dress_dots(option, series, chart, style)
    if "waterfall" in style.features:
        plot["series"] = _waterfall(first, chart, style)
    _annotate(first, chart, style)


def _label(chart: Chart, style: Style, position: str, color: Color) -> Option:
    template = with_unit("{c}", chart.y_axis.unit, style.abbreviation)
    label = {"show": True, "position": position} | lettering(style, color)
    return label | ({"formatter": template} if template != "{c}" else {})


def _dress_bars(option: Option, series: Series, chart: Chart, style: Style, index: int) -> None:
    color, look = series.color or style.ink, option.setdefault("itemStyle", {})
    if series.mark == "histogram":
        look["borderColor"] = hex_of(style.ink if style.boxed else style.background)
    elif index == 0:
        option["barCategoryGap"] = f"{style.bar_gap:.0%}"
        if chart.kind == "bar" and len(chart.series) > 1 and not series.stacked:
            option["barGap"] = "0%" if style.framed else "10%"
    if "rounded" in style.features:
        look["borderRadius"] = [0, 4, 4, 0] if chart.horizontal else [4, 4, 0, 0]
    if "track" in style.features:
        option |= {"showBackground": True, "backgroundStyle": {"color": hex_of(blend(color, style.background, 0.85))}}
    ahead, behind = ("right", "left") if chart.horizontal else ("top", "bottom")
    if style.value_labels:
        option["label"] = _label(chart, style, *(("inside", ink_on(color)) if series.stacked else (ahead, style.ink)))
    data = option["data"]
    if "highlight" in style.features:
        look["color"] = hex_of(blend(style.muted_ink, style.background, 0.55))
        data[style.accent] = {"value": data[style.accent], "itemStyle": {"color": hex_of(color)}}
    if "signed" in style.features:
        loss: Option = {"itemStyle": {"color": hex_of(style.palette[1])}}
        loss |= {"label": {"position": behind}} if style.value_labels else {}
        option["data"] = [value if value >= 0 else {"value": value} | loss for value in data]


def _dress_curve(option: Option, series: Series, chart: Chart, style: Style, index: int) -> None:
    color, look = series.color or style.ink, style.look_of(index)
    marker = "none" if series.mark == "area" else look.marker
    option["symbol"] = _SYMBOLS[marker]
    pen: Option = {"width": style.line_width} if style.line_width != 2 else {}
    if "dashes" in style.features or look.dash != "solid":
        pen["type"] = _DASH_DOT if look.dash == "dashdot" else look.dash
    if option["symbol"] != "none":
        option["symbolSize"] = style.marker_size
        if style.label_every > 1:
            option["showAllSymbol"] = True
    if series.mark == "area":
        option["areaStyle"] = {"opacity": 0.9 if series.stacked else 0.35}
        pen = {"width": 0} if series.stacked else pen
    if "gradient" in style.features:
        stops = [{"offset": 0, "color": hex_of(color)}, {"offset": 1, "color": hex_of(style.panel or style.background)}]
        option["areaStyle"] = {"color": {"type": "linear", "x": 0, "y": 0, "x2": 0, "y2": 1, "colorStops": stops}}
    option |= {"lineStyle": pen} if pen else {}
    option |= {"smooth": True} if "smooth" in style.features else {}
    option |= {"step": "end"} if look.step else {}
    if style.value_labels:  # ECharts prints a value only beside a symbol
        option |= {"symbol": _SYMBOLS["circle" if marker == "none" else marker], "showAllSymbol": True}
        option["label"] = _label(chart, style, "top", style.ink)
    if "end labels" in style.features:
        option["endLabel"] = {"show": True, "formatter": "{a}"} | lettering(style, color)
        option["labelLayout"] = {"moveOverlap": "shiftY"}


def _dress_dots(option: Option, series: Series, chart: Chart, style: Style) -> None:
    if series.mark == "bubble":
        option["itemStyle"]["opacity"] = 0.6
        option["data"] = [{"value": one["value"], "symbolSize": round(one["symbolSize"])} for one in option["data"]]
        return
    option["symbolSize"] = style.marker_size + 3 * chart.horizontal
    if style.marker != "circle":
        option["symbol"] = _SYMBOLS[style.marker]


def _waterfall(bars: Option, chart: Chart, style: Style) -> list[Option]:
    """Each change rests on an unseen bar. A fall is drawn as its size, and printed with its sign."""
    start, *changes, end = bars["data"]
    floors = [short(round(min(ends), 9)) for ends in pairwise(accumulate(changes, initial=start))]
    steps = [
        {
            "value": abs(change),
            "itemStyle": {"color": hex_of(_GAIN if change > 0 else _LOSS)},
            "label": {"formatter": ("+" if change > 0 else "−") + with_unit("{c}", chart.y_axis.unit)},
        }
        for change in changes
    ]
    spacer = {"type": "bar", "stack": "bar", "itemStyle": {"color": "transparent"}, "data": [0, *floors, 0]}
    return [spacer, bars | {"stack": "bar", "data": [start, *steps, end]}]


def _annotate(option: Option, chart: Chart, style: Style) -> None:
    rule = {"symbol": "none", "lineStyle": {"color": hex_of(style.ink)}}
    if "mean" in style.features:
        label = {"position": "insideEndTop", "formatter": "Average"} | lettering(style, style.ink)
        option["markLine"] = rule | {"label": label, "data": [{"type": "average"}]}
    if "peaks" in style.features:
        label = _label(chart, style, "top", style.ink)
        extremes = [{"type": "max"}, {"type": "min", "label": {"position": "bottom"}}]
        option["markPoint"] = {"symbol": "circle", "symbolSize": 12, "label": label, "data": extremes}
    if "shaded span" in style.features:
        first, last, name = style.span
        option["markArea"] = {
            "itemStyle": {"color": hex_of(style.muted_ink), "opacity": 0.15},
            "label": {"position": "insideTop", "opacity": 1} | lettering(style),
            "data": [[{"name": name, "xAxis": first}, {"xAxis": last}]],
        }
    if "trend" in style.features:
        xs, ys = zip(*option["data"], strict=True)
        slope, intercept = linear_regression(xs, ys)
        heights = [min(max(slope * x + intercept, min(ys)), max(ys)) for x in (min(xs), max(xs))]
        ends = [{"coord": [short(float(f"{v:.3g}")) for v in ((y - intercept) / slope, y)]} for y in heights]
        option["markLine"] = rule | {"data": [ends]}
