"""A Chart in a Style, as an ECharts option that states nothing but what its picture shows."""

from __future__ import annotations

from chartloom.chart import Chart
from chartloom.chart.style import Style
from chartloom.code.echarts import Option, to_echarts
from chartloom.code.styled_echarts.cartesian import dress_cartesian
from chartloom.code.styled_echarts.diagrams import DRESSERS, dress_polar
from chartloom.code.styled_echarts.page import page_of


def to_styled_echarts(chart: Chart, style: Style) -> Option:
    """Laid out for a picture of `style.width` by `style.height`."""
    page, room = page_of(chart, style)
    plot = {key: value for key, value in to_echarts(chart).items() if key not in ("title", "legend")}
    dress = dress_polar if "polar" in style.features else DRESSERS.get(chart.kind, dress_cartesian)
    dress(plot, chart, style, room)
    series = plot.pop("series")
    for one in series:
        one["data"] = one.pop("data")
    return page | plot | {"series": series}
