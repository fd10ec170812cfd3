"""Keeps the pipeline fed with batches of a good size, and puts split items together again."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from chartloom_jobs.runner.job import Job, Outcome, Split, Task
from chartloom_jobs.runner.planning import Plan

if TYPE_CHECKING:
    from chartloom_jobs.runner.pipeline import Pipeline

_BATCH_SECONDS = 2.0  # long enough to hide Ray's cost per block, short enough to lose in a kill
_MAX_BATCH_ITEMS = 256
_MAX_BATCH_BYTES = 2**20  # keeps a stretch of slow inputs out of a batch that was sized for quick ones
_BATCHES_PER_WORKER = 3  # one at work, one waiting at the actor, one on its way there
_RATE_SECONDS = 5.0


@dataclass
class _Assembly:
    digest: str
    pieces: int = 1
    outcomes: list[Outcome] = field(default_factory=list)


class Dispatcher:
    """Only a few batches per worker are under way at once, so memory does not depend on the number of inputs."""

    def __init__(self, job: Job, plan: Plan, pipeline: Pipeline, workers: int) -> None:
        self._job, self._plan, self._pipeline = job, plan, pipeline
        self._workers = sum(stage.workers or workers for stage in job.stages)
        self._batches = 0  # under way
        self._pieces: deque[Task] = deque()
        self._assemblies: dict[str, _Assembly] = {}
        self._recent: deque[tuple[float, int]] = deque()  # when each batch came back, and its length

    @property
    def in_pieces(self) -> float:
        return sum(len(assembly.outcomes) / assembly.pieces for assembly in self._assemblies.values())

    def is_drained(self) -> bool:
        return self._plan.is_listed() and not (self._plan.waiting or self._pieces or self._batches)

    def advance(self, wait_seconds: float) -> list[Outcome]:
        """Tops the pipeline up, and gives the items that have ended since the last call."""
        while self._batches < self._workers * _BATCHES_PER_WORKER and (batch := self._next_batch()):
            self._pipeline.submit(batch)
            self._batches += 1
        steps = self._pipeline.results(wait_seconds)
        if steps:
            self._batches -= 1
            self._recent.append((time.monotonic(), len(steps)))
        return [outcome for step in steps if (outcome := self._assemble(step))]

    def _next_batch(self) -> list[Task]:
        if self._pieces:  # first, so that few half-finished items are held at once
            return [self._pieces.popleft()]
        while self._recent and self._recent[0][0] < time.monotonic() - _RATE_SECONDS:
            self._recent.popleft()
        rate = sum(count for _, count in self._recent) / _RATE_SECONDS / self._workers
        count = min(rate * _BATCH_SECONDS, _MAX_BATCH_ITEMS)
        if self._plan.is_listed():  # batches shrink toward the end, so that the workers finish together
            count = min(count, self._plan.waiting / self._workers / 2)
        return [Task(item, value=item.value) for item in self._plan.take(max(1, int(count)), _MAX_BATCH_BYTES)]

    def _assemble(self, step: Split | Outcome) -> Outcome | None:
        item = step.task.item
        if isinstance(step, Split):
            self._assemblies.setdefault(item.key, _Assembly(step.digest)).pieces += len(step.pieces) - 1
            self._pieces += (Task(item, piece, item.value) for piece in step.pieces)
            return None
        if (assembly := self._assemblies.get(item.key)) is None:
            return step
        assembly.outcomes.append(step)
        if len(assembly.outcomes) < assembly.pieces:
            return None
        if self._job.merge is None:
            raise TypeError("a job whose stages split needs `merge`")
        del self._assemblies[item.key]
        assembly.outcomes.sort(key=lambda outcome: (outcome.task.piece or range(0)).start)
        return replace(self._job.merge(assembly.outcomes), digest=assembly.digest)
