"""Starts the training loop where it is to run, and shows its progress."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TextIO

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.provenance import Attempt
from chartloom.storage.run_folder import LOG, RUN_FILE
from chartloom.training.needs import check_machine
from chartloom.training.plan import Progress, Result, Training, worker_counts
from chartloom_jobs.runner.cluster import connect
from chartloom_jobs.runner.job import Counts, Stage
from chartloom_jobs.runner.placement import share_cpus, unplaced
from chartloom_jobs.runner.progress import Meter, output_to
from chartloom_jobs.runner.stopping import StoppedError, is_stopping, stop_requests


def train_here(training: Training, pool: Stage, attempt: Attempt) -> Counts:
    pool.check()
    with closing(_Display(sys.stderr, attempt)) as display, stop_requests() as check_stop:

        def tell(progress: Progress) -> bool:
            display.show(progress)
            return is_stopping(check_stop)

        result = _fit(training, tell)
        if not result.is_finished:
            check_stop()
    return result.counts


def train_on_ray(
    training: Training,
    pool: Stage,
    workers: int | None,
    gpus: int | None,
    attempt: Attempt,
    on_start: Callable[[], None],
) -> Counts:
    """`workers` and `gpus` are None where the cluster decides."""
    with (
        output_to(locate(training.out) / LOG) as terminal,
        closing(_Display(terminal, attempt)) as display,
        connect(check_machine=partial(check_machine, training.settings, workers or 1)) as cluster,
        stop_requests() as check_stop,
    ):
        # These import Ray, whose settings `connect` makes first.
        from chartloom_jobs.runner.gang import run_gang
        from chartloom_jobs.runner.preflight import await_nodes, check_on_nodes

        notify = partial(print, file=terminal, flush=True)
        gpus = int(cluster.gpus >= 1) if gpus is None else gpus
        workers = workers or max(
            each for each in worker_counts(training.settings) if each <= max(1, gpus * cluster.gpus)
        )
        cpus = 0 if gpus else max(1, cluster.cpus // workers) if cluster.is_private else 1
        check = partial(check_machine, training.settings, workers, bool(gpus))
        (pool,) = share_cpus([replace(pool, workers=workers, cpus=cpus, gpus=gpus, check=check)], cluster.cpus)
        if cluster.limit and (lack := unplaced([pool], cluster.limit)):
            raise SetupError(f"{lack}; lower `workers`, or give the cluster more")
        if not cluster.is_private:
            await_nodes([pool], notify, check_stop)
        check_on_nodes([pool], check_stop)
        attempt.workers = workers
        on_start()
        result = run_gang(partial(_fit, training), pool, cluster, display.show, notify, check_stop)
        if not result.is_finished:
            check_stop()
    return result.counts


def _fit(training: Training, tell: Callable[[Progress], bool]) -> Result:
    if not (locate(training.out) / RUN_FILE).entry():
        raise SetupError(f"{training.out}: a worker's machine does not have this folder; use s3:// or a shared disk")
    from chartloom.training.loop import fit

    def watch(progress: Progress) -> bool:
        must_stop = tell(progress)
        if must_stop and not progress.step:  # there is nothing to save yet
            raise StoppedError(signal.SIGINT)
        return must_stop

    return fit(training, watch)


class _Display:
    def __init__(self, terminal: TextIO, attempt: Attempt) -> None:
        self._meter, self._attempt = Meter(terminal, "steps"), attempt

    def show(self, progress: Progress) -> None:
        if not progress.step:
            self._meter.show(f"Checking the data of `{progress.stage}`: row {progress.rows_checked:,}")
            return
        self._attempt.worked += 1
        figure = "reward" if "reward" in progress.metrics else "loss"
        note = f"{progress.stage}: {figure} {progress.metrics[figure]:.3f}"
        self._meter.update({"done": progress.step}, 0, progress.steps, True, note)

    def close(self) -> None:
        self._meter.close()
