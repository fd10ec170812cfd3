"""The part of a run that needs Ray: planned items in, saved parts out."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from math import ceil

from chartloom.storage import Location
from chartloom.storage.run_folder import LOG
from chartloom_jobs.runner.budget import Budget
from chartloom_jobs.runner.cluster import connect
from chartloom_jobs.runner.dispatch import Dispatcher
from chartloom_jobs.runner.job import Job
from chartloom_jobs.runner.placement import fit_stages, workers_that_fit
from chartloom_jobs.runner.planning import Plan
from chartloom_jobs.runner.progress import Meter, output_to
from chartloom_jobs.runner.stopping import stop_requests
from chartloom_jobs.runner.writer import Writer

_TICK_SECONDS = 0.2
_BYTES_PER_WORKER = 2**16  # a few inputs may still split into many pieces, but only if they are large


def execute(job: Job, dest: Location, plan: Plan, writer: Writer, budget: Budget) -> int:
    """Works on all that the plan wants and the budget allows, and gives the number of workers that it took."""
    asked = job.config.workers
    cpus = asked and ceil(sum((stage.workers or asked) * stage.cpus for stage in job.stages))
    with (
        output_to(dest / LOG) as terminal,
        closing(Meter(terminal, job.unit)) as meter,
        connect(cpus, partial(_check_stages, job)) as cluster,
        stop_requests() as check_stop,
    ):
        from chartloom_jobs.runner.pipeline import Pipeline  # imports Ray, whose settings `connect` makes first

        stages = fit_stages(job.stages, cluster, partial(print, file=terminal, flush=True))
        workers = asked or workers_that_fit(stages, cluster.cpus)
        if not asked and plan.is_listed():
            workers = min(workers, max(plan.wanted, plan.wanted_bytes // _BYTES_PER_WORKER))
        pipeline = Pipeline(stages, workers, cluster.environment)
        dispatcher = Dispatcher(job, plan, pipeline, workers, budget)
        drained = False
        try:
            while not (drained := dispatcher.is_drained()):
                writer.add(dispatcher.advance(_TICK_SECONDS))
                meter.update(writer.statuses, dispatcher.in_pieces, plan.wanted, plan.is_listed())
                check_stop()
            writer.finish()
        finally:
            try:
                writer.save()
            finally:
                pipeline.close(drained)
    return workers


def _check_stages(job: Job) -> None:
    for stage in job.stages:
        stage.check()
