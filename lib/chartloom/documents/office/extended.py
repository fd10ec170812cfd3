"""The chart types that Office 2016 added: waterfall, funnel, histogram, Pareto, treemap, sunburst and map."""

from __future__ import annotations

from collections import Counter
from math import ceil, floor
from statistics import stdev

from chartloom.chart import Axis, Chart, Mark, Point, Series
from chartloom.chart.numbers import format_number
from chartloom.documents.office.colors import Theme
from chartloom.documents.office.columns import ColumnReader
from chartloom.documents.office.markup import Node, find, find_all, is_true, number, setting
from chartloom.documents.office.number_formats import parse_format, tidy
from chartloom.errors import InputError

_KINDS = {
    "waterfall": "waterfall",
    "funnel": "funnel",
    "treemap": "treemap",
    "sunburst": "sunburst",
    "regionMap": "map",
    "clusteredColumn": "histogram",
    "boxWhisker": "box",
}


def extended_kind(root: Node) -> str:
    shown = _shown_series(root)
    if not shown:
        return ""
    layout = shown[0].get("layoutId", "")
    return "bar" if find(shown[0], "layoutPr/aggregation") is not None else _KINDS.get(layout, layout)


def doubt_about(root: Node) -> str:
    """Why the values may differ from those that Office shows; empty where they cannot."""
    rules = [find(series, "layoutPr/binning") for series in _shown_series(root)]
    if any(rule is not None and not len(rule) for rule in rules):
        return "the file stores no bin width, so the bins follow Scott's rule and may differ from those Office shows"
    return ""


def read_extended(root: Node, reader: ColumnReader, theme: Theme) -> Chart:
    kind = extended_kind(root)
    if kind not in {*_KINDS.values(), "bar"} - {"box"}:
        raise InputError(f"{kind or 'empty'} charts are not read")
    data = {node.get("id"): node for node in find_all(root, "chartData/data")}
    mark: Mark = "histogram" if kind == "histogram" else "pie" if kind == "sunburst" else "bar"
    series, unit = [], ""
    for index, node in enumerate(_shown_series(root)):
        points, unit = _points(node, data.get(setting(node, "dataId")), kind, reader)
        color = None if mark == "pie" else theme.series_color(node, index, ("spPr",))
        series.append(Series(reader.text(find(node, "tx")), mark, points, color))
    if not any(each.points for each in series):
        raise InputError("it holds no values")
    titles = {
        find(axis, "catScaling") is not None: reader.text(find(axis, "title/tx"))
        for axis in reversed(find_all(root, "chart/plotArea/axis"))
    }
    return Chart(
        tuple(series),
        title=reader.text(find(root, "chart/title/tx")),
        x_axis=Axis("linear" if kind == "histogram" else "category", titles.get(True, "")),
        y_axis=Axis("linear", titles.get(False, ""), unit),
        horizontal=kind == "funnel",
    )


def _shown_series(root: Node) -> list[Node]:
    """A Pareto chart's line has no data of its own."""
    nodes = find_all(root, "chart/plotArea/plotAreaRegion/series")
    return [node for node in nodes if not is_true(node.get("hidden")) and node.get("layoutId") != "paretoLine"]


def _points(series: Node, data: Node | None, kind: str, reader: ColumnReader) -> tuple[tuple[Point, ...], str]:
    holder = next((node for node in find_all(data, "numDim") if node.get("type") != "cat"), None)
    column = reader.read(holder)
    values, shown = column.numbers, parse_format(column.format)
    reader.count(len(values))
    if kind == "histogram":
        return _bins(list(values.values()), find(series, "layoutPr/binning"), reader), ""
    names = reader.read(find(data, "*[@type='cat']"), holder)
    labels = reader.categories(names, values, parse_format(names.format))
    pairs = [(labels[index], value) for index, value in values.items()]
    if kind == "bar":
        totals = dict.fromkeys(labels.values(), 0.0)
        for label, value in pairs:
            totals[label] = tidy(totals[label] + value)
        pairs = list(totals.items())
    return tuple(Point(at.text, shown.shown(value), at.value, printed=True) for at, value in pairs), shown.unit


def _bins(samples: list[float], rule: Node | None, reader: ColumnReader) -> tuple[Point, ...]:
    """Counts at the centres of the bins. A bin for everything below or above a bound is as wide as the others."""
    if not samples:
        return ()
    below, above = (number(setting(rule, ".", attribute=bound)) for bound in ("underflow", "overflow"))
    start = min(samples) if below is None else below
    end = max(samples) if above is None else above
    width = _bin_width(samples, rule, end - start, (below is not None) + (above is not None))
    count = max(ceil(tidy((end - start) / width)), 1)
    reader.count(count)
    closed_left = setting(rule, ".", attribute="intervalClosed") == "l"

    def bin_of(sample: float) -> int:
        if below is not None and (sample < below or (sample == below and not closed_left)):
            return -1
        if above is not None and (sample > above or (sample == above and closed_left)):
            return count
        place = round((sample - start) / width, 9)
        return min(max(floor(place) if closed_left else ceil(place) - 1, 0), count - 1)

    counts = Counter(map(bin_of, samples))
    centres = {i: tidy(start + (i + 0.5) * width) for i in range(-(below is not None), count + (above is not None))}
    return tuple(Point(format_number(x), float(counts[i]), x, printed=True) for i, x in centres.items())


def _bin_width(samples: list[float], rule: Node | None, span: float, outer_bins: int) -> float:
    size, count = (_amount(find(rule, name)) for name in ("binSize", "binCount"))
    if size or count:
        width = size or span / max(count - outer_bins, 1)
    else:
        width = float(f"{3.5 * stdev(samples) / len(samples) ** (1 / 3):.2g}") if len(samples) > 1 else 0
    return width if width > 0 else 1.0


def _amount(node: Node | None) -> float:
    """The schema puts it in the text, and Excel in an attribute."""
    return 0.0 if node is None else number(node.get("val") or node.text) or 0.0
