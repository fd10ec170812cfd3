"""AdamW over a model, in one process or under DeepSpeed's ZeRO. Both give and take their state as whole tensors."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from chartloom.training.recipe import Loss, Mean
from chartloom.training.settings import RecipeSettings
from chartloom.training.world import World

WEIGHT = "weight"
MOMENTS = ("exp_avg", "exp_avg_sq")


class Passes(nn.Module):
    """DeepSpeed must see one forward call for each backward one, whichever of the model's parts a recipe uses."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, work: Callable[[], Loss], report: Callable[[Mapping[str, Mean]], None]) -> Tensor:
        """Only a tensor comes back, since ZeRO-3 takes apart whatever does."""
        loss = work()
        report(loss.metrics)
        return loss.total


class Learner:
    """In one process. As under ZeRO, passes use weights of the run's type, and AdamW updates a float32 copy."""

    is_sharded = False

    def __init__(
        self, model: nn.Module, tower: Sequence[str], settings: RecipeSettings, dtype: torch.dtype, world: World
    ) -> None:
        self._model, self._tower, self._settings, self._dtype, self._world = model, tower, settings, dtype, world
        self.learning = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
        self._exact = {name: self._exact_copy(parameter) for name, parameter in self.learning.items()}
        for parameter in model.parameters():
            parameter.data = parameter.data.to(world.device, dtype)
        model.to(world.device)
        self.shapes = {name: parameter.shape for name, parameter in self.learning.items()}
        matrices = [each for each in self._exact.values() if each.ndim > 1]
        vectors = [each for each in self._exact.values() if each.ndim <= 1]
        groups = [{"params": matrices, "weight_decay": settings.weight_decay}, {"params": vectors, "weight_decay": 0}]
        self._adam = torch.optim.AdamW([group for group in groups if group["params"]], fused=True)
        self._passes: Any = Passes(model)

    def _exact_copy(self, parameter: Tensor) -> Tensor:
        return parameter if self._dtype == torch.float32 else parameter.detach().to(self._world.device, torch.float32)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self._world.device.type, torch.bfloat16, enabled=self._dtype == torch.bfloat16)

    def run(self, work: Callable[[], Loss]) -> Loss:
        """One forward pass."""
        metrics: dict[str, Mean] = {}
        with self.autocast():
            return Loss(self._passes(work, metrics.update), metrics)

    def backward(self, loss: Tensor) -> None:
        """Gradients add up, over passes and over workers."""
        loss.backward()  # type: ignore[no-untyped-call]
        for parameter, exact in self._rounded():
            if parameter.grad is not None:
                exact.grad = parameter.grad.float() if exact.grad is None else exact.grad.add_(parameter.grad)
                parameter.grad = None

    def _rounded(self) -> Iterator[tuple[Tensor, Tensor]]:
        """Each parameter that has a float32 copy, with it."""
        pairs = zip(self.learning.values(), self._exact.values(), strict=True)
        return ((parameter, exact) for parameter, exact in pairs if parameter is not exact)

    def step(self, rate: float) -> float:
        """Gives the norm of the gradient before clipping."""
        for parameter in self._exact.values():
            if parameter.grad is None:  # as under ZeRO, what a batch did not use still follows its momentum
                parameter.grad = torch.zeros_like(parameter)
        norm = torch.nn.utils.clip_grad_norm_(self._exact.values(), self._settings.max_grad_norm, foreach=True)
        self._set_rate(rate)
        self._adam.step()
        self._adam.zero_grad()
        for parameter, exact in self._rounded():
            parameter.data.copy_(exact)
        return float(norm)

    def _set_rate(self, rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = rate

    def whole(self, name: str, kind: str) -> Tensor:
        """A parameter's WEIGHT, or one of its MOMENTS, in float32."""
        parameter = self._exact[name]
        whole: Tensor = parameter.detach() if kind == WEIGHT else self._adam.state[parameter][kind]
        return whole

    def resume_at(self, steps_done: int) -> None:
        """Makes the optimiser's state, for `restore` to fill."""
        for tensor in self._optimised():
            step = torch.tensor(float(steps_done), device=tensor.device)
            self._adam.state[tensor] = {"step": step} | {kind: torch.zeros_like(tensor) for kind in MOMENTS}

    def _optimised(self) -> Sequence[Tensor]:
        return [tensor for group in self._adam.param_groups for tensor in group["params"]]

    def restore(self, name: str, kind: str, value: Tensor) -> None:
        self.whole(name, kind).copy_(value)

    @contextmanager
    def with_tower(self) -> Iterator[None]:
        """Within this, the frozen tower is among the model's parameters."""
        yield

    def close(self) -> None:
        self._adam.state.clear()
