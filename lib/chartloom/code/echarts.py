"""A Chart as an ECharts option: plain data with no functions, in which a document's text stays text."""

from __future__ import annotations

import json
from typing import Any

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.slots import Slot, category_slots, slots_of

Option = dict[str, Any]

_SCRIPT_SAFE = {ord(character): f"\\u{ord(character):04x}" for character in "<>&'\u2028\u2029"} | {
    code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)
}
_AXIS_TYPES = {"category": "category", "linear": "value", "log": "log", "date": "time"}
_SERIES_TYPES = {"bar": "bar", "histogram": "bar", "scatter": "scatter", "bubble": "scatter"}
_LARGEST_BUBBLE = 50  # pixels across
_PIE_RADIUS = 65  # percent of the room


def to_echarts_json(chart: Chart) -> str:
    """Compact JSON that may stand as it is inside a script tag."""
    return json.dumps(to_echarts(chart), ensure_ascii=False, separators=(",", ":")).translate(_SCRIPT_SAFE)


def to_echarts(chart: Chart) -> Option:
    option: Option = {"title": {"text": chart.title}} if chart.title else {}
    if chart.kind == "pie":
        return option | _pies(chart)
    if names := list(dict.fromkeys(series.name for series in chart.series if series.name)):
        option["legend"] = {"type": "scroll"} if len(names) > 8 else {}
    return option | (_radar(chart) if chart.kind == "radar" else _cartesian(chart))


def _cartesian(chart: Chart) -> Option:
    slots = category_slots(chart) if chart.x_axis.scale == "category" else None
    base = _axis(chart.x_axis, turned=chart.horizontal)
    if slots is not None:
        base["data"] = [label for label, _ in slots]
        if chart.horizontal:
            base["inverse"] = True  # the first category is at the top, as in a table
    elif chart.x_axis.scale == "linear":
        base["scale"] = True
    values = [_axis(axis, turned=not chart.horizontal) for axis in (chart.y_axis, chart.y2_axis) if axis]
    base_name, value_name = ("yAxis", "xAxis") if chart.horizontal else ("xAxis", "yAxis")
    drawn = []
    for series in chart.series:
        on_axis = {f"{value_name}Index": 1} if series.secondary else {}
        drawn.append(_series(chart, series, slots) | on_axis)
    return {base_name: base, value_name: values if len(values) > 1 else values[0], "series": drawn}


def _axis(axis: Axis, turned: bool) -> Option:
    option: Option = {"type": _AXIS_TYPES[axis.scale]}
    name = f"{axis.title} ({axis.unit})" if axis.title and axis.unit not in axis.title else axis.title or axis.unit
    if name:  # the unit goes here and not in a label formatter, where braces would be a template
        option |= {"name": name, "nameLocation": "middle"}
    if axis.limits and axis.scale in ("linear", "log"):
        option["min"], option["max"] = map(_short, sorted(axis.limits))
    return option


def _series(chart: Chart, series: Series, slots: list[Slot] | None) -> Option:
    option: Option = {"type": _SERIES_TYPES.get(series.mark, "line")} | _identity(series)
    if series.mark == "area":
        option["areaStyle"] = {}
    if series.stacked:
        option["stack"] = f"{series.mark}{'2' * series.secondary}"
    if slots is None:
        pairs = [[_position(chart, point), _short(point.y)] for point in series.points]
        option["data"] = [pair[::-1] for pair in pairs] if chart.horizontal else pairs
    else:
        values = slots_of(series)
        option["data"] = [_short(values[slot].y) if slot in values else None for slot in slots]
    return option


def _position(chart: Chart, point: Point) -> str | float | None:
    return point.x if chart.x_axis.scale == "date" else None if point.x_value is None else _short(point.x_value)


def _pies(chart: Chart) -> Option:
    """Several series are the rings of one doughnut, the first innermost."""
    inner = _PIE_RADIUS * chart.hole
    ring = (_PIE_RADIUS - inner) / len(chart.series)
    drawn = []
    for index, series in enumerate(chart.series):
        option: Option = {"type": "pie"} | ({"name": series.name} if series.name else {})
        option["radius"] = [f"{inner + ring * edge:.3g}%" for edge in (index, index + 1)]
        option["data"] = [{"name": point.x, "value": _short(point.y)} for point in series.points]
        drawn.append(option)
    return {"series": drawn}


def _radar(chart: Chart) -> Option:
    slots = category_slots(chart)
    everything = [point.y for series in chart.series for point in series.points]
    low, high = chart.y_axis.limits or (min(0, *everything), max(everything))
    data = []
    for series in chart.series:
        values = slots_of(series)
        data.append(_identity(series) | {"value": [_short(values[s].y) if s in values else None for s in slots]})
    spokes = [{"name": label, "min": _short(low), "max": _short(high)} for label, _ in slots]
    return {"radar": {"indicator": spokes}, "series": [{"type": "radar", "data": data}]}


def _identity(series: Series) -> Option:
    option: Option = {"name": series.name} if series.name else {}
    if series.color:
        option["itemStyle"] = {"color": "#{:02x}{:02x}{:02x}".format(*series.color)}
    return option


def _short(value: float) -> float:
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else float(value)
