"""Refuses training data that holds a chart of the held-out set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from chartloom.datasets.exclusion import HeldOut
from chartloom.datasets.pictures import digest_of, in_parallel, pixels_of
from chartloom.errors import InputError, SetupError
from chartloom.evaluation.cases import Sheet
from chartloom.training.data import find_parts, read_rows

_COLUMNS = ("image", "table_id?")


def refuse_overlap(data: Sequence[str], held_out: Sequence[Sheet]) -> None:
    """A training row overlaps if it shows a held-out picture, even resized or saved again, or has its table."""
    tables = {sheet.table_id: sheet.name or "a held-out chart" for sheet in held_out if sheet.table_id}
    usable = [(sheet.name or "a held-out chart", sheet.image) for sheet in held_out if _opens(sheet.image)]
    with closing(HeldOut((), usable)) as pictures:

        def finding(placed: tuple[str, dict[str, Any]]) -> str:
            place, row = placed
            if row.get("table_id") in tables:
                return f"{place} has the values of {tables[row['table_id']]}"
            with suppress(InputError):  # training leaves out what does not open
                if (image := row["image"]) and (name := pictures.match(digest_of(image), pixels_of(image))):
                    return f"{place} shows the same as {name}"
            return ""

        findings = filter(None, in_parallel(finding, _training_rows(data)))
        if first := next(findings, None):
            raise SetupError(
                f"the training data overlaps the held-out set in {1 + sum(1 for _ in findings):,} of its rows: "
                f"{first}. Build it with `exclude`, or choose another benchmark"
            )


def _training_rows(data: Sequence[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    for part in find_parts(data, _COLUMNS):
        for number, row in read_rows(part, _COLUMNS, slice(None)):
            if row["split"] == "train":
                yield f"row {number + 1} of {part.file}", row


def _opens(image: bytes) -> bool:
    try:
        pixels_of(image)
    except InputError:
        return False
    return True
