"""A run's points, each with its chart's details, as one CSV, Excel or JSON Lines file."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from chartloom.digitizing.spreadsheet_text import as_csv_text
from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.storage.tables import open_part, table_parts

CHART_COLUMNS = [
    *("chart_id", "source", "page", "kind", "title", "caption", "x_title", "y_title", "unit", "y2_title", "y2_unit"),
    *("method", "status", "confidence", "reason"),
]
POINT_COLUMNS = ["series", "x", "x_value", "y", "y_low", "y_high", "printed", "secondary"]
COLUMNS = CHART_COLUMNS + POINT_COLUMNS

EXCEL_ROWS = 1_048_576  # in one sheet, the header included
EXCEL_CHARACTERS = 32_767  # in one cell
_BATCH_ROWS = 8192
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as A

Path = str | os.PathLike[str] | Location


def export(dest: Path, to: Path) -> int:
    """Writes one row for each point, and one for each chart that has none. Returns the number of rows.

    The file appears whole or not at all, and memory does not grow with the run.
    """
    run, target = locate(dest), locate(to)
    writer = _WRITERS.get(target.name.rpartition(".")[2].lower())
    if writer is None:
        raise SetupError(f"{target}: the name must end in .csv, .xlsx or .jsonl")
    parts = table_parts(run, "charts")
    if not parts:
        raise SetupError(f"{run}: there is no charts table here; give the --out of a run")
    count = 0

    def batches() -> Iterator[pa.Table]:
        nonlocal count
        for part in parts:
            for batch in _joined(part, run / "points" / part.name):
                count += len(batch)
                yield batch

    try:
        with target.writing() as stream:
            writer(batches(), stream)
    except OSError as error:
        raise SetupError(f"cannot export to {target}: {error}") from error
    return count


def _joined(charts_part: Location, points_part: Location) -> Iterator[pa.Table]:
    charts = open_part(charts_part).read([*CHART_COLUMNS, "points"], use_threads=False)
    details = charts.select(CHART_COLUMNS)
    if pc.sum(charts["points"]).as_py():
        columns = ["chart_id", *POINT_COLUMNS]
        for points in open_part(points_part).iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
            owners = details.take(pc.index_in(points["chart_id"], charts["chart_id"]))
            yield pa.table([*owners.columns, *points.select(POINT_COLUMNS).columns], names=COLUMNS)
    if bare := details.filter(pc.equal(charts["points"], 0)):
        yield pa.table([*bare.columns, *[pa.nulls(len(bare))] * len(POINT_COLUMNS)], names=COLUMNS)


def _with_text(batch: pa.Table, change: Callable[[str], str]) -> pa.Table:
    """Applies `change` once to each distinct text."""

    def changed(column: pa.ChunkedArray) -> Any:
        coded = column.combine_chunks().dictionary_encode()
        return pa.array(map(change, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)

    columns = [changed(column) if pa.types.is_string(column.type) else column for column in batch.columns]
    return pa.table(columns, names=COLUMNS)


def _write_csv(batches: Iterable[pa.Table], stream: BinaryIO) -> None:
    from pyarrow import csv

    stream.write(f"{','.join(COLUMNS)}\n".encode())
    for batch in batches:
        sink = pa.BufferOutputStream()
        csv.write_csv(_with_text(batch, as_csv_text), sink, csv.WriteOptions(include_header=False))
        stream.write(sink.getvalue())


def _write_jsonl(batches: Iterable[pa.Table], stream: BinaryIO) -> None:
    for batch in batches:
        stream.write("".join(f"{json.dumps(row)}\n" for row in batch.to_pylist()).encode())


def _write_xlsx(batches: Iterable[pa.Table], stream: BinaryIO) -> None:
    """Rows that do not fit go on in the sheets "points 2", "points 3" and so on."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)

    def new_sheet() -> Any:
        sheet = book.create_sheet(f"points {len(book.worksheets) + 1}" if book.worksheets else "points")
        sheet.freeze_panes = "A2"
        sheet.append(COLUMNS)
        return sheet

    def cell(value: Any) -> Any:
        if isinstance(value, str) and value[:1] in ("=", "#"):  # openpyxl would store a formula or an error
            value = WriteOnlyCell(sheet, value)
            value.data_type = "s"
        return None if value == "" else value

    sheet, used = new_sheet(), 1
    for batch in batches:
        for row in zip(*_with_text(batch, _as_excel_text).to_pydict().values(), strict=True):
            if used == EXCEL_ROWS:
                sheet, used = new_sheet(), 1
            sheet.append([cell(value) for value in row])
            used += 1
    book.save(stream)


def _as_excel_text(text: str) -> str:
    return _EXCEL_ESCAPE.sub("_x005F_", _NOT_IN_XML.sub("\ufffd", text))[:EXCEL_CHARACTERS]


_WRITERS = {"csv": _write_csv, "jsonl": _write_jsonl, "xlsx": _write_xlsx}
