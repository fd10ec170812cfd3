"""The part of a run that needs Ray: planned items in, saved parts out."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import ceil

from chartloom.storage import Location
from chartloom.storage.run_folder import LOG
from chartloom_jobs.runner.budget import Budget
from chartloom_jobs.runner.cluster import connect
from chartloom_jobs.runner.dispatch import Dispatcher
from chartloom_jobs.runner.job import Job
from chartloom_jobs.runner.placement import cpus_asked, fit_stages, workers_that_fit
from chartloom_jobs.runner.planning import Plan
from chartloom_jobs.runner.progress import Meter, output_to
from chartloom_jobs.runner.stopping import stop_requests
from chartloom_jobs.runner.writer import Writer

_TICK_SECONDS = 0.2
_BYTES_PER_WORKER = 2**16  # a few inputs may still split into many pieces, but only if they are large


def execute(
    job: Job, dest: Location, plan: Plan, writer: Writer, budget: Budget, on_start: Callable[[int], None]
) -> None:
    """Works on all that the plan wants and the budget allows. `on_start` is told the number of workers."""
    asked = job.config.workers
    cpus = asked and ceil(cpus_asked(job.stages, asked))
    with (
        output_to(dest / LOG) as terminal,
        closing(Meter(terminal, job.unit)) as meter,
        connect(cpus, partial(_check_stages, job)) as cluster,
        stop_requests() as check_stop,
    ):
        # These import Ray, whose settings `connect` makes first.
        from chartloom_jobs.runner.metrics import Metrics
        from chartloom_jobs.runner.preflight import await_nodes, check_on_nodes
        from chartloom_jobs.runner.recovery import RecoveringPipeline

        notify = partial(print, file=terminal, flush=True)
        stages = fit_stages(job.stages, cluster)
        if not cluster.is_private:
            await_nodes(stages, notify, check_stop)
            check_on_nodes(stages, check_stop)
        workers = asked or workers_that_fit(stages, cluster.cpus)
        if not asked and plan.is_listed():
            workers = min(workers, max(plan.wanted, plan.wanted_bytes // _BYTES_PER_WORKER))
        on_start(workers)
        metrics = Metrics(job.name)
        pipeline = RecoveringPipeline(stages, workers, cluster, notify)
        dispatcher = Dispatcher(job, plan, pipeline, workers, budget)
        drained = False
        try:
            while not (drained := dispatcher.is_drained()):
                writer.add(outcomes := dispatcher.advance(_TICK_SECONDS))
                metrics.add(outcomes, plan.wanted)
                meter.update(writer.statuses, dispatcher.in_pieces, plan.wanted, plan.is_listed())
                check_stop()
            writer.finish()
        finally:
            try:
                writer.save()
            finally:
                pipeline.close(drained)


def _check_stages(job: Job) -> None:
    for stage in job.stages:
        stage.check()
