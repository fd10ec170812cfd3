"""The learner of several workers: DeepSpeed's ZeRO-2 or ZeRO-3."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import deepspeed
import torch
from deepspeed import utils as fragments
from torch import Tensor, nn

from chartloom.training.learners import WEIGHT, Learner
from chartloom.training.settings import RecipeSettings
from chartloom.training.world import World

_BUCKET_PARAMETERS = 2 * 10**8
_UNSHARDED_SHARE = 1e-5  # of the model: norms and biases are cheaper to keep than to gather


class ZeroLearner(Learner):
    def __init__(
        self, model: nn.Module, tower: Sequence[str], settings: RecipeSettings, dtype: torch.dtype, world: World
    ) -> None:
        super().__init__(model, tower, settings, dtype, world)
        self.is_sharded = settings.zero == 3
        # On CPUs this would compile an all-reduce that only inference uses.
        deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
        # Or the log would get a line for each of ZeRO-3's gathers.
        warnings.filterwarnings("ignore", r"`torch\.distributed\.\w+` is deprecated", FutureWarning)
        deepspeed.init_distributed(torch.distributed.get_backend())
        self._hide_tower(True)
        self._passes, self._zero, _, _ = deepspeed.initialize(
            model=self._passes, optimizer=self._adam, config=self._config()
        )
        self.resume_at(0)  # ZeRO-2 would find the state by name only for the first group that steps

    def _config(self) -> dict[str, Any]:
        size = sum(parameter.numel() for parameter in self._model.parameters())
        bucket = min(size, _BUCKET_PARAMETERS)
        return {
            "train_micro_batch_size_per_gpu": 1,  # it feeds only DeepSpeed's own statistics
            "managed_gradient_accumulation": False,
            "gradient_clipping": self._settings.max_grad_norm,
            "bf16": {"enabled": self._dtype == torch.bfloat16},
            "zero_optimization": {
                "stage": self._settings.zero,
                "reduce_bucket_size": bucket,
                "allgather_bucket_size": bucket,
                "stage3_prefetch_bucket_size": bucket // 4,
                "stage3_param_persistence_threshold": int(size * _UNSHARDED_SHARE),
            },
        }

    def _hide_tower(self, is_hidden: bool) -> None:
        """A sharded tower would hang the run as soon as one worker finds a picture in its cache and another does not.

        As a plain attribute it still runs, but DeepSpeed does not find it.
        """
        for path in self._tower:
            parent_path, _, name = path.rpartition(".")
            parent = self._model.get_submodule(parent_path)
            modules: dict[str, Any] = parent._modules
            source, target = (modules, vars(parent)) if is_hidden else (vars(parent), modules)
            target[name] = source.pop(name)

    @contextmanager
    def with_tower(self) -> Iterator[None]:
        self._hide_tower(False)
        try:
            yield
        finally:
            self._hide_tower(True)

    def _exact_copy(self, parameter: Tensor) -> Tensor:
        return parameter  # DeepSpeed makes its own

    def backward(self, loss: Tensor) -> None:
        self._passes.backward(loss * self._world.size, scale_wrt_gas=False)  # DeepSpeed averages over the workers

    def step(self, rate: float) -> float:
        self._set_rate(rate)
        self._passes.step()
        return float(self._passes.get_global_grad_norm())

    def whole(self, name: str, kind: str) -> Tensor:
        parameter = self.learning[name]
        whole: Tensor = (
            fragments.safe_get_full_fp32_param(parameter)
            if kind == WEIGHT
            else fragments.safe_get_full_optimizer_state(parameter, kind)
        )
        return whole

    def resume_at(self, steps_done: int) -> None:
        super().resume_at(steps_done)
        if not self.is_sharded:
            self._zero._relink_hp_params_optimizer_state()

    def _optimised(self) -> Sequence[Tensor]:
        return self._zero.fp32_partitioned_groups_flat if self.is_sharded else super()._optimised()

    def restore(self, name: str, kind: str, value: Tensor) -> None:
        if self.is_sharded:  # the last worker's share is padded
            value = nn.functional.pad(value.flatten(), (0, -value.numel() % self._world.size))
            share, _ = self._zero._get_fp32_opt_state_partition(
                self.learning[name], False, None if kind == WEIGHT else kind
            )
            share.data.copy_(value.chunk(self._world.size)[self._world.rank])
        elif kind == WEIGHT:
            fragments.safe_set_full_fp32_param(self.learning[name], value)
        else:
            fragments.safe_set_full_optimizer_state(self.learning[name], value, kind)

    def close(self) -> None:
        self._passes.destroy()
        super().close()
