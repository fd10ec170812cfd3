"""The stage that reads files into rows, each in a child process that may hang or crash without harm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import pyarrow as pa

from chartloom.digitizing.files import FileResult, ReadOptions, Resumption, count_pages, merge_ranges, read_file
from chartloom.digitizing.tables import SCHEMAS, to_tables
from chartloom.documents.file_types import is_zipped
from chartloom.errors import InputError
from chartloom.storage import Location
from chartloom_jobs.runner.file_items import digest_of
from chartloom_jobs.runner.isolation import ChildCrashError, ChildLostError, Isolated
from chartloom_jobs.runner.job import Outcome, Split, Step, Task

if TYPE_CHECKING:
    from chartloom.digitizing.referrals import Reader, Referral

PAGES_PER_PIECE = 16


@dataclass(frozen=True)
class Referred:
    """A file whose rows wait for a model."""

    result: FileResult
    referrals: Sequence[Referral]


@dataclass(frozen=True)
class Unfinished:
    steps: Sequence[Outcome | Referred]  # one for each file: an archive has several
    digest: str


class ReadFiles:
    def __init__(
        self, options: ReadOptions, timeout_seconds: float, memory_gb: float, reader: Reader | None = None
    ) -> None:
        """With a `reader`, a task that has something for a model goes on to the next stage."""
        self._options, self._reader = replace(options, keeps_data=reader is not None), reader
        self._max_file_bytes = int(memory_gb * 2**30)
        self._child = Isolated(timeout_seconds, memory_gb)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Step]:
        return map(self._read, tasks)

    def _read(self, task: Task) -> Step:
        if task.item.size > self._max_file_bytes:
            return _failure(task, f"the file is larger than the {self._max_file_bytes:,} bytes that `memory_gb` allows")
        opened, outcomes = self._attempts(task)
        if isinstance(outcomes, Split):
            return outcomes
        digest = opened.digest if opened else ""
        if opened and not outcomes:
            return Split(task, _cut(opened.pages, PAGES_PER_PIECE), digest)
        ended = [step for step in outcomes if isinstance(step, Outcome)]
        if len(ended) < len(outcomes):
            return replace(task, value=Unfinished(outcomes, digest))
        return joined_outcome(ended, digest)

    def _attempts(self, task: Task) -> tuple[_Opened | None, list[Outcome | Referred] | Split]:
        """Starts the child again until only what breaks it is lost."""
        opened: _Opened | None = None
        outcomes: list[Outcome | Referred] = []
        failure, retried_at = "", -1
        while True:
            resumption = Resumption({result.source: result for result in map(_account_of, outcomes)}, failure)
            try:
                for step in self._child.stream(read_steps, task, self._options, self._reader, resumption):
                    if isinstance(step, _Opened):
                        opened = step
                    else:
                        outcomes.append(step)
                        failure = ""
                return opened, outcomes
            except InputError as error:
                reason = f"the reader {error}" if isinstance(error, ChildLostError) else str(error)
                if isinstance(error, ChildCrashError) and retried_at < len(outcomes):
                    retried_at = len(outcomes)  # an earlier file or a kill may be the cause
                elif opened and len(opened.pages) > 1:  # page by page, only the page at fault is lost
                    return opened, Split(task, _cut(opened.pages, 1), opened.digest)
                elif opened and opened.is_archive and not failure:
                    failure = reason
                else:
                    return opened, [
                        *outcomes,
                        _failure(task, reason, bool(outcomes), opened.page_count if opened else None),
                    ]


def joined_outcome(outcomes: Sequence[Outcome], digest: str) -> Outcome:
    return replace(outcomes[-1], tables=_joined(outcomes) if len(outcomes) > 1 else outcomes[0].tables, digest=digest)


def _account_of(step: Outcome | Referred) -> FileResult:
    if isinstance(step, Referred):
        return FileResult(step.result.source, step.result.status, step.result.reason)
    return FileResult(step.tables["files"]["source"][0].as_py(), step.status, step.reason)


@dataclass(frozen=True)
class _Opened:
    digest: str
    page_count: int | None
    pages: range  # those of this task; empty for a file that cannot be read by page
    is_archive: bool


def read_steps(
    task: Task, options: ReadOptions, reader: Reader | None, resumption: Resumption
) -> Iterator[_Opened | Outcome | Referred]:
    """Runs in the child. An archive gives one outcome for each member and then its own; a long document gives none."""
    try:
        data, digest, page_count = _open(task.value, task.item.version, options)
    except OSError as error:
        yield replace(_failure(task, f"could not be opened: {error.strerror}"), unreachable=True)
        return
    pages = task.piece or range(page_count or 0)
    yield _Opened(digest, page_count, pages, is_zipped(data))  # an Office file has no members, so it fails whole
    if len(pages) <= PAGES_PER_PIECE:
        for result in read_file(data, task.item.key, options, task.piece, resumption):
            if result.source not in resumption.finished:
                yield (reader and _referred(result, options, reader)) or outcome_of(task, result)


def _referred(result: FileResult, options: ReadOptions, reader: Reader) -> Referred | None:
    from chartloom.digitizing.referrals import referrals  # a run without a model never needs it

    found = referrals(result, options, reader)
    return None if found is None else Referred(replace(result, data=b""), found)


@lru_cache(maxsize=1)  # a worker often gets several pieces of one document in a row
def _open(location: Location, version: str, options: ReadOptions) -> tuple[bytes, str, int | None]:
    data = location.read_bytes()
    return data, digest_of(data), count_pages(data, options)


def merge_pieces(outcomes: Sequence[Outcome]) -> Outcome:
    """One document's page ranges, with a single row in `files`."""
    rows = [outcome.tables["files"].to_pylist()[0] for outcome in outcomes]
    whole = merge_ranges([FileResult(row["source"], row["status"], row["reason"], row["pages"]) for row in rows])
    merged = {"status": whole.status, "reason": whole.reason, "pages": whole.pages}
    asked = [row for row in rows if row["model"]]
    first = asked[0] | {"model_tokens": sum(row["model_tokens"] for row in asked)} if asked else rows[0]
    files = pa.Table.from_pylist([first | merged | {"charts": sum(row["charts"] for row in rows)}], SCHEMAS["files"])
    return Outcome(outcomes[0].task, whole.status, whole.reason, _joined(outcomes) | {"files": files})


def outcome_of(task: Task, result: FileResult) -> Outcome:
    tables = {name: rows for name, rows in to_tables([result]).items() if len(rows)}
    return Outcome(task, result.status, result.reason, tables)


def _failure(task: Task, reason: str, is_partial: bool = False, pages: int | None = None) -> Outcome:
    if piece := task.piece:
        reason = (f"page {piece.stop}" if len(piece) == 1 else f"pages {piece.start + 1}-{piece.stop}") + f": {reason}"
    return outcome_of(task, FileResult(task.item.key, "partial" if is_partial else "failed", reason, pages))


def _joined(outcomes: Sequence[Outcome]) -> dict[str, pa.Table]:
    pieces = {name: [outcome.tables[name] for outcome in outcomes if name in outcome.tables] for name in SCHEMAS}
    return {name: pa.concat_tables(tables).combine_chunks() for name, tables in pieces.items() if tables}


def _cut(pages: range, length: int) -> list[range]:
    return [pages[start : start + length] for start in range(0, len(pages), length)]
