"""The stages of the two Chart2NCode jobs: scripts are written, run and read back, and a model repairs failures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from threading import Lock
from typing import Any

import pyarrow as pa
from pydantic import Field

from chartloom.engines import Engine, EngineConfig
from chartloom.errors import InputError, UnsupportedInputError
from chartloom.sandbox import LANGUAGES, Language, check_sandbox
from chartloom.storage import Location
from chartloom.storage.tables import read_batches
from chartloom.synthesis.card import Card, tally, write_card
from chartloom.synthesis.dataset import Row
from chartloom.synthesis.multilingual.aligned import SUFFIXES, aligned_quadruplet
from chartloom.synthesis.multilingual.quadruplet import REPAIR_PROMPT, SCHEMAS, Quadruplet, check_repair, repair
from chartloom.synthesis.multilingual.sampled import sampled_quadruplet
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.splits import text_id
from chartloom_jobs.runner.config import JobConfig
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Counts, Item, Outcome, Stage, Status, Step, Task
from chartloom_jobs.stages.engine_stage import engine_stage

Make = Callable[[Item], Quadruplet]

_SECONDS, _MEMORY_GB = 900, 4  # for one chart; each script has the sandbox's own caps besides
_LARGEST_SCRIPT = 2**20  # bytes


class ScriptsConfig(JobConfig):
    repair: EngineConfig | None = Field(None, description="A model that repairs the scripts that fail their check.")
    attempts: int = Field(2, ge=1, description="How often the model may try each script.")
    max_tokens_total: int | None = Field(None, ge=1, description="Stop once the results have cost this many tokens.")

    def repair_settings(self) -> dict[str, Any]:
        own = {"attempts": self.attempts, "repair_prompt": text_id(REPAIR_PROMPT)}
        return self.repair.settings("repair") | own if self.repair else {"repair": "none"}


def script_stages(make: Make, config: ScriptsConfig, stand_in: Make | None = None) -> list[Stage]:
    """`stand_in` makes another quadruplet in place of one that the model could not repair."""
    repairer, start = config.repair, partial(RepairScripts, attempts=config.attempts, stand_in=stand_in)
    check = partial(check_sandbox, *LANGUAGES)
    stages = [Stage("scripts", partial(CheckScripts, make, repairer is not None), check=check)]
    return stages + ([engine_stage("repair", repairer, start, check)] if repairer else [])


def sample_item(sampler: Sampler, attempts: range, item: Item) -> Quadruplet:
    return sampled_quadruplet(sampler, item.value, attempts)


def align_file(item: Item) -> Quadruplet:
    language = SUFFIXES.get(PurePath(item.key).suffix.lower())
    if language is None:
        raise UnsupportedInputError("not a .py, .R or .tex script")
    if item.size > _LARGEST_SCRIPT:
        raise InputError(f"{item.size:,} bytes, past the limit of {_LARGEST_SCRIPT:,}")
    try:
        script = item.value.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot be read as UTF-8 text: {error}") from None
    return aligned_quadruplet(script, language)


class CheckScripts:
    """A script decides what its PDF holds, so that is read in a child process, where a crash costs one chart."""

    def __init__(self, make: Make, has_repair: bool) -> None:
        self._make, self._has_repair, self._child = make, has_repair, Isolated(_SECONDS, _MEMORY_GB)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Step]:
        for task in tasks:
            try:
                made = self._child.call(self._make, task.item)
            except InputError as error:
                yield _ended(task, "skipped" if isinstance(error, UnsupportedInputError) else "failed", str(error))
            else:
                yield replace(task, value=made) if made.fault and self._has_repair else _outcome(task, made)


class RepairScripts:
    def __init__(self, engine: Engine, attempts: int, stand_in: Make | None) -> None:
        self._engine, self._attempts, self._stand_in = engine, attempts, stand_in
        self._child, self._lock = Isolated(_SECONDS, _MEMORY_GB), Lock()

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        for task in tasks:
            made, calls, tokens = repair(task.value, self._engine, self._attempts, self._check)
            if made.fault and self._stand_in:
                with self._lock, suppress(InputError):
                    other = self._child.call(self._stand_in, task.item)
                    made = replace(other, checks=made.checks + other.checks)
            yield replace(_outcome(task, made), calls=calls, tokens=tokens)

    def _check(self, made: Quadruplet, language: Language, script: str) -> Quadruplet:
        with self._lock:
            try:
                return self._child.call(check_repair, made, language, script)
            except InputError as error:
                return replace(made, faults=made.faults | {language: str(error)})


def _outcome(task: Task, made: Quadruplet) -> Outcome:
    return _ended(task, "failed" if made.fault else "done", made.fault, samples=made.samples(), checks=made.checks)


def _ended(task: Task, status: Status, reason: str, **rows: list[Row]) -> Outcome:
    rows["outcomes"] = [{"status": status, "reason": reason}]
    tables = {
        name: pa.Table.from_pylist([row | {"input": task.item.key} for row in own], SCHEMAS[name])
        for name, own in rows.items()
    }
    return Outcome(replace(task, value=None), status, reason, tables)


def finish_with_rates(dest: Location, card: Card) -> Counts:
    """The rates are of every script that the writers made, kept or not, before any repair."""
    counts: Counter[tuple[str, str]] = Counter()
    for batch in read_batches(dest, "checks", ["language", "author", "executed", "agrees"]):
        for row in batch.to_pylist():
            steps = ["written", *(step for step in ("executed", "agrees") if row[step])]
            counts.update((row["language"], step) for step in steps if row["author"] == "emitter")
            counts[row["language"], "repaired"] += row["author"] == "repair" and row["agrees"]
    facts = {
        f"Scripts in {language}": f"of {total:,} written, {counts[language, 'executed'] / total:.1%} executed and "
        f"{counts[language, 'agrees'] / total:.1%} were read back right; {counts[language, 'repaired']:,} repaired"
        for language in LANGUAGES
        if (total := counts[language, "written"])
    }
    outcomes = dict(tally(dest, "outcomes", ["status"])["status"].most_common())
    return write_card(dest, replace(card, facts={**card.facts, **facts})) | {"outcomes": outcomes}
