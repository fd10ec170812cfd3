"""One step of a stage: this worker's examples in, the whole batch's metrics out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import cos, isfinite, pi
from typing import Any

import numpy as np
import torch
from torch import nn

from chartloom.errors import SetupError
from chartloom.training.batches import Pick
from chartloom.training.learners import Learner
from chartloom.training.recipe import Example, Mean, Recipe, Step
from chartloom.training.settings import RecipeSettings
from chartloom.training.world import World

Metrics = dict[str, Any]


def rate_at(step: int, steps: int, peak: float, settings: RecipeSettings) -> float:
    """Steps count from 1, and none has a rate of 0."""
    warmup = round(settings.warmup * steps)
    if step <= warmup:
        return peak * step / warmup
    done = (step - 1 - warmup) / (steps - warmup)
    return peak * {"constant": 1.0, "linear": 1 - done, "cosine": (1 + cos(pi * done)) / 2}[settings.schedule]


class Stepper:
    def __init__(self, recipe: Recipe[Any, Any], model: nn.Module, learner: Learner) -> None:
        self._recipe, self._model, self._learner = recipe, model, learner

    def learn(self, picks: Sequence[Pick], step: Step, rate: float) -> Metrics:
        sums = _Sums()
        self._go_through(picks, step, sums, learns=True)
        norm = self._learner.step(rate)
        metrics = sums.over(step.world) | {"grad_norm": norm, "learning_rate": rate}
        if not (isfinite(metrics["loss"]) and isfinite(norm)):
            raise SetupError(
                f"stage `{step.stage.name}` diverged at step {step.number}, with a loss of {metrics['loss']:.4g} and "
                f"a gradient norm of {norm:.4g}; lower `learning_rate`"
            )
        return metrics

    def validate(self, picks: Sequence[Pick], step: Step) -> Metrics:
        sums, share = _Sums(), step.stage.batch_size // step.world.size
        with torch.no_grad():
            for start in range(0, len(picks), share):
                self._go_through(picks[start : start + share], step, sums, learns=False)
        return {f"validation_{name}": value for name, value in sums.over(step.world).items()}

    def _go_through(self, picks: Sequence[Pick], step: Step, sums: _Sums, learns: bool) -> None:
        torch.manual_seed(hash((self._recipe.settings.seed, step.number, step.world.rank)))  # for dropout
        self._set_mode(False)
        examples: Sequence[Example[Any]] = [self._recipe.examples(row, step.stage)[index] for row, index in picks]
        with torch.no_grad(), self._learner.autocast(), self._learner.with_tower():
            examples, found = self._recipe.explore(self._model, examples, step)
        sums.add(found)
        weight = sum(step.world.collect(sum(example.weight for example in examples))) or 1
        self._set_mode(learns)
        for batch in self._passes(examples, step):
            loss = self._learner.run(partial(self._recipe.loss, self._model, [each.content for each in batch], step))
            if learns:
                self._learner.backward(loss.total / weight)
            sums.add({"loss": Mean(loss.total, sum(each.weight for each in batch)), **loss.metrics})
        step.vision.end_step()

    def _set_mode(self, learns: bool) -> None:
        self._model.train(learns)
        for path in self._recipe.frozen_tower(self._model):
            self._model.get_submodule(path).eval()

    def _passes(self, examples: Sequence[Example[Any]], step: Step) -> Iterator[Sequence[Example[Any]]]:
        if step.stage.whole_batch:
            return iter([examples])
        size, ordered = self._recipe.settings.micro_batch_size, sorted(examples, key=lambda each: -each.length)
        return (ordered[start : start + size] for start in range(0, len(ordered), size))


class _Sums:
    def __init__(self) -> None:
        self._means: list[tuple[str, Any, float]] = []

    def add(self, means: Mapping[str, Mean]) -> None:
        for name, mean in means.items():
            self._means.append((name, torch.as_tensor(mean.total).detach(), mean.count))

    def over(self, world: World) -> Metrics:
        totals: dict[str, Any] = {}
        counts: dict[str, float] = {}
        for share in world.collect([(name, total.tolist(), count) for name, total, count in self._means]):
            for name, total, count in share:
                totals[name] = totals.get(name, 0.0) + np.array(total)
                counts[name] = counts.get(name, 0.0) + float(count)
        return {name: (totals[name] / count).tolist() for name, count in counts.items() if count}
