"""The Ray Train launcher: one function in every worker of a torch process group, started again where one is lost."""

from __future__ import annotations

import os
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import ray
from ray.train import TrainingFailedError
from ray.train.v2.api.config import FailureConfig, RunConfig, ScalingConfig
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

from chartloom.errors import ChartloomError, SetupError
from chartloom_jobs.runner.cluster import Cluster
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.runner.line import Line
from chartloom_jobs.runner.preflight import await_nodes
from chartloom_jobs.runner.process_group import ProcessGroup, node_id
from chartloom_jobs.runner.stopping import is_stopping

Outcome = TypeVar("Outcome")
Tell = Callable[[Any], bool]  # sends news to the driver, and answers whether to stop

_RESTARTS = 3
_TICK_SECONDS = 0.2
_THREADS_BESIDE_A_GPU = 4


def run_gang(
    work: Callable[[Tell], Outcome],
    stage: Stage,
    cluster: Cluster,
    on_news: Callable[[Any], None],
    notify: Callable[[str], None],
    check_stop: Callable[[], None],
) -> Outcome:
    """Gives the first worker's outcome. `work` must go on from its own checkpoint when it is called again."""
    for restarts in range(_RESTARTS + 1):
        if not cluster.is_private:
            await_nodes([stage], notify, check_stop)
        line = ray.remote(Line).options(num_cpus=0, label_selector={"ray.io/node-id": node_id()}).remote()
        try:
            failure = _attempt(work, stage, cluster, line, on_news, check_stop)
            outcome, problem = ray.get(line.ending.remote())  # type: ignore[attr-defined]
        finally:
            ray.kill(line)  # type: ignore[arg-type]
        if failure is None:
            return outcome  # type: ignore[no-any-return]
        check_stop()
        if isinstance(problem, Exception):
            raise problem
        cause = problem or str(failure).strip().splitlines()[-1][:300]
        if restarts < _RESTARTS:
            notify(f"A worker failed, so all start again from the last checkpoint: {cause}")
    raise SetupError(f"the workers failed {_RESTARTS + 1} times; the same command goes on from here: {cause}")


def _attempt(
    work: Callable[[Tell], Any],
    stage: Stage,
    cluster: Cluster,
    line: Any,
    on_news: Callable[[Any], None],
    check_stop: Callable[[], None],
) -> TrainingFailedError | None:
    workers = stage.workers or 1
    threads = _THREADS_BESIDE_A_GPU if stage.gpus else max(1, int(stage.cpus))
    with TemporaryDirectory(prefix="chartloom-") as scratch:  # Ray Train stores nothing of ours
        trainer = DataParallelTrainer(
            _Worker(work, line, threads, str(Path.cwd())).run,
            backend_config=ProcessGroup(),
            scaling_config=ScalingConfig(
                num_workers=workers,
                use_gpu=bool(stage.gpus),
                resources_per_worker={"CPU": stage.cpus} | ({"GPU": stage.gpus} if stage.gpus else {}),
                label_selector=dict(stage.nodes) or None,
            ),
            run_config=RunConfig(  # type: ignore[arg-type]  # Ray annotates this with its older class
                storage_path=scratch,
                failure_config=FailureConfig(max_failures=0, controller_failure_limit=_RESTARTS),
                worker_runtime_env={"env_vars": dict(cluster.environment)},
            ),
        )
        ended = _in_background(trainer.fit)
        while True:
            with suppress(TimeoutError):
                ended.exception(_TICK_SECONDS)
            is_over = ended.done()
            for news in ray.get(line.listen.remote(is_stopping(check_stop))):
                on_news(news)
            if is_over:
                break
    try:
        ended.result()
    except TrainingFailedError as failure:
        return failure
    return None


def _in_background(call: Callable[[], object]) -> Future[object]:
    """In a daemon thread, which a second Ctrl-C does not wait for."""
    future: Future[object] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


@dataclass(frozen=True)
class _Worker:
    work: Callable[[Tell], Any]
    line: Any
    threads: int
    folder: str

    def run(self) -> None:
        import torch

        with suppress(OSError):  # relative paths mean what they do to the driver
            os.chdir(self.folder)
        torch.set_num_threads(self.threads)
        if torch.cuda.is_available():  # it is set for each thread
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        try:
            outcome = self.work(lambda news: bool(ray.get(self.line.tell.remote(news))))
        except Exception as error:
            traceback.print_exc()
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:300]}"
            if isinstance(error, torch.OutOfMemoryError):
                error = SetupError(f"{cause}; lower `micro_batch_size` or `max_length`, or set `zero: 3` or `lora`")
            # Anything else may come of a lost peer. It goes as text, since the driver may have no torch.
            ray.get(self.line.end.remote(None, error if isinstance(error, ChartloomError | OSError) else cause))
            raise RuntimeError(cause) from None
        if torch.distributed.get_rank() == 0:
            ray.get(self.line.end.remote(outcome, None))
        torch.distributed.barrier()  # nobody leaves while another still needs it
        torch.distributed.destroy_process_group()
