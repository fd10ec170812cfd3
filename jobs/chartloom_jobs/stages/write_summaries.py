"""The stages of summarize: charts are cut from their files on CPUs, and a model writes a paragraph on each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import pyarrow as pa

from chartloom.digitizing.files import ReadOptions
from chartloom.engines import Engine, Reply
from chartloom.errors import InputError
from chartloom.storage import Location
from chartloom.storage.tables import read_batches
from chartloom.summarizing import summary_request
from chartloom_jobs.runner.file_items import digest_of
from chartloom_jobs.runner.isolation import ChildLostError, Isolated
from chartloom_jobs.runner.job import Counts, Outcome, Status, Task
from chartloom_jobs.stages.chart_pictures import Shown, chart_pictures, joined
from chartloom_jobs.stages.picture_tables import HAS_IMAGE, IMAGE, failure_of
from chartloom_jobs.stages.row_items import storable

_TEXT, _COUNT = pa.string(), pa.int64()
_PLACE = {"id": _TEXT, "source": _TEXT, "page": pa.int32(), "chart": pa.int32(), "title": _TEXT, "image": IMAGE}
_COST = {"prompt_tokens": _COUNT, "completion_tokens": _COUNT, "input": _TEXT}
SCHEMAS = {
    "summaries": pa.schema(_PLACE | {"summary": _TEXT} | _COST, HAS_IMAGE),
    "rejected": pa.schema(_PLACE | {"stage": _TEXT, "reason": _TEXT} | _COST, HAS_IMAGE),
}


@dataclass(frozen=True)
class _Cut:
    id: str
    digest: str
    shown: Shown


class CutCharts:
    def __init__(self, options: ReadOptions, timeout_seconds: float, memory_gb: float) -> None:
        self._options, self._child = options, Isolated(timeout_seconds, memory_gb)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Task | Outcome]:
        return map(self._cut, tasks)

    def _cut(self, task: Task) -> Task | Outcome:
        row = task.value
        try:
            data = row.content()
            shown = joined(list(self._child.stream(chart_pictures, data, task.item.key, self._options)))
        except ChildLostError as error:
            return _unread(task, "failed", f"the reader {error}")
        except (InputError, OSError) as error:
            return replace(_unread(task, *failure_of(error)), unreachable=isinstance(error, OSError))
        if not shown.pictures:
            return _unread(task, "failed" if shown.gaps else "skipped", shown.gaps or "no chart was found")
        return Task(task.item, value=_Cut(row.id, digest_of(data) if row.file else "", shown))


class WriteSummaries:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        requests = [summary_request(picture.image) for task in tasks for picture in task.value.shown.pictures]
        replies = iter(self._engine.generate(requests))
        return [_written(task, list(islice(replies, len(task.value.shown.pictures)))) for task in tasks]


def _written(task: Task, replies: Sequence[Reply]) -> Outcome:
    cut: _Cut = task.value
    kept, rejected = [], [{"stage": "read", "reason": cut.shown.gaps}] if cut.shown.gaps else []
    for number, (picture, reply) in enumerate(zip(cut.shown.pictures, replies, strict=True), 1):
        cells: dict[str, Any] = {
            "source": storable(picture.source),
            "page": picture.page,
            "chart": number,
            "title": storable(picture.title),
            "image": {"bytes": picture.image, "path": None},
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": reply.completion_tokens,
        }
        if reply.failure:
            rejected.append(cells | {"stage": "model", "reason": storable(reply.reason)})
        else:
            kept.append(cells | {"summary": storable(reply.text.strip())})
    status: Status = "done" if not rejected else "partial" if kept else "failed"
    outcome = _outcome(task, status, summaries=kept, rejected=rejected)
    return replace(outcome, digest=cut.digest, calls=len(replies), tokens=sum(reply.tokens for reply in replies))


def _unread(task: Task, status: Status, reason: str) -> Outcome:
    return _outcome(task, status, rejected=[{"stage": "read", "reason": reason}])


def _outcome(task: Task, status: Status, **rows: list[dict[str, Any]]) -> Outcome:
    shared = {"id": task.value.id, "source": task.item.key, "input": task.item.key}
    tables = {name: pa.Table.from_pylist([shared | row for row in own], SCHEMAS[name]) for name, own in rows.items()}
    reason = "; ".join(dict.fromkeys(row["reason"] for row in rows["rejected"]))
    return Outcome(Task(task.item), status, reason, {name: table for name, table in tables.items() if len(table)})


def count_summaries(dest: Location) -> Counts:
    def rows(table: str) -> int:
        return sum(len(batch) for batch in read_batches(dest, table, ["id"]))

    return {"charts": {"summarized": rows("summaries"), "rejected": rows("rejected")}}
