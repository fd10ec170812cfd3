"""One training in its destination: the lease, an earlier run's results, and run.json."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.storage.lease import Lease
from chartloom.storage.provenance import FORMAT, RunInfo
from chartloom.training import layout
from chartloom.training.needs import check_machine
from chartloom.training.plan import Training
from chartloom_jobs.runner.destination import attempts_after, changes_since, earlier_run, refuse_changes
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.runner.progress import notify
from chartloom_jobs.train.config import TrainConfig
from chartloom_jobs.train.workers import train_here, train_on_ray


def pool_of(config: TrainConfig, training: Training) -> Stage:
    """GPU workers ask for no CPUs, since the chart's GPU pods offer Ray none."""
    check = partial(check_machine, training.settings, config.workers or 1, bool(config.gpus))
    gpus = config.gpus or 0
    return Stage("train", workers=config.workers or 1, cpus=1 - gpus, gpus=gpus, nodes=config.nodes, check=check)


def train(config: TrainConfig) -> RunInfo:
    """Gives what it wrote to run.json. The same call again goes on from the last checkpoint."""
    dest, settings, started = locate(config.out), config.recipe_settings(), time.monotonic()
    identity = Training(config.recipe, settings, config.data, dest).identity()
    earlier_training(config, identity)
    with Lease(dest, notify) as lease:
        before = earlier_training(config, identity)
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
                pool = pool_of(config, training)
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


def earlier_training(config: TrainConfig, identity: dict[str, Any]) -> RunInfo | None:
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
