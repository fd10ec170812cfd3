"""`chartloom train`: a recipe on Ray Train's workers, or in this process."""

from __future__ import annotations

import time
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any, Self

from pydantic import Field, model_validator

from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.storage.lease import Lease
from chartloom.storage.provenance import FORMAT, RunInfo
from chartloom.training import layout
from chartloom.training.backbone_settings import TINY, Chart2CodeGrpoSettings
from chartloom.training.data import tables_in
from chartloom.training.needs import check_machine
from chartloom.training.plan import Training, check_workers
from chartloom.training.presets import Preset, merged, preset_values, settings_class
from chartloom.training.settings import RecipeSettings
from chartloom_jobs.runner.config import OneOrMore, RunConfig, checked
from chartloom_jobs.runner.destination import attempts_after, changes_since, earlier_run, refuse_changes
from chartloom_jobs.runner.job import Procedure, Stage
from chartloom_jobs.runner.progress import notify
from chartloom_jobs.train_workers import train_here, train_on_ray


class TrainConfig(RunConfig):
    recipe: str = Field(description="The method, such as chart2code.")
    preset: Preset = Field("paper", description="The paper's model and settings, or a small copy with no download.")
    data: OneOrMore = Field(description="A factory's output, or Parquet files, on disk or in S3.")
    model: str | None = Field(None, description="The model to start from. Default: the preset's.")
    settings: dict[str, Any] = Field({}, description="Changes to the preset.")
    workers: int | None = Field(None, ge=1, description="Default: one for each GPU, or one where there is none.")
    gpus: int | None = Field(None, ge=0, le=1, description="For each worker. Default: 1 where the cluster has any.")
    nodes: dict[str, str] = Field({}, description="Ray node labels that a worker's node must have.")
    ray: bool = Field(True, description="Without it, one worker runs in this process, with no DeepSpeed.")
    redo: bool = Field(False, description="Replace what other settings or other data made.")

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        check_workers(self.recipe_settings(), self.workers or 1)
        if not self.ray and (self.workers or 1) > 1:
            raise SetupError("several workers need Ray; leave out --no-ray or --workers")
        return self

    def recipe_settings(self) -> RecipeSettings:
        kind = settings_class(self.recipe)
        changes = merged(self.settings, {"model": self.model} if self.model else {})
        return checked(kind, preset_values(self.recipe, self.preset, changes), f"the settings of `{self.recipe}`")


def train_job(config: TrainConfig) -> Procedure:
    training = Training(config.recipe, config.recipe_settings(), config.data, locate(config.out))
    sources = {source for stage in training.settings.planned_stages() for source in stage.data or config.data}
    checks = {f"reading {source}": partial(tables_in, source) for source in sorted(sources)}
    return Procedure(
        "train",
        config,
        [_pool(config, training)],
        lambda: _summary(config, train(config)),
        checks | {"earlier results": lambda: _earlier(config, training.identity())},
        [model for model in training.settings.models().values() if not model.startswith(TINY)],
        ["browser"] if isinstance(training.settings, Chart2CodeGrpoSettings) else [],
    )


def _pool(config: TrainConfig, training: Training) -> Stage:
    """GPU workers ask for no CPUs, since the chart's GPU pods offer Ray none."""
    check = partial(check_machine, training.settings, config.workers or 1, bool(config.gpus))
    gpus = config.gpus or 0
    return Stage("train", workers=config.workers or 1, cpus=1 - gpus, gpus=gpus, nodes=config.nodes, check=check)


def train(config: TrainConfig) -> RunInfo:
    """Gives what it wrote to run.json. The same call again goes on from the last checkpoint."""
    dest, settings, started = locate(config.out), config.recipe_settings(), time.monotonic()
    identity = Training(config.recipe, settings, config.data, dest).identity()
    _earlier(config, identity)
    with Lease(dest, notify) as lease:
        before = _earlier(config, identity)
        is_same = before is not None and not changes_since(before, identity)
        if before and not is_same:
            for file in list(_results(dest)):
                file.delete()
        attempts = attempts_after(before)
        info = RunInfo(
            format_version=FORMAT,
            job="train",
            state="running",
            code_version=attempts[-1].code_version,
            config=config.model_dump(mode="json"),
            settings=identity,
            models=settings.models(),
            attempts=attempts,
        )

        def save() -> None:
            lease.check()
            info.save(dest)

        try:
            if before and is_same and before.state == "finished" and (dest / layout.MODEL / "config.json").entry():
                info.counts = before.counts
            else:
                attempts[-1].workers = 0 if config.ray else 1
                save()
                training = Training(config.recipe, settings, config.data, dest, lease.check)
                pool = _pool(config, training)
                info.counts = (
                    train_on_ray(training, pool, config.workers, config.gpus, attempts[-1], save)
                    if config.ray
                    else train_here(training, pool, attempts[-1])
                )
            info.state = "finished"
        finally:
            info.state = "finished" if info.state == "finished" else "stopped"
            attempts[-1].seconds = round(time.monotonic() - started, 2)
            save()
    return info


def _earlier(config: TrainConfig, identity: dict[str, Any]) -> RunInfo | None:
    """A run that never got as far as a checkpoint, perhaps for a misspelt model, has nothing to protect."""
    dest = locate(config.out)
    if dest / layout.MODEL in map(locate, config.recipe_settings().models().values()):
        raise SetupError(f"{dest}: the run would replace the model that it starts from; change --out")
    before = earlier_run(dest, "train", _results(dest))
    has_learnt = any((dest / name).entry() for name in (layout.CHECKPOINT_INDEX, f"{layout.MODEL}/config.json"))
    if before and has_learnt and not config.redo:
        refuse_changes(dest, before, identity)
    return before


def _results(dest: Location) -> Iterator[Location]:
    """First come the files that vouch for others, so that a kill while they are deleted leaves nothing half valid."""
    first = (dest / name for name in (f"{layout.MODEL}/config.json", layout.CHECKPOINT_INDEX, layout.METRICS))
    yield from (file for file in first if file.entry())
    for folder in (layout.MODEL, layout.CHECKPOINTS, layout.TENSORBOARD, layout.CENSUSES):
        yield from (entry.location for entry in (dest / folder).walk())


def _summary(config: TrainConfig, info: RunInfo) -> str:
    attempt, dest = info.attempts[-1], locate(config.out)
    lines = [f"Finished in {timedelta(seconds=round(attempt.seconds or 0))}: {attempt.worked:,} steps taken"]
    for stage, counts in info.counts.items():
        left_out = [f"{count:,} {why}" for why, count in counts.items() if why not in ("train", "validation", "steps")]
        lines.append(
            f"  {stage}: {counts['steps']:,} steps on {counts['train']:,} examples, {counts['validation']:,} for "
            "validation" + (f"; left out: {', '.join(left_out)}" if left_out else "")
        )
    return "\n".join([*lines, f"Metrics: {dest / layout.METRICS}", f"Model: {dest / layout.MODEL}"])
