"""Results as the three output tables: charts, points and files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import pyarrow as pa

from chartloom.digitizing.files import FileResult
from chartloom.digitizing.records import chart_ids, chart_record, echarts_of, point_records, simvec_of

_TEXT, _NUMBER, _COUNT, _FLAG = pa.string(), pa.float64(), pa.int64(), pa.bool_()

SCHEMAS: dict[str, pa.Schema] = {
    "charts": pa.schema(
        {
            "chart_id": _TEXT,
            "source": _TEXT,
            "page": _COUNT,
            "part": _TEXT,
            "bbox": pa.list_(_NUMBER),
            "kind": _TEXT,
            "title": _TEXT,
            "caption": _TEXT,
            "x_title": _TEXT,
            "y_title": _TEXT,
            "unit": _TEXT,
            "y2_title": _TEXT,
            "y2_unit": _TEXT,
            "x_scale": _TEXT,
            "y_scale": _TEXT,
            "horizontal": _FLAG,
            "method": _TEXT,
            "status": _TEXT,
            "confidence": _NUMBER,
            "reason": _TEXT,
            "points": _COUNT,
            "echarts": _TEXT,
            "simvec": _TEXT,
            "input": _TEXT,
        }
    ),
    "points": pa.schema(
        {
            "chart_id": _TEXT,
            "series": _TEXT,
            "x": _TEXT,
            "x_value": _NUMBER,
            "y": _NUMBER,
            "y_low": _NUMBER,
            "y_high": _NUMBER,
            "size": _NUMBER,
            "printed": _FLAG,
            "series_index": _COUNT,
            "point_index": _COUNT,
            "mark": _TEXT,
            "stacked": _FLAG,
            "secondary": _FLAG,
            "color": _TEXT,
            "at_x": _NUMBER,
            "at_y": _NUMBER,
            "input": _TEXT,
        }
    ),
    "files": pa.schema(
        {
            "source": _TEXT,
            "status": _TEXT,
            "reason": _TEXT,
            "pages": _COUNT,
            "charts": _COUNT,
            "model": _TEXT,
            "model_settings": _TEXT,
            "model_tokens": _COUNT,
            "input": _TEXT,
        }
    ),
}


def to_tables(results: Iterable[FileResult]) -> dict[str, pa.Table]:
    """One files row for each result, so a file's page ranges go through `merge_ranges` first."""

    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in SCHEMAS}
    for result in results:
        origin = {"source": result.source, "input": result.input}
        counts = {"pages": result.pages, "charts": len(result.charts)}
        rows["files"].append({"status": result.status, "reason": result.reason} | counts | origin)
        for chart_id, found in zip(chart_ids(result), result.charts, strict=True):
            keys = {"chart_id": chart_id} | origin
            rows["charts"].append(
                chart_record(found) | keys | {"echarts": echarts_of(found), "simvec": simvec_of(found)}
            )
            rows["points"] += (point | keys for point in point_records(found))
    return {name: _table(rows[name], schema) if rows[name] else _empty(name) for name, schema in SCHEMAS.items()}


@cache
def _empty(name: str) -> pa.Table:
    return SCHEMAS[name].empty_table()


def _table(rows: Sequence[dict[str, Any]], schema: pa.Schema) -> pa.Table:
    try:
        return pa.Table.from_pylist(rows, schema)
    except UnicodeEncodeError:  # half a surrogate pair, from a file name or a broken font, has no UTF-8 form
        return pa.Table.from_pylist([{name: _encodable(value) for name, value in row.items()} for row in rows], schema)


def _encodable(value: object) -> object:
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
