"""Supervised fine-tuning of the language model, with loss on the reply only: ChartReasoner's and SimVecVis's."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from torch import nn

from chartloom.chart2code.coder import prompt
from chartloom.errors import InputError
from chartloom.reasoning.traces import Trace
from chartloom.training.backbone import Backbone, Prompt
from chartloom.training.backbone_settings import BackboneSettings, SimVecSettings
from chartloom.training.recipe import Example, Loss, Recipe, Row, Step
from chartloom.training.settings import Stage

Settings = TypeVar("Settings", bound=BackboneSettings)
Exchange = tuple[Prompt, Sequence[int]]  # with the reply's tokens


class Supervised(Recipe[Settings, Any]):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.backbone = Backbone(settings)

    @abstractmethod
    def exchanges(self, row: Row) -> Sequence[tuple[str, str]]:
        """What is asked about the row's picture, each with its reply."""

    def examples(self, row: Row, stage: Stage) -> Sequence[Example[Any]]:
        exchanges, examples = self.exchanges(row), []
        prompts = self.backbone.prompts(row["image"], [question for question, _ in exchanges])
        for asked, (_, reply) in zip(prompts, exchanges, strict=True):
            ids = self.backbone.reply_ids(asked, reply)
            examples.append(Example((asked, ids), len(asked.ids) + len(ids), len(ids)))
        return examples

    def build(self) -> nn.Module:
        model: nn.Module = self.backbone.load()
        if not (lora := self.settings.lora):
            return model
        from peft import LoraConfig, get_peft_model

        spared = (*self.backbone.tower, "lm_head")
        linear = [name for name, module in model.named_modules() if isinstance(module, nn.Linear)]
        targets = [name for name in linear if not name.startswith(spared)]
        config = LoraConfig(r=lora.rank, lora_alpha=lora.alpha, lora_dropout=lora.dropout, target_modules=targets)  # type: ignore[arg-type]
        return get_peft_model(model, config)

    def bare(self, model: Any) -> Any:
        """The transformers model, with any LoRA layers in it."""
        return model.get_base_model() if self.settings.lora else model

    def frozen_tower(self, model: nn.Module) -> Sequence[str]:
        return ["base_model.model." * bool(self.settings.lora) + path for path in self.backbone.tower]

    def trains(self, parameter: str, stage: Stage) -> bool:
        return super().trains(parameter, stage) and (not self.settings.lora or ".lora_" in parameter)

    def loss(self, model: nn.Module, batch: Sequence[Exchange], step: Step) -> Loss:
        model = self.bare(model)
        return Loss(-self.backbone.reply_chances(model, self.backbone.inputs(model, batch, step), batch).sum())

    def merged(self, model: Any) -> nn.Module:
        return model.merge_and_unload() if self.settings.lora else model  # type: ignore[no-any-return]

    def export(self, model: Any, folder: Path) -> None:
        model.save_pretrained(folder)
        self.backbone.processor.save_pretrained(folder)


class Chart2Code(Supervised[Settings]):
    def columns(self, stage: Stage) -> Sequence[str]:
        return ["image", "code"]

    def exchanges(self, row: Row) -> Sequence[tuple[str, str]]:
        return [(prompt("transcribe"), f"```json\n{text_in(row, 'code')}\n```")]


class Reasoner(Supervised[Settings]):
    def columns(self, stage: Stage) -> Sequence[str]:
        return ["image", "question", "reasoning", "answer"]

    def exchanges(self, row: Row) -> Sequence[tuple[str, str]]:
        return [(text_in(row, "question"), Trace(text_in(row, "reasoning"), text_in(row, "answer")).completion)]


class SimVec(Supervised[SimVecSettings]):
    def columns(self, stage: Stage) -> Sequence[str]:
        return ["image", "questions"]

    def exchanges(self, row: Row) -> Sequence[tuple[str, str]]:
        return [(text_in(each, "question"), text_in(each, self.settings.setting)) for each in row["questions"] or ()]


def text_in(row: Row, column: str) -> str:
    if not (text := "" if row.get(column) is None else str(row[column]).strip()):
        raise InputError(f"`{column}` is empty")
    return text
