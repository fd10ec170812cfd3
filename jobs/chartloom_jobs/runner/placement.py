"""Fits a job's stages to the cluster, since a pool that cannot be placed would wait for ever."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import floor

from chartloom.errors import SetupError
from chartloom_jobs.runner.cluster import Cluster
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.runner.nodes import Node

_SLACK = 1e-6  # for sums of fractions


def fit_stages(stages: Sequence[Stage], cluster: Cluster) -> list[Stage]:
    """Raises SetupError where the cluster could never hold them. One with no known limit may still grow."""
    fitted, spare = [], cluster.gpus - sum((stage.workers or 1) * stage.gpus for stage in stages)
    for stage in stages:
        if stage.takes_spare_gpu and spare >= (stage.workers or 1):
            stage, spare = replace(stage, gpus=1, cpus=0), spare - (stage.workers or 1)
        fitted.append(stage)
    fitted = share_cpus(fitted, cluster.cpus)
    if cluster.limit and (lack := unplaced(fitted, cluster.limit)):
        more = "set RAY_ADDRESS" if cluster.is_private else "change the cluster's worker groups"
        raise SetupError(f"{lack}; choose another engine, lower its `gpus` or `replicas`, or {more}")
    return fitted


def share_cpus(stages: Sequence[Stage], cpus: int) -> list[Stage]:
    """Where there are too few for the smallest pools, the stages take turns on the cores."""
    least = cpus_asked(stages, 1)
    if least <= cpus:
        return list(stages)
    return [replace(stage, cpus=floor(100 * stage.cpus * cpus / least) / 100) for stage in stages]


def cpus_asked(stages: Sequence[Stage], workers: int) -> float:
    return sum((stage.workers or workers) * stage.cpus for stage in stages)


def unplaced(stages: Sequence[Stage], nodes: Sequence[Node]) -> str:
    """What these nodes lack, or "". Every GPU actor needs a place; one CPU actor is enough for a stage to begin."""
    each = [node for node in nodes for _ in range(node.count)]
    needed, free = sum((stage.workers or 1) * stage.gpus for stage in stages), [node.gpus for node in each]
    if needed > sum(free) + _SLACK:
        asking = " and ".join(f"`{stage.name}`" for stage in stages if stage.gpus)
        return f"the GPUs that {asking} need come to {needed:g}, and there are {sum(free):g}"
    for stage in sorted(stages, key=lambda stage: (not stage.nodes, -stage.gpus)):
        fitting = [index for index, node in enumerate(each) if _suits(node, stage)]
        for _ in range(stage.workers or 1):
            index = next((index for index in fitting if free[index] + _SLACK >= stage.gpus), None)
            if index is None:
                wants = [f"{count:g} {unit}" for count, unit in ((stage.gpus, "GPU"), (stage.cpus, "CPU")) if count]
                wants += (f"the label {name}={value}" for name, value in stage.nodes.items())
                return f"each `{stage.name}` worker needs {' and '.join(wants)} on one node, and none has that free"
            free[index] -= stage.gpus
    return ""


def _suits(node: Node, stage: Stage) -> bool:
    # Ray's own labels are not promised, and its operators are left for it to judge.
    plain = {name: value for name, value in stage.nodes.items() if not value.startswith(("!", "in("))}
    labels = {name: value for name, value in plain.items() if name.startswith("ray.io/")} | dict(node.labels)
    return node.cpus >= stage.cpus and node.gpus >= stage.gpus and plain.items() <= labels.items()


def workers_that_fit(stages: Sequence[Stage], cpus: int) -> int:
    """A pool that took every CPU would leave the stages after it none."""
    fixed = sum(stage.workers * stage.cpus for stage in stages if stage.workers)
    each = sum(stage.cpus for stage in stages if not stage.workers)
    return max(1, int((cpus - fixed) / (each or 1)))
