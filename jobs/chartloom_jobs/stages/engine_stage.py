"""A stage whose actors each hold one engine, with the resources that its settings ask for."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from chartloom.engines import Engine, EngineConfig, check_engine, open_engine
from chartloom.engines.credentials import variables_of
from chartloom_jobs.runner.job import Stage, Worker


def engine_stage(
    name: str, config: EngineConfig, start: Callable[[Engine], Worker], check: Callable[[], None] = lambda: None
) -> Stage:
    """The Worker that `start` makes is called from several threads at once, which keeps the engine's queue full.

    Each Outcome must report the `calls` and `tokens` that its item cost. `check` is for what else the Worker needs.
    """
    variables = {variable: os.environ[variable] for variable in variables_of(config) if variable in os.environ}
    return Stage(
        name,
        partial(_start, config, variables, start),
        workers=config.replicas,
        cpus=config.cpus_each,
        gpus=config.gpus_each,
        takes_spare_gpu=config.kind == "transformers" and config.gpus is None,
        nodes=config.nodes,
        calls=config.capacity,
        check=partial(_check, config, variables, check),
    )


def _check(config: EngineConfig, variables: dict[str, str], check: Callable[[], None]) -> None:
    os.environ.update(variables)
    check_engine(config)
    check()


def _start(config: EngineConfig, variables: dict[str, str], start: Callable[[Engine], Worker]) -> Worker:
    os.environ.update(variables)
    return start(open_engine(config))
