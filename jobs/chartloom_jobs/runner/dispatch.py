"""Keeps the pipeline fed with batches of a good size, and puts split items together again."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from chartloom_jobs.runner.budget import Budget
from chartloom_jobs.runner.job import Job, Outcome, Split, Task
from chartloom_jobs.runner.planning import Plan

if TYPE_CHECKING:
    from chartloom_jobs.runner.recovery import RecoveringPipeline

_BATCH_SECONDS = 2.0  # long enough to hide Ray's cost per block, short enough to lose in a kill
_MAX_BATCH_ITEMS = 256
_MAX_BATCH_BYTES = 2**20  # keeps a stretch of slow inputs out of a batch that was sized for quick ones
_SPARE_BATCHES = 2  # beside those at work: one waiting at each actor, and one on its way there
_RATE_SECONDS = 5.0


@dataclass
class _Assembly:
    digest: str
    pieces: int = 1
    outcomes: list[Outcome] = field(default_factory=list)


class Dispatcher:
    """Only a few batches per worker are under way at once, so memory does not depend on the number of inputs."""

    def __init__(self, job: Job, plan: Plan, pipeline: RecoveringPipeline, workers: int, budget: Budget) -> None:
        self._job, self._plan, self._pipeline, self._budget = job, plan, pipeline, budget
        self._workers = sum((stage.workers or workers) * stage.threads for stage in job.stages)
        self._max_batches = self._workers + _SPARE_BATCHES * sum(stage.workers or workers for stage in job.stages)
        self._batches = self._items = 0  # under way
        self._pieces: deque[Task] = deque()
        self._assemblies: dict[str, _Assembly] = {}
        self._recent: deque[tuple[float, int]] = deque()  # when each batch came back, and its length

    @property
    def in_pieces(self) -> float:
        return sum(len(assembly.outcomes) / assembly.pieces for assembly in self._assemblies.values())

    def is_drained(self) -> bool:
        has_no_more = self._budget.is_spent or (self._plan.is_listed() and not self._plan.waiting)
        return has_no_more and not (self._pieces or self._batches)

    def advance(self, wait_seconds: float) -> list[Outcome]:
        """Tops the pipeline up, and gives the items that have ended since the last call."""
        while self._batches < self._max_batches and (batch := self._next_batch()):
            self._pipeline.submit(batch)
            self._batches += 1
        steps = self._pipeline.results(wait_seconds)
        if steps:
            self._batches -= 1
            self._recent.append((time.monotonic(), len(steps)))
        outcomes = [outcome for step in steps if (outcome := self._assemble(step))]
        self._items -= len(outcomes)
        for outcome in outcomes:
            self._budget.pay(outcome.tokens)
        return outcomes

    def _next_batch(self) -> list[Task]:
        if self._pieces:  # first, so that few half-finished items are held at once
            return [self._pieces.popleft()]
        while self._recent and self._recent[0][0] < time.monotonic() - _RATE_SECONDS:
            self._recent.popleft()
        rate = sum(count for _, count in self._recent) / _RATE_SECONDS / self._workers
        count = min(rate * _BATCH_SECONDS, _MAX_BATCH_ITEMS)
        if self._plan.is_listed():  # batches shrink toward the end, so that the workers finish together
            count = min(count, self._plan.waiting / self._workers / 2)
        items = self._plan.take(min(max(1, int(count)), self._budget.room(self._items)), _MAX_BATCH_BYTES)
        self._items += len(items)
        return [Task(item, value=item.value) for item in items]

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
        return replace(
            self._job.merge(assembly.outcomes),
            digest=assembly.digest,
            calls=sum(outcome.calls for outcome in assembly.outcomes),
            tokens=sum(outcome.tokens for outcome in assembly.outcomes),
        )
