"""Turns the verified charts of an archive into real (picture, code) pairs and questions."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from random import Random

import pyarrow as pa
from PIL import Image

from chartloom.datasets.labels import chart_type_named
from chartloom.digitizing.contents import ReadOptions
from chartloom.digitizing.originals import originals
from chartloom.synthesis.dataset import (
    REJECTED,
    TABLE,
    TEXT,
    Made,
    RejectedError,
    Row,
    image_cell,
    picture_schema,
    table_cell,
)
from chartloom.synthesis.harvest.digitized import Verified
from chartloom.synthesis.harvest.questions import questions_about
from chartloom.synthesis.splits import split_of, table_id

_ORIGIN = dict.fromkeys(("table_id", "chart_id", "source"), TEXT) | {"page": pa.int64()}
_QUESTION = dict.fromkeys(("question", "answer", "kind", "reasoning_type", "chart_type"), TEXT)
SCHEMAS = {
    "samples": picture_schema(dict.fromkeys(("code", "category", "method"), TEXT) | {"table": TABLE} | _ORIGIN),
    "questions": picture_schema(_QUESTION | {"exact": pa.bool_()} | _ORIGIN),
    "rejected": REJECTED,
}


def harvest(data: bytes, charts: Sequence[Verified], options: ReadOptions, seed: int) -> Made:
    """`data` is the file that the charts were read from."""
    made = Made()
    for found, original in zip(charts, originals(data, charts, options), strict=True):
        if original is None:
            cause = "a native Office chart has none" if found.method == "office" else "its page cannot be opened"
            made.reject(RejectedError("no picture", cause), found.chart_id)
            continue
        Image.fromarray(original.pixels).save(picture := BytesIO(), "PNG", compress_level=3)
        chart, identity = found.chart, table_id(found.chart)
        shared: Row = {"image": image_cell(picture.getvalue()), "table_id": identity, "split": split_of(identity)}
        shared |= {"chart_id": found.chart_id, "source": found.source, "page": found.page}
        pair = {"code": found.code, "category": chart.kind, "method": found.method, "table": table_cell(chart)}
        made.samples.append(shared | pair)
        asked = questions_about(Random(f"harvest {seed} {identity}"), chart, frozenset(found.texts))
        made.questions += (shared | one._asdict() | {"chart_type": chart_type_named(chart.kind)} for one in asked)
    return made
