"""The tables of an evaluation, and one sheet's rows in them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, fields
from io import BytesIO
from typing import Any

import pyarrow as pa
from PIL import Image

from chartloom.datasets.glance import chart_type_at_a_glance
from chartloom.datasets.pictures import digest_of, pixels_of
from chartloom.documents.pictures import Pixels
from chartloom.errors import InputError
from chartloom.evaluation.cases import Attempt, Case, Protocol, Sheet
from chartloom.evaluation.figures import BLEU, FIGURES
from chartloom.evaluation.grids import as_markdown
from chartloom.evaluation.marking import WITHIN, mark
from chartloom.metrics.reconstruction import Reconstruction
from chartloom.metrics.summaries import ROUGES, bleu_counts

_TEXTS = (
    "id",
    "picture",
    "name",
    "chart_type",
    "part",
    "question",
    "truth",
    "prediction",
    "reply",
    "failure",
    "reason",
)
SCHEMAS = {
    "results": pa.schema(
        dict.fromkeys(_TEXTS, pa.string())
        | {name: pa.list_(pa.int64()) if name == BLEU else pa.float64() for name in FIGURES}
        | {"drawing": pa.binary(), "tokens": pa.int64(), "input": pa.string()}
    ),
    "pictures": pa.schema({"picture": pa.string(), "thumbnail": pa.binary(), "input": pa.string()}),
}
_THUMBNAIL = (560, 560)


def case_id(sheet: Sheet, case: Case) -> str:
    """Of the content, so that two runs pair up wherever their copies of the benchmark lie."""
    return digest_of(ascii((sheet.picture, astuple(case))).encode())


@dataclass(frozen=True)
class Scoring:
    protocol: Protocol
    of_drawings: Sequence[str] = ()  # dreamsim, judge

    def figures_of(self, case: Case) -> list[str]:
        """They follow from the case alone, so no failure can take an item out of a figure."""
        return {
            "answer": ["accuracy", *["acc_plus"] * (len(case.questions) > 1)],
            "value": [*WITHIN],
            "simvec": [field.name for field in fields(Reconstruction)],
            "table": ["table_f1"],
            "code": [*["table_f1"] * bool(case.table), "execution", *self.of_drawings],
            "summary": [BLEU, *ROUGES],
        }[case.kind]

    def tables(self, sheet: Sheet, key: str) -> dict[str, pa.Table]:
        """Marks what is still open."""
        picture: dict[str, Any] = {"picture": sheet.picture, "input": key}
        chart_type = sheet.chart_type
        try:
            picture["thumbnail"] = _thumbnail(pixels := pixels_of(sheet.image))
            chart_type = chart_type or chart_type_at_a_glance(pixels)
        except InputError as error:
            for attempt in sheet.attempts if sheet.image else ():
                attempt.fail("picture", str(error))
        for attempt in sheet.open:
            mark(attempt, self.protocol)
        same = picture | {"name": sheet.name, "chart_type": chart_type or "other"}
        rows = [_storable(same | self._row(sheet, attempt)) for attempt in sheet.attempts]
        return {
            "results": pa.Table.from_pylist(rows, SCHEMAS["results"]),
            "pictures": pa.Table.from_pylist([picture], SCHEMAS["pictures"]),
        }

    def _row(self, sheet: Sheet, attempt: Attempt) -> dict[str, Any]:
        case, truth = attempt.case, "\n".join(attempt.case.truths)
        row: dict[str, Any] = {name: attempt.scores.get(name, FIGURES[name].worst) for name in self.figures_of(case)}
        if BLEU in row:
            row[BLEU] = bleu_counts(attempt.prediction, truth)
        with suppress(InputError):
            row["drawing"] = _thumbnail(pixels_of(attempt.drawing)) if attempt.drawing else None
        return row | {
            "id": case_id(sheet, case),
            "part": case.part,
            "question": "" if case.kind == "simvec" else "\n".join(case.questions),
            "truth": truth or as_markdown(case.table),
            "prediction": attempt.prediction,
            "reply": "\n".join(attempt.replies),
            "failure": attempt.failure or "",
            "reason": attempt.reason,
            "tokens": attempt.tokens,
        }


def _storable(row: dict[str, Any]) -> dict[str, Any]:
    """A reply may hold half of a surrogate pair."""
    return row | {name: row[name].encode(errors="replace").decode() for name in _TEXTS}


def _thumbnail(pixels: Pixels) -> bytes:
    (image := Image.fromarray(pixels)).thumbnail(_THUMBNAIL)
    image.save(file := BytesIO(), "JPEG", quality=75)
    return file.getvalue()
