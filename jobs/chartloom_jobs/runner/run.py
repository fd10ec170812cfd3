"""Carries out a job: takes the destination, works on what is new, and leaves the tables whole."""

from __future__ import annotations

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from importlib.metadata import version
from itertools import chain, islice

from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.storage.lease import Lease
from chartloom.storage.ledger import Ledger, Record
from chartloom.storage.provenance import FORMAT, RunInfo
from chartloom.storage.run_folder import is_run_file
from chartloom_jobs.runner.budget import Budget
from chartloom_jobs.runner.destination import attempts_after, earlier_run, refuse_changes
from chartloom_jobs.runner.execution import execute
from chartloom_jobs.runner.job import Item, Job
from chartloom_jobs.runner.planning import Plan
from chartloom_jobs.runner.progress import notify
from chartloom_jobs.runner.writer import Writer


def run(job: Job) -> RunInfo:
    """Gives what it wrote to run.json. Inputs that fail are rows; a fault of the set-up is a SetupError.

    Its state is "stopped" where the job ran out of tokens.
    """
    dest = locate(job.config.out)
    items = iter(job.items(dest))
    items = chain(list(islice(items, 1)), items)  # a wrong source is told before anything is written
    check_destination(job, dest)
    with Lease(dest, notify) as lease:
        return _Run(job, dest, lease, check_destination(job, dest)).carry_out(items)


def check_destination(job: Job, dest: Location) -> RunInfo | None:
    """What was there before, if this job may go on from it."""
    tables = (entry.location for table in job.schemas for entry in (dest / table).walk())
    parts = (part for part in tables if part.name.endswith(".parquet") and not is_run_file(part.name))
    before = earlier_run(dest, job.name, chain((dest / name for name in job.extras if (dest / name).entry()), parts))
    if before and before.counts.get("inputs") == {}:  # it stopped with no result, perhaps on a misspelt model
        before.settings = dict(job.settings)
    elif before and not job.config.redo:
        refuse_changes(dest, before, job.settings)
    return before


class _Run:
    def __init__(self, job: Job, dest: Location, lease: Lease, before: RunInfo | None) -> None:
        self._job, self._dest, self._lease, self._before = job, dest, lease, before
        self._started = time.monotonic()
        self._code = version("chartloom")
        attempts = attempts_after(before)
        self._attempt = attempts[-1]
        self._info = RunInfo(
            format_version=FORMAT,
            job=job.name,
            state="running",
            code_version=self._code,
            config=job.config.model_dump(mode="json"),
            settings=before.settings if before and not job.config.redo else dict(job.settings),
            models=(before.models if before and not job.config.redo else {}) | dict(job.models),
            attempts=attempts,
        )
        self._settings = sha256(json.dumps(self._info.settings, sort_keys=True).encode()).hexdigest()[:16]
        self._info.save(dest)
        self._ledger = Ledger(dest, job.schemas, lease.check)
        self._unlisted = set(self._ledger.records)
        self._unfinished: set[str] = set()
        if job.unfinished and self._ledger.records:
            self._ledger.settle()  # a kill may have left outdated rows
            self._unfinished = job.unfinished(dest)

    def carry_out(self, items: Iterator[Item]) -> RunInfo:
        others = sorted({record.code for record in self._ledger.records.values()} - {self._code})
        if others and not self._job.config.redo:
            notify(f"Keeping the results of Chartloom {', '.join(others)}; --redo replaces them")
        calls = sum((stage.workers or 1) * stage.calls for stage in self._job.stages)
        writer = Writer(self._ledger, self._settings, self._code, max(calls, 1))
        budget = Budget(self._job.max_tokens, self._tokens())
        is_out_of_tokens = False
        with closing(Plan(items, self._to_work_on)) as plan:
            try:
                while not plan.is_listed(0.05) and not plan.wanted:
                    pass
                if plan.wanted and not budget.is_spent:
                    execute(self._job, self._dest, plan, writer, budget, self._note_workers)
                while not plan.is_listed(0.05) and not plan.waiting:
                    pass
                if not (is_out_of_tokens := bool(plan.waiting)):
                    self._remove_unlisted()
                    self._info.state = "finished"
            finally:
                self._attempt.worked, self._attempt.unchanged = writer.statuses.total(), plan.unchanged
                self._conclude(is_out_of_tokens)
        return self._info

    def _note_workers(self, workers: int) -> None:
        self._attempt.workers = workers
        self._lease.check()
        self._info.save(self._dest)

    def _tokens(self) -> int:
        return sum(record.tokens for record in self._ledger.records.values() if record.settings == self._settings)

    def _to_work_on(self, item: Item) -> Item | None:
        if not self._needs_work(item):
            return None
        record = self._ledger.records.get(item.key)
        if self._job.reuses_rows and record and not self._is_outdated(record):
            return replace(item, earlier=self._ledger.rows_of(item.key))
        return item

    def _needs_work(self, item: Item) -> bool:
        self._unlisted.discard(item.key)
        record = self._ledger.records.get(item.key)
        if record is None or self._is_outdated(record) or item.key in self._unfinished:
            return True
        if self._job.config.retry_failed and record.status in ("failed", "partial"):
            return True
        return record.version != item.version and not self._job.same_content(item, record.digest)

    def _is_outdated(self, record: Record) -> bool:
        return record.settings != self._settings or (self._job.config.redo and record.code != self._code)

    def _remove_unlisted(self) -> None:
        if self._job.config.prune or self._job.mirrors:
            gone = {key for key in self._unlisted if not self._job.exists(key)}
            self._ledger.forget(gone)
            self._unlisted -= gone
            self._attempt.removed = len(gone)
        # They cannot be worked on again from here, and may be the only copy, so the user decides.
        if stale := sorted(key for key in self._unlisted if self._ledger.records[key].settings != self._settings):
            raise SetupError(
                f"{self._dest}: {len(stale):,} inputs that this run does not list, such as {stale[0]}, still have "
                "rows made with the old settings; run again with them among the sources, or with --prune if they "
                "are gone"
            )

    def _conclude(self, is_out_of_tokens: bool) -> None:
        """A job that stops early gets this too, so its tables can be used as far as they go."""
        info, before = self._info, self._before
        is_finished, info.state = info.state == "finished", "stopped"
        rows = self._ledger.rows
        self._ledger.settle()
        info.counts = {
            "inputs": dict(Counter(record.status for record in self._ledger.records.values())),
            "rows": self._ledger.rows,
        }
        if tokens := self._tokens():
            info.counts["tokens"] = {"total": tokens}
        if is_out_of_tokens:
            info.counts |= self._job.finish(self._dest)
        elif is_finished:
            is_same = not self._attempt.worked and before and before.counts.get("rows") == rows == self._ledger.rows
            has_extras = all((self._dest / name).entry() for name in self._job.extras)
            if before and before.state == "finished" and is_same and has_extras and not self._job.mirrors:
                info.counts = before.counts
            else:
                info.counts |= self._job.finish(self._dest)
            info.state = "finished"
        self._attempt.seconds = round(time.monotonic() - self._started, 2)
        self._lease.check()
        info.save(self._dest)
