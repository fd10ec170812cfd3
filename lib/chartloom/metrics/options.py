"""The cells of an ECharts option, also for the diagrams that `from_echarts` makes no Chart of."""

from __future__ import annotations

from collections.abc import Iterator

from chartloom.chart.model import BOX_STATISTICS
from chartloom.code.echarts import Option
from chartloom.code.echarts_data import entries_of, member, number_of, objects, text_of
from chartloom.code.from_echarts import OptionError, from_echarts
from chartloom.metrics.tables import Cell, cells_of

Raw = tuple[str, str, object]  # a cell whose value may be no number


def cells_in_option(option: Option) -> list[Cell]:
    """Keyed as the factories' `table` is. Empty where the option has no values."""
    try:
        return cells_of(from_echarts(option))
    except OptionError:
        raw = (cell for series in objects(option.get("series")) for cell in _of_diagram(option, series))
        return [Cell(name, x, value) for name, x, given in raw if (value := number_of(given)) is not None]


def _of_diagram(option: Option, series: Option) -> Iterator[Raw]:
    across, down = (_categories(option.get(axis)) for axis in ("xAxis", "yAxis"))
    rows = [entry.cells for entry in entries_of(series.get("data"))]
    match series.get("type"):
        case "funnel" | "gauge" | "treemap" | "sunburst":
            yield from _leaves("", series.get("data"))
        case "sankey":
            for link in objects(series.get("links") or series.get("edges")):
                yield text_of(link.get("source")), text_of(link.get("target")), link.get("value")
        case "heatmap":
            yield from ((_label(down, row[1]), _label(across, row[0]), row[2]) for row in rows if len(row) > 2)
        case "boxplot":
            for index, row in enumerate(rows):
                label = _label(across or down, index)
                yield from ((name, label, value) for name, value in zip(BOX_STATISTICS, row, strict=False))


def _leaves(parent: str, nodes: object) -> Iterator[Raw]:
    for node in objects(nodes):
        name = text_of(node.get("name"))
        yield from _leaves(name, node["children"]) if node.get("children") else [(parent, name, node.get("value"))]


def _categories(axes: object) -> list[str]:
    labels = member(next(iter(objects(axes)), None), "data")
    return list(map(text_of, labels)) if isinstance(labels, list) else []


def _label(categories: list[str], place: object) -> str:
    return categories[place] if isinstance(place, int) and 0 <= place < len(categories) else text_of(place)
