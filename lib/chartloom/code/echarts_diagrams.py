"""The ECharts data of the kinds that are not series of points along an axis."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from chartloom.chart import Chart, Kind, Series
from chartloom.chart.slots import category_slots, slots_of

Option = dict[str, Any]


def short(value: float) -> float:
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else float(value)


def _named_values(series: Series) -> list[Option]:
    return [{"name": point.x, "value": short(point.y)} for point in series.points]


def _parts(chart: Chart) -> Option:
    return {"series": [{"type": series.mark, "data": _named_values(series)} for series in chart.series]}


def _sunburst(chart: Chart) -> Option:
    parents = [{"name": series.name, "children": _named_values(series)} for series in chart.series]
    return {"series": [{"type": "sunburst", "data": parents}]}


def _sankey(chart: Chart) -> Option:
    links = [{"source": one.name, "target": p.x, "value": short(p.y)} for one in chart.series for p in one.points]
    nodes = dict.fromkeys(link[end] for end in ("source", "target") for link in links)
    return {"series": [{"type": "sankey", "data": [{"name": name} for name in nodes], "links": links}]}


def _heatmap(chart: Chart) -> Option:
    columns = {slot: index for index, slot in enumerate(category_slots(chart))}
    cells = [
        [columns[slot], row, short(point.y)]
        for row, series in enumerate(chart.series)
        for slot, point in slots_of(series).items()
    ]
    return {
        "xAxis": {"type": "category", "data": [label for label, _ in columns]},
        "yAxis": {"type": "category", "data": [series.name for series in chart.series], "inverse": True},
        "visualMap": {"min": min(cell[2] for cell in cells), "max": max(cell[2] for cell in cells)},
        "series": [{"type": "heatmap", "data": cells}],
    }


DIAGRAMS: dict[Kind, Callable[[Chart], Option]] = {
    "funnel": _parts,
    "gauge": _parts,
    "treemap": _parts,
    "sunburst": _sunburst,
    "sankey": _sankey,
    "heatmap": _heatmap,
}
