"""Every job by name: its command, with dashes for spaces. Module `NAME` holds `NAME_job`, which takes its config."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, get_type_hints

from chartloom.errors import SetupError
from chartloom_jobs.runner.config import RunConfig
from chartloom_jobs.runner.job import Job, Procedure, Tool

# With the tools that each needs whatever its config.
JOBS: dict[str, tuple[Tool, ...]] = {
    "digitize": ("reader",),
    "distill": ("reader",),
    "filter": (),
    "render": ("browser",),
    "chart2code": ("reader", "browser"),
    "synthesize-chart2code": ("browser",),
    "synthesize-simvec": ("browser",),
    "synthesize-multilingual": ("sandbox",),
    "align": ("sandbox",),
    "corpus-summaries": (),
    "harvest": (),
    "summarize": ("reader",),
    "train": (),
    "evaluate": (),
    "retrain": (),
}


def builder_of(name: str) -> Callable[[Any], Job | Procedure]:
    if name not in JOBS:
        raise SetupError(f"there is no job `{name}`; the jobs are {', '.join(JOBS)}")
    module = name.replace("-", "_")
    builder: Callable[[Any], Job | Procedure] = getattr(import_module(f"chartloom_jobs.{module}"), f"{module}_job")
    return builder


def config_model_of(name: str) -> type[RunConfig]:
    model: type[RunConfig] = get_type_hints(builder_of(name))["config"]
    return model
