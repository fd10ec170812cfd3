"""How a method plugs into the training loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from chartloom.training.chances import log_chances
from chartloom.training.settings import RecipeSettings, Stage
from chartloom.training.vision_cache import VisionCache
from chartloom.training.world import World

Row = Mapping[str, Any]  # its `image` is the picture file's bytes
Settings = TypeVar("Settings", bound=RecipeSettings)
Content = TypeVar("Content")


@dataclass(frozen=True, slots=True)
class Example(Generic[Content]):
    """The unit of a batch. Sequences that must share a batch, such as one chart's three scripts, are one example."""

    content: Content
    length: int  # of its longest sequence, in tokens, the picture's included
    weight: float  # how many terms it adds to the loss: its completion's tokens, or 1


@dataclass(frozen=True, slots=True)
class Mean:
    """A metric. The loop adds up both parts over the step's passes and workers, and logs the quotient."""

    total: float | Tensor  # a vector, such as a histogram, is logged as a list
    count: float = 1


@dataclass(frozen=True, slots=True)
class Loss:
    total: Tensor  # summed over this worker's terms; the loop divides by the weight of the whole batch
    metrics: Mapping[str, Mean] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    stage: Stage
    number: int  # from 1 in each stage
    world: World
    vision: VisionCache
    dtype: torch.dtype = torch.float32  # of the passes
    is_sharded: bool = False  # under ZeRO-3, where the model's parameters are whole only inside a pass


class Recipe(ABC, Generic[Settings, Content]):
    """Each worker makes one. All workers call `loss` equally often, with equally many examples.

    ZeRO-3 also needs each of those calls to run the same modules in the same order, but for the frozen tower's.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @abstractmethod
    def columns(self, stage: Stage) -> Sequence[str]:
        """Those that the data must have. `a|b` needs at least one of the two, and `a?` may be absent."""

    @abstractmethod
    def examples(self, row: Row, stage: Stage) -> Sequence[Example[Content]]:
        """Always the same for one row. It is called in every epoch, so pixels are better left to the cache's miss.

        An InputError drops the row and counts it under the message, which should therefore not quote the row.
        """

    @abstractmethod
    def build(self) -> nn.Module:
        """The model before any training, whole and on the CPU, with torch seeded.

        It is built anew for each stage and for the export, and then given the parameters that were learnt so far.
        """

    def frozen_tower(self, model: nn.Module) -> Sequence[str]:
        """The names of the modules that run behind the vision cache. They never learn, and are never sharded."""
        return ()

    def trains(self, parameter: str, stage: Stage) -> bool:
        return any(fnmatchcase(parameter, pattern) for pattern in stage.trainable)

    def begin(self, model: nn.Module, step: Step) -> None:
        """Sees the model as the stage finds it, even where the stage is resumed half-way."""

    def explore(
        self, model: nn.Module, examples: Sequence[Example[Content]], step: Step
    ) -> tuple[Sequence[Example[Content]], Mapping[str, Mean]]:
        """For reinforcement learning: this worker's share of a step's prompts becomes the examples to learn from."""
        return examples, {}

    @abstractmethod
    def loss(self, model: nn.Module, batch: Sequence[Content], step: Step) -> Loss:
        """One pass. Inputs go to `step.world.device`. It also serves validation, without gradients."""

    def merged(self, model: nn.Module) -> nn.Module:
        """The trained model, still in float32, without whatever only training needs."""
        return model

    @abstractmethod
    def export(self, model: nn.Module, folder: Path) -> None:
        """Writes all that an engine needs, with no subfolders. The loop adds the model card."""

    def close(self) -> None:
        """Ends whatever it started."""


def completion_loss(hidden: Tensor, labels: Tensor, head: nn.Module) -> Tensor:
    """The summed cross-entropy of the next token. Logits are computed only where `labels` is not -100.

    `hidden` is (batch, tokens, width), and `labels` (batch, tokens), not yet shifted.
    """
    targets = labels[:, 1:]
    has_loss = targets != -100
    return -log_chances(head(hidden[:, :-1][has_loss]), targets[has_loss]).sum()
