"""What a job gives the runner: its inputs, its stages and its tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pyarrow as pa

from chartloom.storage import Location
from chartloom_jobs.runner.config import JobConfig, RunConfig

Status = Literal["done", "partial", "skipped", "failed"]
Tool = Literal["reader", "browser", "sandbox"]
Counts = dict[str, dict[str, int]]


@dataclass(frozen=True, slots=True)
class Item:
    """One input: a file, a row of a manifest, a seed."""

    key: str  # its identity, and the `input` of each of its rows
    version: str  # differs whenever it may have changed
    value: Any = None  # what the first stage needs
    size: int = 0  # in bytes, to keep large inputs out of one batch
    earlier: Mapping[str, pa.Table] | None = None  # the rows that it has so far, for a job that `reuses_rows`


@dataclass(frozen=True, slots=True)
class Task:
    """An item, or a piece of one, on its way. `value` is what the stage before made of it."""

    item: Item
    piece: range | None = None
    value: Any = None


@dataclass(frozen=True, slots=True)
class Split:
    """Ends a task by having it start again as pieces, which spread over the workers."""

    task: Task
    pieces: Sequence[range]
    digest: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Ends a task. It passes by any later stages."""

    task: Task
    status: Status
    reason: str = ""
    tables: Mapping[str, pa.Table] = field(default_factory=dict)
    digest: str = ""  # of the input's content, for `Job.same_content`
    unreachable: bool = False  # the input could not be fetched; where none can, the set-up is at fault
    calls: int = 0  # to a model, in this run; work that was paid for is saved sooner
    tokens: int = 0  # what those cost

    def __reduce__(self) -> tuple[Callable[..., Outcome], tuple[object, ...]]:
        """Arrow's streams take a fifth of the time of its pickles, which counts where each input gives one row."""
        others = {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "tables"}
        return _outcome_from, ({name: _as_stream(rows) for name, rows in self.tables.items()}, others)


def _as_stream(rows: pa.Table) -> bytes:
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), rows.schema) as writer:
        writer.write_table(rows)
    return bytes(sink.getvalue().to_pybytes())


def _outcome_from(streams: Mapping[str, bytes], others: Mapping[str, Any]) -> Outcome:
    return Outcome(tables={name: pa.ipc.open_stream(stream).read_all() for name, stream in streams.items()}, **others)


Step = Task | Split | Outcome
Worker = Callable[[Sequence[Task]], Iterable[Step]]


@dataclass(frozen=True)
class Stage:
    """A pool of actors. Each calls `start` once, and then the Worker that it returns for each batch.

    A worker gives exactly one step for each task, in any order; the last stage gives no Task. It raises only where
    the set-up is at fault, and that stops the job.
    """

    name: str
    start: Callable[[], Worker] = lambda: lambda tasks: ()  # a Procedure starts its own workers
    workers: int | None = None  # by default, the job's
    cpus: float = 1
    gpus: float = 0
    takes_spare_gpu: bool = False  # each actor takes a GPU instead of CPUs, where the cluster has enough left
    nodes: Mapping[str, str] = field(default_factory=dict)  # the Ray labels that an actor's node must have
    calls: int = 0  # how many model calls an actor serves at once; its Worker is then called from several threads
    check: Callable[[], None] = lambda: None  # raises SetupError early, where this machine is to run the stage

    @property
    def threads(self) -> int:
        """Enough to fill the model's queue even if every batch is down to its last call."""
        return 2 * self.calls or 1


@dataclass(frozen=True)
class Job:
    name: str
    config: JobConfig
    unit: str  # what progress calls the items
    items: Callable[[Location], Iterable[Item]]  # given the destination; a stream, with each key once
    stages: Sequence[Stage]
    schemas: Mapping[str, pa.Schema]  # every table has an `input` column
    settings: Mapping[str, Any] = field(default_factory=dict)  # all that results depend on, as flat JSON values
    models: Mapping[str, str] = field(default_factory=dict)
    # The outcomes of an item's pieces, in order, as one. Needed only where a stage splits.
    merge: Callable[[Sequence[Outcome]], Outcome] | None = None
    # Whether an item whose version changed still has the given digest, and so needs no work.
    same_content: Callable[[Item, str], bool] = lambda item, digest: False
    # Whether an input that was not listed still exists elsewhere, so that pruning spares it.
    exists: Callable[[str], bool] = lambda key: False
    # Runs on the settled tables. It writes the files in `extras`, and gives counts for run.json and the summary.
    finish: Callable[[Location], Counts] = lambda dest: {}
    extras: Sequence[str] = ()
    # It stops, ready to resume, once the rows in the destination have cost this many tokens.
    max_tokens: int | None = None
    # Whether an item that is worked on again, with the same settings, comes with its `earlier` rows.
    reuses_rows: bool = False
    # Whether the output is a view of the whole listing: unlisted inputs always go, and `finish` always runs.
    mirrors: bool = False
    # Reads the tables, and names the inputs that need more work though they have not changed.
    unfinished: Callable[[Location], set[str]] | None = None


@dataclass(frozen=True)
class Procedure:
    """A job that is no pipeline over items, and carries itself out. Its stages only say what the cluster must hold."""

    name: str
    config: RunConfig
    stages: Sequence[Stage]
    carry_out: Callable[[], str]  # gives the summary
    checks: Mapping[str, Callable[[], object]] = field(default_factory=dict)  # for `doctor`, by subject
    models: Sequence[str] = ()  # that its first stage loads
    tools: Sequence[Tool] = ()  # that it needs for this config
