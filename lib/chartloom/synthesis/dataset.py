"""What the factories' tables have in common."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from chartloom.chart import Chart
from chartloom.errors import InputError

Row = dict[str, Any]

TEXT = pa.string()
TABLE = pa.list_(pa.struct({"series": TEXT, "x": TEXT, "y": pa.float64()}))
REJECTED = pa.schema({"rule": TEXT, "reason": TEXT, "name": TEXT, "code": TEXT, "input": TEXT})
_IMAGE_FEATURE = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}


class RejectedError(InputError):
    """A chart stays out of the data set."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule, self.reason = rule, reason

    def __str__(self) -> str:
        return f"{self.rule}: {self.reason}"


@dataclass
class Made:
    """The rows that came of one input, by table, and what a model charged for them."""

    samples: list[Row] = field(default_factory=list)
    rejected: list[Row] = field(default_factory=list)
    questions: list[Row] = field(default_factory=list)
    calls: int = 0
    tokens: int = 0

    def reject(self, error: RejectedError, name: str, code: str | None = None) -> None:
        self.rejected.append({"rule": error.rule, "reason": error.reason, "name": name, "code": code})


def picture_schema(columns: Mapping[str, pa.DataType]) -> pa.Schema:
    """Hugging Face's `datasets` opens the `image` column as pictures."""
    image = {"image": pa.struct({"bytes": pa.binary(), "path": TEXT})}
    return pa.schema(image | dict(columns) | {"split": TEXT, "input": TEXT}, _IMAGE_FEATURE)


def image_cell(picture_file: bytes) -> Row:
    return {"bytes": picture_file, "path": None}


def table_cell(chart: Chart) -> list[Row]:
    return [{"series": series.name, "x": point.x, "y": point.y} for series in chart.series for point in series.points]
