"""The kinds that have no grid of two axes, and heat maps."""

from __future__ import annotations

from collections.abc import Callable

from chartloom.chart import Chart, Kind
from chartloom.chart.style import Style, blend, is_dark
from chartloom.code.echarts import Option
from chartloom.code.styled_echarts.cartesian import dress_base_axis
from chartloom.code.styled_echarts.marks import ink_on
from chartloom.code.styled_echarts.page import WHITE, Room, hex_of, lettering, with_unit

_HIDDEN = {"show": False}
_DIVERGING = (((202, 52, 38), 0.3), ((128, 128, 128), 0.93), ((34, 110, 190), 0.3))


def _colors(style: Style, count: int) -> list[str]:
    return [hex_of(color) for color in style.palette[:count]]


def _value(chart: Chart) -> str:
    return with_unit("{c}", chart.y_axis.unit)


def _radius(chart: Chart, style: Style, room: Room, beside: float, above: float) -> int:
    """In whole fives of pixels, with room for labels beside and above the circle."""
    width, height = room.size(style)
    return 5 * int(min(width / 2 - beside, height / 2 - above) / 5)


def _widest_label(chart: Chart, style: Style) -> float:
    return max(style.width_of(point.x) for series in chart.series for point in series.points)


def _pie(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    (option,), values = plot["series"], [point.y for point in chart.series[0].points]
    is_named, is_half = style.legend == "none", "half" in style.features
    beside = 45 + (_widest_label(chart, style) if is_named else 3 * style.font_size)
    is_inside = not is_named and min(values) > 0.07 * sum(values) and "rose" not in style.features and chart.hole < 0.7
    radius = _radius(chart, style, room, *((10, 15) if is_inside else (beside, 25 + 2 * style.font_size)))
    if is_half:
        width, height = room.size(style)
        radius = 5 * int(min(width / 2 - (10 if is_inside else beside), height - 70) / 5)
        option |= {"startAngle": 180, "endAngle": 360}
    option["radius"] = [round(radius * chart.hole), radius] if chart.hole else radius
    option["center"] = room.centre(style, radius / 2 * is_half)
    option["label"] = {"formatter": "{b}\n" * is_named + _value(chart)} | lettering(style, style.ink)
    if is_inside:
        del option["label"]["color"]
        option["label"]["position"] = "inside"
    option["itemStyle"] = {"borderColor": hex_of(style.background), "borderWidth": 2}
    if "rounded" in style.features:
        option["itemStyle"] |= {"borderRadius": 8, "borderWidth": 4}
    if "rose" in style.features:
        option["roseType"] = "area"
    if "highlight" in style.features:
        option["selectedMode"], option["data"][style.accent]["selected"] = "single", True
    plot["color"] = _colors(style, len(values))


def _radar(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    radar, (option,) = plot["radar"], plot["series"]
    low, high = radar["indicator"][0]["min"], radar["indicator"][0]["max"]
    radar["indicator"] = [{"name": spoke["name"], "max": high} for spoke in radar["indicator"]]
    radar["indicator"][0]["axisLabel"] = {"show": True, "showMinLabel": False} | lettering(style)
    steps = next((count for count in (5, 4, 3, 6, 7) if f"{(high - low) / count:.3e}"[1:5] == ".000"), 5)
    pen = {"lineStyle": {"color": hex_of(blend(style.muted_ink, style.background, 0.7))}}
    radar |= {
        "center": room.centre(style),
        "radius": _radius(chart, style, room, _widest_label(chart, style) + 15, 2.5 * style.font_size),
        "splitNumber": steps,
        "axisName": lettering(style, style.ink),
        "axisLine": pen,
        "splitLine": pen,
        "splitArea": _HIDDEN,
    }
    radar |= {"shape": "circle"} if "rounded" in style.features else {}
    option["symbol"] = "none" if style.marker == "none" else "circle"
    option |= {"areaStyle": {"opacity": 0.25}} if "filled" in style.features else {}


def dress_polar(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    labels, pen = plot.pop("xAxis")["data"], {"lineStyle": {"color": hex_of(style.grid_color)}}
    del plot["yAxis"]
    radius = _radius(chart, style, room, _widest_label(chart, style) + 15, 2.5 * style.font_size)
    unit = with_unit("{value}", chart.y_axis.unit)
    plot["polar"] = {"center": room.centre(style), "radius": radius}
    plot["angleAxis"] = {"type": "category", "data": labels, "axisLabel": lettering(style, style.ink) | {"interval": 0}}
    plot["radiusAxis"] = {"splitNumber": 4, "splitLine": pen, "z": 3, "axisLabel": lettering(style, style.ink)}
    plot["radiusAxis"]["axisLabel"]["showMaxLabel"] = False
    plot["radiusAxis"]["axisLabel"] |= {"formatter": unit} if unit != "{value}" else {}
    plot["series"][0] |= {"coordinateSystem": "polar"}
    plot["series"][0]["itemStyle"]["opacity"] = 0.6


def _heatmap(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    scale, (option,) = plot["visualMap"], plot["series"]
    fading = 0.4 * style.value_labels  # keeps the print legible on every cell
    shades = [blend(style.palette[0], style.background, share) for share in (0.92, fading)]
    if "signed" in style.features:
        reach = max(abs(scale["min"]), abs(scale["max"]))
        scale |= {"min": -reach, "max": reach}
        shades = [blend(color, style.background, share) for color, share in _DIVERGING]
    ends = [with_unit(f"{scale[end]:g}", chart.y_axis.unit) for end in ("max", "min")]
    scale |= {"text": ends, "right": 10, "top": "middle", "itemWidth": 14, "textStyle": lettering(style)}
    scale["inRange"] = {"color": list(map(hex_of, shades))}
    beside = 15 + max(map(style.width_of, ends))
    plot["grid"] = room.inset(top=5, right=beside)._asdict() | {"outerBoundsMode": "same"}
    dress_base_axis(plot["xAxis"], chart, style)
    plot["xAxis"]["axisLine"] = _HIDDEN
    plot["yAxis"] |= {"axisLabel": lettering(style), "axisLine": _HIDDEN}
    option["itemStyle"] = {"borderColor": hex_of(style.background), "borderWidth": 2}
    if style.value_labels:
        option["label"] = {"show": True} | lettering(style, style.ink)


def _funnel(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    (option,), count = plot["series"], len(chart.series[0].points)
    beside = _widest_label(chart, style) + 6 * style.font_size
    option |= room.inset(left=20, top=10, right=beside, bottom=5)._asdict() | {"gap": 2, "minSize": "5%"}
    option |= {"sort": "ascending"} if "ascending" in style.features else {}
    option["label"] = {"formatter": "{b}: " + _value(chart)} | lettering(style, style.ink)
    option["itemStyle"] = {"borderWidth": 0}
    shades = [hex_of(blend(style.palette[0], style.background, 0.7 * step / count)) for step in range(count)]
    plot["color"] = shades if style.title_left else _colors(style, count)


def _gauge(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    (option,), (_, high) = plot["series"], chart.y_axis.limits or (0, 100)
    radius, track = _radius(chart, style, room, 10, 0), hex_of(blend(style.palette[0], style.background, 0.82))
    option |= {"center": room.centre(style, 0.1 * radius), "radius": radius, "max": round(high)}
    option["itemStyle"] = {"color": hex_of(style.palette[0])}
    option["axisLabel"] = lettering(style) | {"distance": 32}
    option["title"] = lettering(style) | {"offsetCenter": [0, "72%"]}
    option["detail"] = {"formatter": with_unit("{value}", chart.y_axis.unit), "color": hex_of(style.ink)}
    if "track" in style.features:
        option |= {"progress": {"show": True, "width": 24}, "pointer": _HIDDEN, "axisTick": _HIDDEN}
        option |= {"axisLine": {"lineStyle": {"width": 24, "color": [[1, track]]}}, "splitLine": _HIDDEN}
        option["detail"] |= {"fontSize": 56, "offsetCenter": [0, 0]}
        option["title"]["offsetCenter"] = [0, "30%"]
    else:
        zones = [[end, hex_of(blend(style.palette[0], style.background, 0.9 - 0.8 * end))] for end in (0.4, 0.7, 1)]
        option["axisLine"] = {"lineStyle": {"width": 20, "color": zones}}
        option["detail"]["offsetCenter"] = [0, "52%"]


def _treemap(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    (option,) = plot["series"]
    option |= room.inset(right=-8)._asdict() | {"breadcrumb": _HIDDEN}
    option["itemStyle"] = {"borderColor": hex_of(style.background), "gapWidth": 2}
    option["label"] = {"formatter": "{b}\n" + _value(chart), "overflow": "none"} | lettering(style, WHITE)
    for item, color in zip(option["data"], style.palette, strict=False):
        item["itemStyle"] = {"color": hex_of(color)}
        item |= {} if is_dark(color) else {"label": {"color": hex_of(ink_on(color))}}


def _sunburst(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    (option,), radius = plot["series"], _radius(chart, style, room, 0, 0)
    option |= {"center": room.centre(style), "radius": [25, radius], "sort": None}
    option["itemStyle"] = {"borderColor": hex_of(style.background), "borderWidth": 2}
    option["label"] = {"formatter": "{b}\n" + _value(chart), "fontSize": 11}
    option["levels"] = [{}, {"label": {"formatter": "{b}"}}]
    plot["color"] = _colors(style, len(chart.series))


def _sankey(plot: Option, chart: Chart, style: Style, room: Room) -> None:
    (option,) = plot["series"]
    sources = max(style.width_of(series.name) for series in chart.series)
    option |= room.inset(left=sources + 5, top=10, right=_widest_label(chart, style), bottom=5)._asdict()
    option |= {"nodeGap": 14, "label": lettering(style, style.ink), "lineStyle": {"color": "source", "opacity": 0.35}}
    option["edgeLabel"] = {"show": True, "formatter": _value(chart)} | lettering(style, style.ink)
    for node, series in zip(option["data"], chart.series, strict=False):
        node |= {"itemStyle": {"color": hex_of(series.color or style.ink)}, "label": {"position": "left"}}
    option["itemStyle"] = {"color": hex_of(style.muted_ink)}


DRESSERS: dict[Kind, Callable[[Option, Chart, Style, Room], None]] = {
    "pie": _pie,
    "radar": _radar,
    "heatmap": _heatmap,
    "funnel": _funnel,
    "gauge": _gauge,
    "treemap": _treemap,
    "sunburst": _sunburst,
    "sankey": _sankey,
}
