"""The two tables that render and filter write. Each input has one row, in one of them."""

from __future__ import annotations

import json
from typing import Any

import pyarrow as pa

from chartloom.errors import InputError, UnsupportedInputError
from chartloom_jobs.runner.job import Outcome, Status, Task
from chartloom_jobs.stages.row_items import Row

_TEXT = pa.string()
IMAGE = pa.struct({"bytes": pa.binary(), "path": _TEXT})
# With this, the `datasets` library opens the column as pictures.
HAS_IMAGE = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}

SCHEMAS = {
    "images": pa.schema(
        {
            "id": _TEXT,
            "image": IMAGE,
            "code": _TEXT,
            "simvec": _TEXT,
            "flaws": pa.list_(_TEXT),
            "fingerprint": pa.binary(),
            "input": _TEXT,
        },
        HAS_IMAGE,
    ),
    "rejected": pa.schema(
        {
            "id": _TEXT,
            "stage": _TEXT,
            "rule": _TEXT,
            "reason": _TEXT,
            "image": IMAGE,
            "code": _TEXT,
            "duplicate_of": _TEXT,
            "fingerprint": pa.binary(),
            "input": _TEXT,
        },
        HAS_IMAGE,
    ),
}


def cells_of(task: Task, row: Row) -> dict[str, Any]:
    image = {"bytes": row.image, "path": None} if row.image else None
    return {"id": row.id, "image": image, "code": row.code, "simvec": row.simvec, "input": task.item.key}


def outcome(task: Task, row: Row, table: str, digest: str, status: Status = "done", **cells: Any) -> Outcome:
    rows = pa.Table.from_pylist([cells_of(task, row) | cells], SCHEMAS[table])
    return Outcome(Task(task.item), status, cells.get("reason", ""), {table: rows}, digest)


def failure_of(error: InputError | OSError) -> tuple[Status, str]:
    if isinstance(error, OSError):
        return "failed", f"could not be opened: {error.strerror}"
    return "skipped" if isinstance(error, UnsupportedInputError) else "failed", str(error)
