"""Fits a job's stages to the cluster, since a pool that cannot be placed would wait for ever."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import floor

from chartloom.errors import SetupError
from chartloom_jobs.runner.cluster import Cluster
from chartloom_jobs.runner.job import Stage


def fit_stages(stages: Sequence[Stage], cluster: Cluster, notify: Callable[[str], None]) -> list[Stage]:
    """A cluster that was joined may still grow, so there a lack of GPUs is only told."""
    needed = sum((stage.workers or 1) * stage.gpus for stage in stages)
    if needed > cluster.gpus:
        asking = " and ".join(f"`{stage.name}`" for stage in stages if stage.gpus)
        lack = f"the GPUs that {asking} need come to {needed:g}, and there are {cluster.gpus:g}"
        if cluster.is_private:
            raise SetupError(f"{lack}; choose another engine, lower its `gpus` or `replicas`, or set RAY_ADDRESS")
        notify(f"Waiting for the cluster to grow: {lack}")
    fitted, spare = [], cluster.gpus - needed
    for stage in stages:
        if stage.takes_spare_gpu and spare >= (stage.workers or 1):
            stage, spare = replace(stage, gpus=1, cpus=0), spare - (stage.workers or 1)
        fitted.append(stage)
    least = sum((stage.workers or 1) * stage.cpus for stage in fitted)
    if least > cluster.cpus:  # the stages take turns on the cores
        return [replace(stage, cpus=floor(100 * stage.cpus * cluster.cpus / least) / 100) for stage in fitted]
    return fitted


def workers_that_fit(stages: Sequence[Stage], cpus: int) -> int:
    """A pool that took every CPU would leave the stages after it none."""
    fixed = sum(stage.workers * stage.cpus for stage in stages if stage.workers)
    each = sum(stage.cpus for stage in stages if not stage.workers)
    return max(1, int((cpus - fixed) / (each or 1)))
