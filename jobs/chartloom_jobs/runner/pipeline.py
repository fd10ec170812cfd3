"""A job's stages as one Ray Data pipeline, which takes tasks for as long as it runs.

Feeding it through a queue lets work start while the listing goes on, and lets the pieces of a split task re-enter,
all without restarting the actors. A block is one row: a pickled list of steps.
"""

from __future__ import annotations

import os
import pickle
import queue
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import pyarrow as pa
import ray
import ray.data
from ray.data.block import BlockMetadata

from chartloom.errors import ChartloomError, SetupError
from chartloom_jobs.runner.inbox import Inbox, Post
from chartloom_jobs.runner.job import Outcome, Split, Stage, Step, Task, Worker

_BATCH_RETRIES = 8  # after a lost actor or node; a batch that kills every actor must end the job, not circle
_CLOSE_SECONDS = 30


class PipelineError(SetupError):
    """Ray gave up, where no stage did."""


class Pipeline:
    def __init__(self, stages: Sequence[Stage], workers: int, environment: Mapping[str, str]) -> None:
        # The feed lives beside the driver, so that losing any other node loses no task.
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        self._inbox: Any = ray.remote(Inbox).options(num_cpus=0, label_selector=here).remote()
        self._results: queue.SimpleQueue[list[Step] | Exception] = queue.SimpleQueue()
        with ray.data.DataContext.current(_context()):
            # With no CPU of its own, the feed runs even when the actors have taken every one.
            dataset = ray.data.read_datasource(
                _Feed(self._inbox), override_num_blocks=1, num_cpus=0, label_selector=here
            )
            for stage in stages:
                dataset = dataset.map_batches(
                    _StageActor,
                    fn_constructor_args=(stage, environment, self._inbox),
                    compute=ray.data.ActorPoolStrategy(
                        size=stage.workers or workers,
                        max_tasks_in_flight_per_actor=stage.threads + 1,
                        enable_true_multi_threading=stage.threads > 1,
                    ),
                    batch_size=1 if stage.gpus else None,  # the same, but with GPUs Ray insists on a number
                    batch_format="pyarrow",
                    num_cpus=stage.cpus,
                    num_gpus=stage.gpus,
                    label_selector=dict(stage.nodes) or None,
                    max_concurrency=stage.threads,
                    max_task_retries=_BATCH_RETRIES,
                )
        self._drain = threading.Thread(target=self._receive, args=(dataset,), name="pipeline", daemon=True)
        self._drain.start()

    def submit(self, tasks: Sequence[Task]) -> None:
        self._inbox.put.remote(pickle.dumps(tasks))

    def results(self, wait_seconds: float) -> list[Split | Outcome]:
        """The next steps to leave the last stage, or none if that takes longer. Raises what stopped the pipeline."""
        try:
            steps = self._results.get(timeout=wait_seconds)
        except queue.Empty:
            return []
        if isinstance(steps, Exception):
            raise steps
        ended = [step for step in steps if not isinstance(step, Task)]
        if len(ended) < len(steps):
            raise TypeError("the last stage must end each task with an Outcome or a Split")
        return ended

    def posts(self) -> list[Post]:
        """None where the inbox is gone, which `results` then raises."""
        with suppress(ray.exceptions.RayError):
            return list(ray.get(self._inbox.posts.remote(), timeout=_CLOSE_SECONDS))
        return []

    def close(self, drained: bool) -> None:
        """Drops the work under way. Ray Data would leave a failed pipeline's actors holding their CPUs."""
        if drained:
            self._inbox.put.remote(None)
            self._drain.join(_CLOSE_SECONDS)
        for post in self.posts():
            ray.kill(post.actor)
        ray.kill(self._inbox)
        self._drain.join(_CLOSE_SECONDS)

    def _receive(self, dataset: ray.data.Dataset) -> None:
        try:
            # Not `iter_batches`, which holds a block back until it has the next.
            for bundle in dataset.iter_internal_ref_bundles():
                for block in ray.get(list(bundle.block_refs)):
                    for steps in _unpack(block):
                        self._results.put(steps)
            self._results.put(SetupError("Ray ended the job before its work was done"))
        except Exception as error:
            traceback.print_exc()
            self._results.put(PipelineError(f"Ray stopped the job: {str(error).strip().splitlines()[-1]}"))


def _context() -> ray.data.DataContext:
    context = ray.data.DataContext.get_current().copy()
    context.target_max_block_size = 1  # so each row moves on at once, instead of waiting for a block to fill
    context.enable_progress_bars = False
    context.execution_no_progress_timeout_s = -1  # stages keep their own deadlines
    context.issue_detectors_config.detectors = []  # they would take the feed, which lasts the whole job, for a hang
    return context


def _pack(pickled: bytes) -> pa.Table:
    return pa.table({"steps": pa.array([pickled], pa.large_binary())})


def _unpack(block: pa.Table) -> Iterator[Any]:
    for row in block["steps"] if block.num_rows else ():
        yield pickle.loads(row.as_buffer())


class _Feed(ray.data.Datasource):
    def __init__(self, inbox: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._inbox = inbox

    def estimate_inmemory_data_size(self) -> None:
        return None

    def get_read_tasks(self, *args: Any, **kwargs: Any) -> list[ray.data.ReadTask]:
        unknown = BlockMetadata(num_rows=None, size_bytes=None, exec_stats=None, input_files=None)
        return [ray.data.ReadTask(partial(_blocks_of, self._inbox), unknown)]


def _blocks_of(inbox: Any) -> Iterator[pa.Table]:
    ray.get(inbox.claim.remote())
    while (pickled := ray.get(inbox.get.remote())) is not None:
        yield _pack(pickled)


class _StageActor:
    """A fault of the set-up travels on as a value, so that it reaches the user in its own words."""

    def __init__(self, stage: Stage, environment: Mapping[str, str], inbox: Any) -> None:
        context = ray.get_runtime_context()
        post = Post(context.current_actor, stage.name, context.get_node_id())
        ray.get(inbox.enrol.remote(context.get_actor_id(), post))  # fails once the job has ended
        self._add_busy = partial(inbox.add_busy.remote, context.get_actor_id())
        os.environ.update(environment)
        if not stage.gpus:  # otherwise a model might take a GPU that is another stage's
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        self._worker: Worker | ChartloomError
        try:
            self._worker = stage.start()
        except ChartloomError as error:
            self._worker = error
        self._add_busy(-1)

    def __call__(self, block: pa.Table) -> Iterator[pa.Table]:
        # Exactly one block for each batch: Ray needs a retried batch to give as many as the first try did.
        for steps in _unpack(block):
            self._add_busy(1)
            try:
                result = pickle.dumps(self._work(steps))
            except ChartloomError as error:
                result = pickle.dumps(error)
            self._add_busy(-1)
            yield _pack(result)

    def _work(self, steps: list[Step] | ChartloomError) -> list[Step]:
        if isinstance(steps, ChartloomError):
            raise steps
        if isinstance(self._worker, ChartloomError):
            raise self._worker
        tasks = [step for step in steps if isinstance(step, Task)]
        done: list[Step] = [step for step in steps if not isinstance(step, Task)]
        done += self._worker(tasks) if tasks else ()
        if len(done) != len(steps):
            raise ValueError(f"a stage gave {len(done)} steps for {len(steps)} tasks")
        return done
