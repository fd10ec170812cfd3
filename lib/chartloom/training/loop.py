"""The training loop of every recipe. It runs alone, or once in each process of torch's process group."""

from __future__ import annotations

import gc
import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

import numpy as np
import torch
from torch import nn

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.training import checkpoints
from chartloom.training.batches import Order, Pick, fetch, stream
from chartloom.training.census import Census, take_census
from chartloom.training.data import Part, find_parts
from chartloom.training.export import export
from chartloom.training.journal import Journal, check_trackers
from chartloom.training.layout import CENSUSES
from chartloom.training.learners import Learner
from chartloom.training.plan import Progress, Result, Training, check_workers
from chartloom.training.presets import open_recipe
from chartloom.training.recipe import Recipe, Step
from chartloom.training.settings import Stage
from chartloom.training.stepping import Stepper, rate_at
from chartloom.training.vision_cache import VisionCache
from chartloom.training.world import World

_WRITE_SECONDS = 30  # between writes of the metrics
_CENSUS_REPORT_ROWS = 200
_LARGE_PARAMETERS = 10**9


def fit(training: Training, watch: Callable[[Progress], bool] = lambda progress: False) -> Result:
    """Goes on from the checkpoint in `training.out`, if there is one, and ends by exporting the model.

    The first worker tells `watch` of each step. Where that answers True, all save a checkpoint and stop.
    """
    world = World.here()
    os.environ.setdefault("DS_ACCELERATOR", world.device.type)  # DeepSpeed would guess, and warn
    check_workers(training.settings, world.size)
    check_trackers(training.settings.report_to)
    with ExitStack() as stack:
        recipe = stack.enter_context(closing(open_recipe(training.recipe, training.settings)))
        return _Run(training, recipe, world, watch, stack).carry_out()


@dataclass(frozen=True)
class _Data:
    parts: Sequence[Part]
    census: Census
    order: Order
    steps: int


class _Run:
    def __init__(
        self,
        training: Training,
        recipe: Recipe[Any, Any],
        world: World,
        watch: Callable[[Progress], bool],
        stack: ExitStack,
    ) -> None:
        self._training, self._recipe, self._world, self._watch = training, recipe, world, watch
        self._settings, self._dest = training.settings, locate(training.out)
        is_half = self._settings.precision == "auto" and world.device.type == "cuda" and torch.cuda.is_bf16_supported()
        self._dtype = torch.bfloat16 if is_half or self._settings.precision == "bfloat16" else torch.float32
        self._checkpoint = checkpoints.Checkpoint.load(self._dest)
        kept, trackers = (self._checkpoint.metrics_lines, self._settings.report_to) if world.leads else (0, ())
        self._journal = stack.enter_context(closing(Journal(self._dest, kept, trackers)))
        self._saved_at = self._written_at = time.monotonic()

    def carry_out(self) -> Result:
        # Every stage's data is checked before the first one trains.
        stages = {stage.name: (stage, self._survey(stage)) for stage in self._settings.planned_stages()}
        counts = {name: data.census.counts | {"steps": data.steps} for name, (_, data) in stages.items()}
        before, total = 0, sum(data.steps for _, data in stages.values())
        for name, (stage, data) in stages.items():
            saved = self._checkpoint.stages.get(name)
            if not (saved and saved.is_finished) and not self._train(stage, data, before, total):
                return Result(False, counts)
            before += data.steps
            gc.collect()  # the stage's model and optimiser hold each other
        if self._world.leads:
            alone = World()
            model = self._built(alone).float()
            export(self._recipe, model, self._dtype, self._training, counts, self._journal.lines)
        return Result(True, counts)

    def _survey(self, stage: Stage) -> _Data:
        sources, columns = stage.data or self._training.data, self._recipe.columns(stage)
        parts = find_parts(sources, columns)
        identity = json.dumps([stage.name, self._training.identity()], sort_keys=True)
        file = self._dest / CENSUSES / f"{sha256(identity.encode()).hexdigest()[:16]}.npz"
        if all(self._world.collect(bool(file.entry()))):
            census = Census.load(file)
        else:
            rows = 0

            def count_row() -> None:
                nonlocal rows
                rows += 1
                if self._world.leads and rows % _CENSUS_REPORT_ROWS == 1:
                    self._watch(Progress(stage.name, rows_checked=rows * self._world.size))

            census = take_census(self._recipe, stage, parts, self._world, count_row)
            if self._world.leads:
                self._training.check()
                census.save(file)
        if not len(census.train):
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in census.counts.items() if count)
            raise SetupError(f"{', '.join(sources)}: no example is left to train on ({reasons or 'it has no rows'})")
        order = Order(census.train, stage.batch_size, self._settings.length_pool, self._settings.seed)
        return _Data(parts, census, order, stage.steps or stage.epochs * order.steps_per_epoch)

    def _built(self, world: World) -> nn.Module:
        """As the finished stages left it."""
        torch.manual_seed(self._settings.seed)
        model = self._recipe.build()
        for saved in self._checkpoint.stages.values():
            if saved.is_finished:
                checkpoints.load_weights(model, saved, self._dest, world)
        return model

    def _learner(self, model: nn.Module, stage: Stage) -> Learner:
        tower = self._recipe.frozen_tower(model)
        frozen = {parameter for path in tower for parameter in model.get_submodule(path).parameters()}
        for name, parameter in model.named_parameters():
            parameter.requires_grad_(parameter not in frozen and self._recipe.trains(name, stage))
        if not any(parameter.requires_grad for parameter in model.parameters()):
            raise SetupError(f"stage `{stage.name}` trains nothing: no parameter matches {stage.trainable}")
        is_large = sum(parameter.numel() for parameter in model.parameters()) >= _LARGE_PARAMETERS
        if is_large if self._settings.gradient_checkpointing is None else self._settings.gradient_checkpointing:
            # ZeRO-3 has let go of the parameters by the time that the other kind checks their shapes.
            reentrant = self._world.size > 1 and self._settings.zero == 3
            model.activation_checkpointing_enable(activation_checkpointing_kwargs={"use_reentrant": reentrant})  # type: ignore[operator]
        if self._world.size == 1:
            return Learner(model, tower, self._settings, self._dtype, self._world)
        from chartloom.training.zero import ZeroLearner

        return ZeroLearner(model, tower, self._settings, self._dtype, self._world)

    def _train(self, stage: Stage, data: _Data, steps_before: int, all_steps: int) -> bool:
        """Whether it got to the end."""
        world, settings, saved = self._world, self._settings, self._checkpoint.stages.get(stage.name)
        vision = VisionCache(settings.vision_cache_gb * 2**30, world.device)
        step = Step(stage, 0, world, vision, self._dtype, is_sharded=world.size > 1 and settings.zero == 3)
        model = self._built(world)
        self._recipe.begin(model, step)
        if saved:
            checkpoints.load_weights(model, saved, self._dest, world)
        done, held_out = saved.step if saved else 0, self._validation_picks(stage, data)
        batches = stream(data.order.windows(done), data.parts, self._recipe.columns(stage), world)
        with closing(self._learner(model, stage)) as learner, closing(batches):
            if saved:
                checkpoints.load_optimiser(learner, saved, self._dest, world)
            stepper = Stepper(self._recipe, model, learner)
            for number in range(done + 1, data.steps + 1):
                step, started, is_last = replace(step, number=number), time.monotonic(), number == data.steps
                record = {"stage": stage.name, "step": number, "run_step": steps_before + number}
                record |= stepper.learn(next(batches), step, rate_at(number, data.steps, stage.learning_rate, settings))
                record |= {"epoch": number / data.order.steps_per_epoch, "seconds": time.monotonic() - started}
                record["vision_cache_hits"] = vision.hits / max(1, vision.hits + vision.misses)
                period = settings.validation_steps or max(data.order.steps_per_epoch, data.steps // 10)
                if held_out and (is_last or number % period == 0):
                    record |= stepper.validate(held_out, step)
                must_stop, is_due = world.collect(self._note(record, all_steps) if world.leads else (False, False))[0]
                if is_last or must_stop or is_due:
                    self._save(learner, stage, number, is_last)
                if must_stop and steps_before + number < all_steps:
                    return False
        return True

    def _validation_picks(self, stage: Stage, data: _Data) -> list[Pick]:
        """Equally many for each worker."""
        places, world = np.random.default_rng(0).permutation(data.census.validation), self._world
        each = min(len(places), self._settings.validation_examples) // world.size
        return fetch(places[world.rank :: world.size][:each], data.parts, self._recipe.columns(stage))

    def _note(self, record: dict[str, Any], all_steps: int) -> tuple[bool, bool]:
        """Whether to stop, and whether a checkpoint is due."""
        self._journal.add(record)
        if time.monotonic() - self._written_at > _WRITE_SECONDS:
            self._write_metrics()
        is_late = time.monotonic() - self._saved_at > self._settings.checkpoint_minutes * 60
        is_round = bool(self._settings.checkpoint_steps and record["step"] % self._settings.checkpoint_steps == 0)
        return self._watch(Progress(record["stage"], record["run_step"], all_steps, record)), is_late or is_round

    def _write_metrics(self) -> None:
        self._training.check()
        self._journal.write()
        self._written_at = time.monotonic()

    def _save(self, learner: Learner, stage: Stage, step: int, is_finished: bool) -> None:
        self._checkpoint.stages[stage.name] = checkpoints.save(learner, step, is_finished, self._dest, self._world)
        if self._world.leads:
            self._write_metrics()
            self._checkpoint.metrics_lines = len(self._journal.lines)
            self._checkpoint.commit(self._dest)
        self._world.collect(None)  # or the clearing up could take the next checkpoint's first files
        self._saved_at = time.monotonic()
