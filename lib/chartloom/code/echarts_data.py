"""The values of an ECharts series, from its own `data` or from a dataset, as rows of cells."""

from __future__ import annotations

from math import isfinite
from typing import Any, NamedTuple

from chartloom.chart.numbers import format_number
from chartloom.code.echarts import Option
from chartloom.errors import InputError


class OptionError(InputError):
    """The option holds nothing that a Chart can express."""


class Entry(NamedTuple):
    cells: list[Any]  # one for a bare value
    extras: Option  # the other keys of an item that is written as an object


class Table(NamedTuple):
    columns: list[str]  # "" where there is no header
    rows: list[list[Any]]

    def column(self, key: object) -> int:
        key = key[0] if isinstance(key, list) and key else key
        if key in self.columns:
            return self.columns.index(str(key))
        index = number_of(key)
        if index is None or not 0 <= index < len(self.columns):
            raise OptionError(f"the data has no column {key!r}")
        return int(index)


def objects(value: object) -> list[Option]:
    """ECharts takes one component or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def member(value: object, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def number_of(cell: object) -> float | None:
    """As ECharts reads it, so "12%" and "1,200" are gaps."""
    if isinstance(cell, bool) or not isinstance(cell, int | float | str):
        return None
    try:
        return float(cell) if isfinite(float(cell)) else None
    except (ValueError, OverflowError):
        return None


def text_of(cell: object) -> str:
    cell = cell.get("value") if isinstance(cell, dict) else cell
    if isinstance(cell, float):
        return format_number(cell)
    return " ".join(str(cell).encode(errors="replace").decode().split()) if isinstance(cell, int | str) else ""


def entries_of(data: object) -> list[Entry]:
    entries = []
    for item in data if isinstance(data, list) else ():
        value, extras = (item.get("value"), item) if isinstance(item, dict) else (item, {})
        entries.append(Entry(value if isinstance(value, list) else [value], extras))
    return entries


def dataset_of(option: Option, series: Option) -> Table:
    datasets = objects(option.get("dataset"))
    named = [one for one in datasets if "datasetId" in series and one.get("id") == series["datasetId"]]
    index = int(number_of(series.get("datasetIndex")) or 0)
    dataset = next(iter(named or datasets[index:]), {})
    if dataset.get("transform") or "fromTransformResult" in dataset:
        raise OptionError("its data comes from a dataset transform")
    source = dataset.get("source")
    stated = series.get("dimensions") or dataset.get("dimensions")
    names = [text_of(member(one, "name") or one) for one in stated] if isinstance(stated, list) else []
    if isinstance(source, dict):
        names = names or list(source)
        columns: list[list[Any]] = [source[name] if isinstance(source.get(name), list) else [] for name in names]
        return Table(names, [list(row) for row in zip(*columns, strict=False)])
    if not isinstance(source, list) or not source:
        return Table([], [])
    if isinstance(source[0], dict):
        names = names or list(source[0])
        return Table(names, [[row.get(name) for name in names] for row in objects(source)])
    rows = [row for row in source if isinstance(row, list)]
    width = max(map(len, rows), default=0)
    rows = [row + [None] * (width - len(row)) for row in rows]
    if series.get("seriesLayoutBy") == "row":
        rows, width = [list(row) for row in zip(*rows, strict=True)], len(rows)
    has_header = dataset.get("sourceHeader")
    if has_header in (None, "auto"):
        has_header = rows and all(isinstance(cell, str) for cell in rows[0][:10] if cell not in (None, "-"))
    if has_header and rows:
        names, rows = names or [text_of(cell) for cell in rows[0]], rows[1:]
    return Table((names + [""] * width)[:width], rows)
