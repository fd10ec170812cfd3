"""The stages of chart2code: pictures are measured on CPUs, and then transcribed and validated beside the model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa

from chartloom.chart2code import Coder, Subject, Validation, validate
from chartloom.chart2code.scripts import Checked
from chartloom.engines import Engine, Reply
from chartloom.errors import InputError
from chartloom.reading.reading import Reading
from chartloom.rendering import Renderer
from chartloom.storage import Location
from chartloom.storage.tables import read_batches
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Counts, Outcome, Status, Task
from chartloom_jobs.stages.filter_rows import with_image
from chartloom_jobs.stages.picture_tables import HAS_IMAGE, IMAGE, cells_of, failure_of
from chartloom_jobs.stages.row_items import Row, storable

_TEXT, _COUNT = pa.string(), pa.int64()
_COST = {"attempts": _COUNT, "prompt_tokens": _COUNT, "completion_tokens": _COUNT, "input": _TEXT}
_PAIR = {"id": _TEXT, "image": IMAGE, "code": _TEXT}
SCHEMAS = {
    "code": pa.schema(_PAIR | {"verdict": _TEXT, "confidence": pa.float64(), "reason": _TEXT} | _COST, HAS_IMAGE),
    "rejected": pa.schema(_PAIR | {"stage": _TEXT, "reason": _TEXT} | _COST, HAS_IMAGE),
}


@dataclass(frozen=True)
class _Measured:
    row: Row
    digest: str
    readings: Sequence[Reading]


class MeasureRows:
    def __init__(self, timeout_seconds: float, memory_gb: float) -> None:
        self._child = Isolated(timeout_seconds, memory_gb)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Task | Outcome]:
        for task in tasks:
            try:
                row, digest = with_image(task.value)
                yield replace(task, value=_Measured(row, digest, self._child.call(measure, row.image or b"")))
            except (InputError, OSError) as error:
                status, reason = failure_of(error)
                row = Row(task.value.id)
                failed = _outcome(task, row, "rejected", status, {"stage": "read", "reason": reason, "attempts": 0})
                yield replace(failed, unreachable=isinstance(error, OSError))


def measure(image: bytes) -> list[Reading]:
    """Without the scenes, which `verify` does not need and which would have to travel."""
    return [replace(reading, scene=None, parts=set()) for reading in Subject.of(image).readings]


class WriteCode:
    def __init__(self, retries: int, engine: Engine) -> None:
        self._coder = Coder(engine, partial(validate, renderer=Renderer()), retries)

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        transcripts = self._coder.transcribe([Subject(task.value.row.image, task.value.readings) for task in tasks])
        return [
            written_outcome(task, transcript.validation.code, transcript.validation, transcript.replies)
            for task, transcript in zip(tasks, transcripts, strict=True)
        ]


def written_outcome(task: Task, code: str, result: Validation | Checked, replies: Sequence[Reply]) -> Outcome:
    cells = {
        "code": storable(code) or None,
        "stage": result.failed,
        "reason": storable(result.reason),
        "verdict": result.verdict.answer,
        "confidence": result.verdict.confidence,
        "attempts": len(replies),
        "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
        "completion_tokens": sum(reply.completion_tokens for reply in replies),
    }
    written = _outcome(task, task.value.row, *(("rejected", "failed") if result.failed else ("code", "done")), cells)
    return replace(written, digest=task.value.digest, calls=len(replies), tokens=sum(reply.tokens for reply in replies))


def _outcome(task: Task, row: Row, table: str, status: Status, cells: dict[str, Any]) -> Outcome:
    rows = pa.Table.from_pylist([cells_of(task, row) | cells], SCHEMAS[table])
    return Outcome(Task(task.item), status, cells["reason"], {table: rows})


def count_results(dest: Location) -> Counts:
    def tally(table: str, column: str) -> dict[str, int]:
        cells = (cell for batch in read_batches(dest, table, [column]) for cell in batch[column].to_pylist())
        return dict(Counter(cells).most_common())

    return {"code": tally("code", "verdict"), "rejected": tally("rejected", "stage")}
