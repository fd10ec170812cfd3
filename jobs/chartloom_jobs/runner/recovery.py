"""A pipeline that outlives the loss of a node.

Ray starts a lost actor again elsewhere and hands it its batches. That fails in three ways: there is no room for the
actor, so its batches wait for ever; another stage has taken the CPUs that are left; or a batch lay on the lost node
between two stages. Each is met by a new pipeline, which gets every batch that was under way.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence

from chartloom_jobs.runner.cluster import Cluster
from chartloom_jobs.runner.job import Outcome, Split, Stage, Task
from chartloom_jobs.runner.nodes import live_nodes
from chartloom_jobs.runner.pipeline import Pipeline, PipelineError
from chartloom_jobs.runner.placement import cpus_asked, share_cpus, workers_that_fit

_LOOK_SECONDS = 2.0
_STALL_SECONDS = 20.0  # with no actor at work; longer than Ray takes to restart one where there is room

_Batch = frozenset[tuple[str, range | None]]


class RecoveringPipeline:
    _pipeline: Pipeline
    _looked: float

    def __init__(self, stages: Sequence[Stage], workers: int, cluster: Cluster, notify: Callable[[str], None]) -> None:
        self._stages, self._workers, self._cluster, self._notify = stages, workers, cluster, notify
        self._under_way: dict[_Batch, Sequence[Task]] = {}
        self._start(None)

    def submit(self, tasks: Sequence[Task]) -> None:
        self._under_way[_batch(tasks)] = tasks
        self._pipeline.submit(tasks)

    def results(self, wait_seconds: float) -> list[Split | Outcome]:
        try:
            steps = self._pipeline.results(wait_seconds)
        except PipelineError:
            if self._nodes <= live_nodes().keys():
                raise
            self._start_again("A node was lost with work on it", self._shrunk_to)
            return []
        if steps:
            self._under_way.pop(_batch(step.task for step in steps), None)
        if steps or not self._under_way:
            self._active = time.monotonic()
        if not steps and not self._cluster.is_private and time.monotonic() - self._looked > _LOOK_SECONDS:
            self._look()
        return steps

    def close(self, drained: bool) -> None:
        self._pipeline.close(drained)

    def _look(self) -> None:
        nodes, posts = live_nodes(), self._pipeline.posts()
        self._looked = time.monotonic()
        self._nodes |= nodes.keys()
        cpus = int(sum(node.cpus for node in nodes.values()))
        is_short = cpus < cpus_asked(self._stages, self._workers)
        present = [post for post in posts if post.node in nodes]
        if any(post.busy for post in present):
            self._active = self._looked
        if self._shrunk_to and not is_short:
            self._start_again("The cluster is back at its size", None)
        elif self._looked - self._active > _STALL_SECONDS:
            # Smaller pools only where stages compete for CPUs: actors that wait tell an autoscaler what is missing.
            competing = {stage.name for stage in self._stages if stage.cpus}
            smaller = cpus if cpus and is_short and len(competing) > 1 else None
            if len(present) < len(posts):
                self._start_again("A node was lost, and its workers found no other", smaller)
            elif smaller and smaller != self._shrunk_to and competing - {post.stage for post in present}:
                self._start_again("A stage found no free CPU", smaller)

    def _start_again(self, cause: str, cpus: int | None) -> None:
        self._notify(f"{cause}; starting the workers again" + (f" on {cpus} CPUs" if cpus else ""))
        self._pipeline.close(drained=False)
        self._start(cpus)
        for tasks in self._under_way.values():
            self._pipeline.submit(tasks)

    def _start(self, cpus: int | None) -> None:
        stages, workers = self._stages, self._workers
        if cpus:
            stages = share_cpus(stages, cpus)
            workers = min(workers, workers_that_fit(stages, cpus))
        self._shrunk_to = cpus
        self._nodes = set(live_nodes())
        self._active = self._looked = time.monotonic()
        self._pipeline = Pipeline(stages, workers, self._cluster.environment)


def _batch(tasks: Iterable[Task]) -> _Batch:
    return frozenset((task.item.key, task.piece) for task in tasks)
