"""Found charts as text, for a terminal or a pipe."""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from io import StringIO
from typing import Literal

from chartloom.chart import Chart, Point
from chartloom.chart.bubble import Bubble
from chartloom.chart.numbers import format_number
from chartloom.chart.slots import category_slots, slots_of
from chartloom.code.axis_names import axis_name
from chartloom.digitizing.records import chart_record, echarts_of, point_records, simvec_of
from chartloom.digitizing.spreadsheet_text import as_csv_text
from chartloom.found import FoundChart, Row

Format = Literal["table", "csv", "json", "simvec", "echarts", "matplotlib", "ggplot2", "tikz"]

# Controls and direction overrides, with which text could redraw or reorder a terminal, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def format_charts(charts: Sequence[FoundChart], format: Format) -> str:
    """The whole output, ending in a newline unless it is empty. It holds no terminal control codes."""
    return printable(_FORMATTERS[format](charts))


def printable(text: str) -> str:
    """Spells control codes out, in the way that JSON reads back."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _as_tables(charts: Sequence[FoundChart]) -> str:
    blocks = ("".join(f"{line}\n" for line in _describe(number, found)) for number, found in enumerate(charts, 1))
    return "\n".join(blocks) or "No charts found.\n"


def _describe(number: int, found: FoundChart) -> Iterator[str]:
    record = chart_record(found)
    yield _one_line(f"Chart {number}" + f": {found.title}" * bool(found.title))
    member = found.source.partition("!")[2]
    facts = member, f"page {found.page}" * bool(found.page), record["kind"], found.method
    yield _one_line(", ".join([*filter(None, facts), found.status + f" ({found.reason})" * bool(found.reason)]))
    if found.caption:
        yield _one_line(found.caption)
    if found.chart:
        yield ""
        yield from _aligned(_grid(found.chart))


def _grid(chart: Chart) -> list[list[str]]:
    """Positions down the side and one column for each series."""
    header = [chart.x_axis.title]
    for series in chart.series:
        axis = chart.y2_axis if series.secondary and chart.y2_axis else chart.y_axis
        header.append(axis_name(replace(axis, title=series.name or axis.title or "value")))
    columns = [slots_of(series) for series in chart.series]
    return [header, *([slot[0], *(_cell(column.get(slot)) for column in columns)] for slot in category_slots(chart))]


def _cell(point: Point | None) -> str:
    if point is None:
        return ""
    value, *ends = ("" if each is None else format_number(each) for each in (point.y, point.y_low, point.y_high))
    if isinstance(point, Bubble):
        return f"{value} (size {format_number(point.size)})"
    return f"{value} [{', '.join(ends)}]" if any(ends) else value


def _aligned(grid: list[list[str]]) -> Iterator[str]:
    from rich.cells import cell_len

    grid = [[_one_line(cell) for cell in row] for row in grid]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    for row in (grid[0], ["-" * width for width in widths], *grid[1:]):
        first, *rest = ((cell, " " * (width - cell_len(cell))) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(["".join(first), *(padding + cell for cell, padding in rest)]).rstrip()


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _number(value: float | None) -> str:
    return "" if value is None else repr(float(value)).removesuffix(".0")


def _as_csv(charts: Sequence[FoundChart]) -> str:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["chart", "source", "page", "title", "status", *Row._fields])
    for number, found in enumerate(charts, 1):
        lead = [number, as_csv_text(found.source), found.page, as_csv_text(found.title), found.status]
        rows = [[as_csv_text(cell) if isinstance(cell, str) else _number(cell) for cell in row] for row in found.rows]
        writer.writerows([*lead, *row] for row in rows or [[""] * len(Row._fields)])  # an unreadable chart shows too
    return text.getvalue()


def _as_json(charts: Sequence[FoundChart]) -> str:
    records = [chart_record(found) | {"points": list(point_records(found))} for found in charts]
    return json.dumps(records, ensure_ascii=False, indent=2) + "\n"


def _as_simvec(charts: Sequence[FoundChart]) -> str:
    return "\n".join(text.rstrip("\n") + "\n" for text in map(simvec_of, charts) if text)


def _as_echarts(charts: Sequence[FoundChart]) -> str:
    return "".join(f"{text}\n" for text in map(echarts_of, charts) if text)


def _as_scripts(language: str, charts: Sequence[FoundChart]) -> str:
    from chartloom.code.scripts import to_scripts

    return to_scripts([(found.chart, found.status == "verified") for found in charts], language)


_FORMATTERS: dict[Format, Callable[[Sequence[FoundChart]], str]] = {
    "table": _as_tables,
    "csv": _as_csv,
    "json": _as_json,
    "simvec": _as_simvec,
    "echarts": _as_echarts,
    "matplotlib": partial(_as_scripts, "python"),
    "ggplot2": partial(_as_scripts, "r"),
    "tikz": partial(_as_scripts, "latex"),
}
