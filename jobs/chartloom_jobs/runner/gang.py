"""The Ray Train launcher: one function in every worker of a torch process group, started again where one is lost."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, TypeVar

import ray
import torch
from ray.train import FailureConfig, RunConfig, ScalingConfig, TrainingFailedError
from ray.train.torch import TorchConfig, TorchTrainer

from chartloom.errors import ChartloomError, SetupError
from chartloom_jobs.runner.cluster import Cluster
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.runner.line import Line
from chartloom_jobs.runner.preflight import await_nodes
from chartloom_jobs.runner.stopping import is_stopping

Outcome = TypeVar("Outcome")
Tell = Callable[[Any], bool]  # sends news to the driver, and answers whether to stop

_RESTARTS = 3
_TICK_SECONDS = 0.2
_PEER_SECONDS = 3600  # for the slowest worker to load a model or write its share of a checkpoint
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
        line = ray.remote(Line).options(num_cpus=0, label_selector=_here()).remote()
        try:
            failure = _attempt(work, stage, cluster, line, on_news, check_stop)
            outcome, problem = ray.get(line.ending.remote())  # type: ignore[attr-defined]
        finally:
            ray.kill(line)  # type: ignore[arg-type]
        if failure is None:
            return outcome  # type: ignore[no-any-return]
        check_stop()
        if problem:
            raise problem
        cause = str(failure).strip().splitlines()[-1][:300]
        if restarts < _RESTARTS:
            notify(f"A worker failed, so all start again from the last checkpoint: {cause}")
    raise SetupError(f"the workers failed {_RESTARTS + 1} times; the same command goes on from here: {cause}")


def _here() -> dict[str, str]:
    return {"ray.io/node-id": _here_id()}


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
    variables = {**cluster.environment, **({} if stage.gpus else {"CUDA_VISIBLE_DEVICES": ""})}
    with TemporaryDirectory(prefix="chartloom-") as scratch:  # Ray Train stores nothing of ours
        trainer = TorchTrainer(
            _Worker(work, line, threads, str(Path.cwd())).run,
            torch_config=_Rendezvous(timeout_s=_PEER_SECONDS),
            scaling_config=ScalingConfig(
                num_workers=workers,
                use_gpu=bool(stage.gpus),
                resources_per_worker={"CPU": stage.cpus} | ({"GPU": stage.gpus} if stage.gpus else {}),
                label_selector=dict(stage.nodes) or None,
            ),
            run_config=RunConfig(
                storage_path=scratch,
                failure_config=FailureConfig(max_failures=0, controller_failure_limit=_RESTARTS),
                worker_runtime_env={"env_vars": variables},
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
        with suppress(OSError):  # relative paths mean what they do to the driver
            os.chdir(self.folder)
        torch.set_num_threads(self.threads)
        try:
            outcome = self.work(lambda news: bool(ray.get(self.line.tell.remote(news))))
        except (ChartloomError, OSError) as error:  # starting again would not help
            ray.get(self.line.end.remote(None, error))
            raise
        if torch.distributed.get_rank() == 0:
            ray.get(self.line.end.remote(outcome, None))


class _OneMachineBackend(TorchConfig().backend_cls):  # type: ignore[misc]
    """Workers on one machine meet in a file and talk over loopback. Torch's own store listens on every interface."""

    def on_start(self, worker_group: Any, backend_config: TorchConfig) -> None:
        if len(set(worker_group.execute(_here_id))) > 1:
            super().on_start(worker_group, backend_config)
        else:
            worker_group.execute(_meet_in_file, f"chartloom-{token_hex(8)}")


class _Rendezvous(TorchConfig):
    @property
    def backend_cls(self) -> type:
        return _OneMachineBackend


def _here_id() -> str:
    return str(ray.get_runtime_context().get_node_id())


def _meet_in_file(name: str) -> None:
    context = ray.train.get_context()
    rank, size = context.get_world_rank(), context.get_world_size()
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(context.get_local_rank()), WORLD_SIZE=str(size))
    if Path("/sys/class/net/lo").exists():
        os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    backend, file = "nccl" if torch.cuda.is_available() else "gloo", Path(gettempdir(), name)
    torch.distributed.init_process_group(backend, file.as_uri(), timedelta(seconds=_PEER_SECONDS), size, rank)
