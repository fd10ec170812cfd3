"""A Chart as an ECharts option: plain data with no functions or templates, in which a document's text stays text."""

from __future__ import annotations

import json
from typing import Any

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.bubble import Bubble, largest_size
from chartloom.chart.slots import Slot, category_slots, slots_of, stack_bases
from chartloom.code.axis_names import axis_name
from chartloom.code.drawing.rulers import ruler_for
from chartloom.code.echarts_diagrams import DIAGRAMS, short

Option = dict[str, Any]

_SCRIPT_SAFE = {code: f"\\u{code:04x}" for code in (*b"<>&'", *range(0x7F, 0xA0), 0x2028, 0x2029)}
_AXIS_TYPES = {"category": "category", "linear": "value", "log": "log", "date": "time"}
_SERIES_TYPES = {"bar": "bar", "histogram": "bar", "scatter": "scatter", "bubble": "scatter"}
_LARGEST_BUBBLE = 50  # pixels across
_PIE_RADIUS = 65  # percent of the room
_LONGEST_PLAIN_LEGEND = 8  # entries


def to_echarts_json(chart: Chart) -> str:
    return option_json(to_echarts(chart))


def option_json(option: Option) -> str:
    """Compact JSON that may stand as it is inside a script tag."""
    return json.dumps(option, ensure_ascii=False, separators=(",", ":")).translate(_SCRIPT_SAFE)


def to_echarts(chart: Chart) -> Option:
    option: Option = {"title": {"text": chart.title}} if chart.title else {}
    if chart.kind == "pie":
        return option | _pies(chart)
    if chart.kind == "stock" and len(chart.series) == 4:
        return option | _candles(chart)
    if chart.kind == "box" and len(chart.series) == 5:
        return option | _boxes(chart)
    if chart.kind in DIAGRAMS:
        return option | DIAGRAMS[chart.kind](chart)
    if names := {series.name for series in chart.series if series.name}:
        option["legend"] = {"type": "scroll"} if len(names) > _LONGEST_PLAIN_LEGEND else {}
    return option | (_radar(chart) if chart.kind == "radar" else _cartesian(chart))


def _cartesian(chart: Chart) -> Option:
    slots = category_slots(chart) if _needs_categories(chart) else None
    base = _position_axis(chart, slots)
    values = [_value_axis(chart, chart.y_axis, False)]
    if chart.y2_axis:
        values.append(_value_axis(chart, chart.y2_axis, True) | {"splitLine": {"show": False}})
    base_name, value_name = ("yAxis", "xAxis") if chart.horizontal else ("xAxis", "yAxis")
    drawn = []
    for series, bases in zip(chart.series, stack_bases(chart), strict=True):
        option = _style(series) | {"data": _data(chart, series, slots)} | _error_bars(chart, series, bases, slots)
        drawn.append(option | ({f"{value_name}Index": 1} if series.secondary else {}))
    return {base_name: base, value_name: values if chart.y2_axis else values[0], "series": drawn}


def _needs_categories(chart: Chart) -> bool:
    """Between two number axes, ECharts always raises bars and areas from the x axis."""
    if chart.x_axis.scale == "category" or any(p.x_value is None for series in chart.series for p in series.points):
        return True
    raised = any(series.mark in ("bar", "histogram", "area") or series.stacked for series in chart.series)
    return chart.horizontal and raised and chart.x_axis.scale != "date"


def _axis(axis: Axis) -> Option:
    option: Option = {"type": _AXIS_TYPES[axis.scale]}
    if name := axis_name(axis):  # the unit goes here and not in a label formatter, where braces would be a template
        option |= {"name": name, "nameLocation": "middle"}
    if axis.limits and axis.scale in ("linear", "log"):
        option["min"], option["max"] = map(short, sorted(axis.limits))
    return option


def _position_axis(chart: Chart, slots: list[Slot] | None) -> Option:
    if slots is None:
        unbounded = chart.x_axis.scale == "linear" and not chart.x_axis.limits
        return _axis(chart.x_axis) | ({"scale": True} if unbounded else {})
    option = _axis(Axis("category", chart.x_axis.title, chart.x_axis.unit)) | {"data": [label for label, _ in slots]}
    return option | ({"inverse": True} if chart.horizontal else {})  # the first category on top, as in a table


def _value_axis(chart: Chart, axis: Axis, secondary: bool) -> Option:
    """ECharts leaves out an error bar that passes the end of the axis, so the axis is made to hold them all."""
    reach, has_bars = [0.0], False
    for series, bases in zip(chart.series, stack_bases(chart), strict=True):
        for point, base in zip(series.points, bases, strict=True) if series.secondary == secondary else ():
            reach += (_rounded(base + end) for end in (point.y, point.y_low, point.y_high) if end is not None)
            has_bars = has_bars or _has_error_bar(point)
    if axis.limits and reach[1:]:  # they may be the outermost ticks, which a mark can pass
        passed = {"min": min(reach[1:]) < min(axis.limits), "max": max(reach[1:]) > max(axis.limits)}
        return {key: value for key, value in _axis(axis).items() if not passed.get(key)}
    if not has_bars:
        return _axis(axis)
    ruler = ruler_for(axis, reach)
    return _axis(axis) | {"min": _rounded(ruler.low), "max": _rounded(ruler.high)}


def _style(series: Series) -> Option:
    option: Option = {"type": _SERIES_TYPES.get(series.mark, "line")} | _identity(series)
    if series.mark == "area":
        option["areaStyle"] = {}
    if series.mark == "histogram":
        option["barCategoryGap"] = "0%"
    if series.stacked:
        option["stack"] = series.mark + "2" * series.secondary
        if series.mark not in ("bar", "histogram"):
            option["stackStrategy"] = "all"  # a negative value lowers the curve, and starts no pile of its own
    return option


def _data(chart: Chart, series: Series, slots: list[Slot] | None) -> list[Any]:
    own = slots_of(series)
    largest = largest_size(chart) if series.mark == "bubble" else 0.0
    if slots is not None:
        return [_sized(own[slot], short(own[slot].y), largest) if slot in own else None for slot in slots]
    if not series.stacked:
        return [_sized(point, _pair(chart, _position(chart, point), point.y), largest) for point in series.points]
    # Off a category axis, ECharts stacks by index, so each series needs an item at every position.
    anywhere = {slot: point for other in chart.series if other.stacked for slot, point in slots_of(other).items()}
    ordered = sorted(anywhere.items(), key=lambda entry: entry[1].x_value or 0)
    return [_pair(chart, _position(chart, point), own[slot].y if slot in own else None) for slot, point in ordered]


def _sized(point: Point, value: object, largest: float) -> object:
    if not isinstance(point, Bubble):
        return value
    return {"value": value, "size": short(point.size), "symbolSize": round(_LARGEST_BUBBLE * point.width(largest), 1)}


def _error_bars(chart: Chart, series: Series, bases: list[float], slots: list[Slot] | None) -> Option:
    """As mark lines, which need no function and follow their own bar within a group."""
    if not any(map(_has_error_bar, series.points)):
        return {}
    places = {slot: index for index, slot in enumerate(slots or ())}
    lines = []
    for (slot, point), base in zip(slots_of(series).items(), bases, strict=True):
        if _has_error_bar(point):
            position = places[slot] if slots else _position(chart, point)
            ends = (point.y if end is None else end for end in (point.y_low, point.y_high))
            lines.append([{"coord": _pair(chart, position, _rounded(base + end))} for end in ends])
    look = {"symbol": "rect", "symbolSize": [8, 1], "lineStyle": {"type": "solid", "color": "#333"}}
    return {"markLine": look | {"precision": -1, "label": {"show": False}, "data": lines}}


def _has_error_bar(point: Point) -> bool:
    return point.y_low is not None or point.y_high is not None


def _position(chart: Chart, point: Point) -> str | float:
    return point.x if chart.x_axis.scale == "date" else short(point.x_value or 0)


def _pair(chart: Chart, position: str | float, value: float | None) -> list[str | float | None]:
    shown = None if value is None else short(value)
    return [shown, position] if chart.horizontal else [position, shown]


def _pies(chart: Chart) -> Option:
    """Several series are the rings of one doughnut, the first innermost."""
    inner = _PIE_RADIUS * chart.hole
    ring = (_PIE_RADIUS - inner) / len(chart.series)
    drawn = []
    for index, series in enumerate(chart.series):
        option: Option = {"type": "pie"} | ({"name": series.name} if series.name else {})
        option["radius"] = [f"{inner + ring * edge:.3g}%" for edge in (index, index + 1)]
        if index < len(chart.series) - 1:
            option["label"] = {"show": False}
        drawn.append(option | {"data": [{"name": point.x, "value": short(point.y)} for point in series.points]})
    return {"series": drawn}


def _radar(chart: Chart) -> Option:
    slots = category_slots(chart)
    ruler = ruler_for(Axis(limits=chart.y_axis.limits), [0, *(p.y for series in chart.series for p in series.points)])
    spokes = [{"name": label, "min": _rounded(ruler.low), "max": _rounded(ruler.high)} for label, _ in slots]
    data = [_identity(series) | {"value": _data(chart, series, slots)} for series in chart.series]
    return {"radar": {"indicator": spokes, "clockwise": True}, "series": [{"type": "radar", "data": data}]}


def _candles(chart: Chart) -> Option:
    """A stock chart's series are open, high, low and close. ECharts takes open, close, low and high."""
    slots = category_slots(chart)
    columns = [_data(chart, chart.series[index], slots) for index in (0, 3, 2, 1)]
    return {
        "xAxis": _position_axis(chart, slots),
        "yAxis": _axis(chart.y_axis) | {"scale": True},
        "series": [{"type": "candlestick", "data": [list(day) for day in zip(*columns, strict=True)]}],
    }


def _boxes(chart: Chart) -> Option:
    slots = category_slots(chart)
    columns = [_data(chart, series, slots) for series in chart.series]
    base_name, value_name = ("yAxis", "xAxis") if chart.horizontal else ("xAxis", "yAxis")
    return {
        base_name: _position_axis(chart, slots),
        value_name: _axis(chart.y_axis) | {"scale": True},
        "series": [{"type": "boxplot", "data": [list(box) for box in zip(*columns, strict=True)]}],
    }


def _identity(series: Series) -> Option:
    option: Option = {"name": series.name} if series.name else {}
    if series.color:
        option["itemStyle"] = {"color": "#{:02x}{:02x}{:02x}".format(*series.color)}
    return option


def _rounded(computed: float) -> float:
    return short(float(f"{computed:.12g}"))
