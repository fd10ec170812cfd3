"""Before any work: that there are nodes for the stages, and that those nodes have what the stages need."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import ray

from chartloom.errors import ChartloomError, SetupError
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.runner.nodes import live_nodes
from chartloom_jobs.runner.placement import unplaced

_WAIT_SECONDS = 600
_TICK_SECONDS = 0.5


def await_nodes(stages: Sequence[Stage], notify: Callable[[str], None], check_stop: Callable[[], None]) -> None:
    """Ray itself would wait for ever."""
    if not (lack := unplaced(stages, list(live_nodes().values()))):
        return
    given = os.environ.get("CHARTLOOM_WAIT_SECONDS") or str(_WAIT_SECONDS)
    if not given.isdecimal():
        raise SetupError("CHARTLOOM_WAIT_SECONDS must be a whole number")
    notify(f"Waiting up to {given} s for nodes: {lack}")
    deadline = time.monotonic() + int(given)
    with _demand(stages):
        while lack := unplaced(stages, list(live_nodes().values())):
            if time.monotonic() > deadline:
                raise SetupError(f"after {given} s, {lack}; add such a node, or raise CHARTLOOM_WAIT_SECONDS")
            check_stop()
            time.sleep(_TICK_SECONDS)


@contextmanager
def _demand(stages: Sequence[Stage]) -> Iterator[None]:
    """Shows an autoscaler what the job waits for."""
    actors = [stage for stage in stages if stage.cpus or stage.gpus for _ in range(stage.workers or 1)]
    if not actors:
        yield
        return
    group = ray.util.placement_group(
        [{"CPU": stage.cpus, "GPU": stage.gpus} for stage in actors],
        bundle_label_selector=[dict(stage.nodes) for stage in actors],
    )
    try:
        yield
    finally:
        ray.util.remove_placement_group(group)


def check_on_nodes(stages: Sequence[Stage], check_stop: Callable[[], None] = lambda: None) -> None:
    """Runs each stage's check where an actor of it would run, since the head may have another image."""
    if len(live_nodes()) == 1:
        for stage in stages:
            stage.check()
        return
    probe = ray.remote(max_calls=1)(_problem)
    waiting = {
        probe.options(num_cpus=stage.cpus, num_gpus=stage.gpus, label_selector=dict(stage.nodes)).remote(
            stage.check
        ): stage.name
        for stage in stages
    }
    while waiting:
        check_stop()
        for answer in ray.wait(list(waiting), timeout=_TICK_SECONDS)[0]:
            name = waiting.pop(answer)
            try:
                problem = ray.get(answer)
            except ray.exceptions.RayError as error:
                problem = str(error).strip().splitlines()[-1]
            if problem:
                raise SetupError(f"on a node for `{name}`: {problem}")


def _problem(check: Callable[[], None]) -> str:
    try:
        check()
    except ChartloomError as error:
        return str(error)
    return ""
