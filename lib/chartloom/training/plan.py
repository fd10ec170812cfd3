"""What the loop is asked to do, and what it tells. None of it needs torch."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import gcd
from pathlib import Path
from typing import Any

from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.training.data import data_fingerprint, fingerprint
from chartloom.training.settings import RecipeSettings


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class Training:
    recipe: str
    settings: RecipeSettings
    data: Sequence[str]
    out: str | Location
    check: Callable[[], None] = _nothing  # raises where this run may no longer write to `out`

    def identity(self) -> dict[str, Any]:
        """All that the result depends on, as flat JSON values. Data counts by its content, wherever it lies."""
        identity = {"recipe": self.recipe} | self.settings.affecting_results()
        for stage in self.settings.planned_stages():
            identity[f"stages.{stage.name}.data"] = data_fingerprint(stage.data or self.data)
        for role, model in self.settings.models().items():
            if "://" in model or Path(model).expanduser().is_dir():
                folder = locate(model)
                files = (entry for entry in folder.walk() if entry.location.relative_to(folder) == entry.location.name)
                identity[f"{role}.files"] = fingerprint(sorted(files, key=lambda entry: entry.location.name))
        return identity


@dataclass(frozen=True)
class Progress:
    stage: str
    step: int = 0  # of the whole run
    steps: int = 0
    metrics: Mapping[str, Any] = field(default_factory=dict)
    rows_checked: int = 0  # before the first step


@dataclass(frozen=True)
class Result:
    is_finished: bool
    counts: dict[str, dict[str, int]]  # by stage: its steps, its examples, and those left out by reason


def worker_counts(settings: RecipeSettings) -> list[int]:
    """Those that can share every stage's batch equally."""
    most = gcd(*(stage.batch_size for stage in settings.planned_stages()))
    return [count for count in range(1, most + 1) if most % count == 0]


def check_workers(settings: RecipeSettings, workers: int) -> None:
    if workers not in (fitting := worker_counts(settings)):
        sizes = " and ".join(map(str, sorted({stage.batch_size for stage in settings.planned_stages()})))
        raise SetupError(
            f"{workers} workers cannot share a batch_size of {sizes} equally; set `workers` to one of "
            f"{', '.join(map(str, fitting))}, any of which can go on from a checkpoint"
        )
