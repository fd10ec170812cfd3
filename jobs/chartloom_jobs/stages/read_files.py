"""The stage that reads files into rows, each in a child process that may hang or crash without harm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import pyarrow as pa

from chartloom.digitizing.files import FileResult, ReadOptions, count_pages, merge_ranges, read_file
from chartloom.digitizing.tables import SCHEMAS, to_tables
from chartloom.errors import InputError
from chartloom.storage import Location
from chartloom_jobs.runner.file_items import digest_of
from chartloom_jobs.runner.isolation import ChildCrashError, ChildLostError, Isolated
from chartloom_jobs.runner.job import Outcome, Split, Task

PAGES_PER_PIECE = 16


class ReadFiles:
    def __init__(self, options: ReadOptions, timeout_seconds: float, memory_gb: float) -> None:
        self._options = options
        self._max_file_bytes = int(memory_gb * 2**30)
        self._child = Isolated(timeout_seconds, memory_gb)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Split | Outcome]:
        return map(self._read, tasks)

    def _read(self, task: Task, is_first_try: bool = True) -> Split | Outcome:
        if task.item.size > self._max_file_bytes:
            return _failure(task, f"the file is larger than the {self._max_file_bytes:,} bytes that `memory_gb` allows")
        opened: _Opened | None = None
        outcomes: list[Outcome] = []
        try:
            for step in self._child.stream(read_steps, task, self._options):
                if isinstance(step, _Opened):
                    opened = step
                else:
                    outcomes.append(step)
        except InputError as error:
            if is_first_try and isinstance(error, ChildCrashError):  # an earlier file or a kill may be the cause
                return self._read(task, is_first_try=False)
            if opened and len(opened.pages) > 1:  # page by page, only the page at fault is lost
                return Split(task, _cut(opened.pages, 1), opened.digest)
            reason = f"the reader {error}" if isinstance(error, ChildLostError) else str(error)
            if outcomes:
                last = outcomes[-1].tables["files"]["source"][0].as_py().removeprefix(f"{task.item.key}!")
                reason = f"after {last}, {reason}; the later members were not read"
            outcomes.append(_failure(task, reason, bool(outcomes), opened.page_count if opened else None))
        digest = opened.digest if opened else ""
        if opened and not outcomes:
            return Split(task, _cut(opened.pages, PAGES_PER_PIECE), digest)
        return replace(outcomes[-1], tables=_joined(outcomes), digest=digest)


@dataclass(frozen=True)
class _Opened:
    digest: str
    page_count: int | None
    pages: range  # those of this task; empty for a file that cannot be read by page


def read_steps(task: Task, options: ReadOptions) -> Iterator[_Opened | Outcome]:
    """Runs in the child. An archive gives one outcome for each member and then its own; a long document gives none."""
    try:
        data, digest, page_count = _open(task.value, task.item.version, options)
    except OSError as error:
        yield replace(_failure(task, f"could not be opened: {error.strerror}"), unreachable=True)
        return
    pages = task.piece or range(page_count or 0)
    yield _Opened(digest, page_count, pages)
    if len(pages) <= PAGES_PER_PIECE:
        for result in read_file(data, task.item.key, options, task.piece):
            yield _outcome(task, result)


@lru_cache(maxsize=1)  # a worker often gets several pieces of one document in a row
def _open(location: Location, version: str, options: ReadOptions) -> tuple[bytes, str, int | None]:
    data = location.read_bytes()
    return data, digest_of(data), count_pages(data, options)


def merge_pieces(outcomes: Sequence[Outcome]) -> Outcome:
    """One document's page ranges, with a single row in `files`."""
    rows = [outcome.tables["files"].to_pylist()[0] for outcome in outcomes]
    whole = merge_ranges([FileResult(row["source"], row["status"], row["reason"], row["pages"]) for row in rows])
    merged = {"status": whole.status, "reason": whole.reason, "pages": whole.pages}
    files = pa.Table.from_pylist([rows[0] | merged | {"charts": sum(row["charts"] for row in rows)}], SCHEMAS["files"])
    return Outcome(outcomes[0].task, whole.status, whole.reason, _joined(outcomes) | {"files": files})


def _outcome(task: Task, result: FileResult) -> Outcome:
    tables = {name: rows for name, rows in to_tables([result]).items() if len(rows)}
    return Outcome(task, result.status, result.reason, tables)


def _failure(task: Task, reason: str, is_partial: bool = False, pages: int | None = None) -> Outcome:
    if piece := task.piece:
        reason = (f"page {piece.stop}" if len(piece) == 1 else f"pages {piece.start + 1}-{piece.stop}") + f": {reason}"
    return _outcome(task, FileResult(task.item.key, "partial" if is_partial else "failed", reason, pages))


def _joined(outcomes: Sequence[Outcome]) -> dict[str, pa.Table]:
    pieces = {name: [outcome.tables[name] for outcome in outcomes if name in outcome.tables] for name in SCHEMAS}
    return {name: pa.concat_tables(tables).combine_chunks() for name, tables in pieces.items() if tables}


def _cut(pages: range, length: int) -> list[range]:
    return [pages[start : start + length] for start in range(0, len(pages), length)]
