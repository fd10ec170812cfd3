"""The workers of one run, as one of them sees them."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

Value = TypeVar("Value")


@dataclass(frozen=True)
class World:
    """Every worker must make each call, in the same order."""

    rank: int = 0
    size: int = 1
    device: torch.device = field(default_factory=lambda: torch.device("cpu"))

    @classmethod
    def here(cls) -> World:
        """That of torch's process group, or else of this process alone."""
        device = torch.device("cuda", torch.cuda.current_device()) if torch.cuda.is_available() else torch.device("cpu")
        return cls(dist.get_rank(), dist.get_world_size(), device) if dist.is_initialized() else cls(device=device)

    @property
    def local_rank(self) -> int:
        """Among the workers of this machine, which each take the visible GPU of that number."""
        return int(os.environ.get("LOCAL_RANK", 0))

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def collect(self, value: Value) -> list[Value]:
        """Each worker's value, by rank."""
        if self.size == 1:
            return [value]
        values: list[Any] = [None] * self.size
        dist.all_gather_object(values, value)
        return values

    def concatenate(self, rows: Tensor) -> Tensor:
        """All workers' rows, by rank, of which each gives equally many. Gradients flow back to where they came from."""
        if self.size == 1:
            return rows
        joined: Tensor = _Concatenate.apply(rows, self)
        return joined


class _Concatenate(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, world: World) -> Tensor:
        context.world = world
        parts = [rows.new_empty(rows.shape) for _ in range(world.size)]
        dist.all_gather(parts, rows.contiguous())
        return torch.cat(parts)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        total = gradient.clone(memory_format=torch.contiguous_format)
        dist.all_reduce(total)
        return total.chunk(context.world.size)[context.world.rank], None
