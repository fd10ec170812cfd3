"""`chartloom train`: a recipe on Ray Train's workers, or in this process."""

from __future__ import annotations

from datetime import timedelta
from functools import partial

from chartloom.storage import locate
from chartloom.storage.provenance import RunInfo
from chartloom.training import layout
from chartloom.training.backbone_settings import TINY, Chart2CodeGrpoSettings
from chartloom.training.data import tables_in
from chartloom.training.plan import Training
from chartloom_jobs.runner.job import Procedure
from chartloom_jobs.train.config import TrainConfig
from chartloom_jobs.train.run import earlier_training, pool_of, train

__all__ = ["TrainConfig", "train", "train_job"]


def train_job(config: TrainConfig) -> Procedure:
    training = Training(config.recipe, config.recipe_settings(), config.data, locate(config.out))
    sources = {source for stage in training.settings.planned_stages() for source in stage.data or config.data}
    checks = {f"reading {source}": partial(tables_in, source) for source in sorted(sources)}
    return Procedure(
        "train",
        config,
        [pool_of(config, training)],
        lambda: _summary(config, train(config)),
        checks | {"earlier results": lambda: earlier_training(config, training.identity())},
        [model for model in training.settings.models().values() if not model.startswith(TINY)],
        ["browser"] if isinstance(training.settings, Chart2CodeGrpoSettings) else [],
    )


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
