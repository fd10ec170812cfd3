"""Group relative policy optimisation (Shao et al., 2024, equation 3), with one update for each set of completions."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from chartloom.chart2code.coder import Subject
from chartloom.chart2code.coder import prompt as coder_prompt
from chartloom.chart2code.validation import Validation, validate
from chartloom.metrics.tables import cells_of
from chartloom.rendering import Renderer
from chartloom.training.backbone import Prompt
from chartloom.training.backbone_settings import WARM_UP, Chart2CodeGrpoSettings, GrpoSettings, ReasonerGrpoSettings
from chartloom.training.recipe import Example, Loss, Mean, Row, Step
from chartloom.training.rewards import Terms, advantages, code_terms, reasoning_terms, totals
from chartloom.training.rollouts import TransformersRollouts, VllmRollouts
from chartloom.training.settings import Stage
from chartloom.training.supervised import Chart2Code, Exchange, Reasoner, Supervised, text_in

Settings = TypeVar("Settings", bound=GrpoSettings)

_MEASURED_TOLERANCE = 0.05  # for answers that rest on values read from a picture


@dataclass(frozen=True, slots=True)
class Completion:
    text: str | None  # None where it was cut off
    tokens: int


@dataclass(frozen=True, slots=True)
class Rollout:
    exchange: Exchange
    advantage: float


def grpo_loss(chances: Tensor, reference: Tensor, advantage: float, kl_weight: float) -> tuple[Tensor, Tensor]:
    """One completion's loss and KL estimate, each a mean over its tokens, from their log-probabilities.

    The policy that wrote it is the one that learns, so the ratio is 1 and is never clipped; only its gradient counts.
    """
    ratio, gap = (chances - chances.detach()).exp(), reference - chances
    distance = (gap.exp() - gap - 1).mean()
    return kl_weight * distance - advantage * ratio.mean(), distance


class Grpo(Supervised[Settings]):
    """Its stage `sft`, where there is one, is the supervised recipe that it extends."""

    _reference: Any = None
    _rollouts: TransformersRollouts | VllmRollouts | None = None

    @abstractmethod
    def question(self, row: Row) -> str: ...

    @abstractmethod
    def judge(self, row: Row, completions: Sequence[Completion]) -> Sequence[Terms]: ...

    def examples(self, row: Row, stage: Stage) -> Sequence[Example[Any]]:
        if stage.name == WARM_UP:
            return super().examples(row, stage)
        (prompt,) = self.backbone.prompts(row["image"], [self.question(row)])
        return [Example((prompt, row), len(prompt.ids) + self.settings.max_completion_tokens, 1)]

    def begin(self, model: nn.Module, step: Step) -> None:
        self._reference = self._rollouts = None
        if step.stage.name != WARM_UP and self.settings.kl_weight:
            towers = (model.get_submodule(path) for path in self.frozen_tower(model))
            self._reference = deepcopy(self.bare(model), {id(tower): nn.Identity() for tower in towers}).eval()
            for parameter in self._reference.parameters():
                parameter.requires_grad_(False).data = parameter.data.to(step.dtype)
            self._reference.to(step.world.device)

    def explore(
        self, model: nn.Module, examples: Sequence[Example[Any]], step: Step
    ) -> tuple[Sequence[Example[Any]], Mapping[str, Mean]]:
        if step.stage.name == WARM_UP:
            return examples, {}
        if self._rollouts is None:
            self._rollouts = (
                VllmRollouts(model, self.backbone, self.settings, step)
                if self.settings.rollouts == "vllm"
                else TransformersRollouts(self.bare(model), self.backbone, self.settings)
            )
        groups = self._rollouts.write([example.content[0] for example in examples], step)
        rollouts: list[Example[Any]] = []
        seen: dict[str, list[float]] = {}
        for example, group in zip(examples, groups, strict=True):
            prompt, row = example.content
            completions = [self._completion(prompt, ids) for ids in group]
            terms = self.judge(row, completions)
            rewards = totals(terms, self.settings.rewards.model_dump())
            for ids, advantage in zip(group, advantages(rewards), strict=True):
                rollouts.append(Example(Rollout((prompt, ids), advantage), len(prompt.ids) + len(ids), 1))
            for completion, each, reward in zip(completions, terms, rewards, strict=True):
                found = {"reward": reward, "completion_tokens": completion.tokens, "cut_off": completion.text is None}
                for name, value in (found | {f"reward_{name}": value for name, value in each.items()}).items():
                    seen.setdefault(name, []).extend([] if value is None else [value])
        return rollouts, {name: Mean(sum(values), len(values)) for name, values in seen.items()}

    def _completion(self, prompt: Prompt, ids: Sequence[int]) -> Completion:
        has_ended = ids[-1] == self.backbone.turn_end[-1]
        return Completion(self.backbone.reply_text(prompt, ids) if has_ended else None, len(ids))

    def loss(self, model: nn.Module, batch: Sequence[Any], step: Step) -> Loss:
        if step.stage.name == WARM_UP:
            return super().loss(model, batch, step)
        model, exchanges = self.bare(model), [rollout.exchange for rollout in batch]
        inputs = self.backbone.inputs(model, exchanges, step)
        with torch.no_grad():
            references = self._log_chances(self._reference, inputs, exchanges) if self._reference else None
        chances = self._log_chances(model, inputs, exchanges)
        pairs = zip(chances, references or [each.detach() for each in chances], batch, strict=True)
        losses, distances = zip(
            *(grpo_loss(own, other, each.advantage, self.settings.kl_weight) for own, other, each in pairs), strict=True
        )
        metrics = {"kl": Mean(torch.stack(distances).sum(), len(batch))} if references else {}
        return Loss(torch.stack(losses).sum(), metrics)

    def _log_chances(self, model: Any, inputs: dict[str, Any], exchanges: Sequence[Exchange]) -> Sequence[Tensor]:
        chances = self.backbone.reply_chances(model, inputs, exchanges, self.settings.temperature)
        return chances.split([len(ids) for _, ids in exchanges])  # type: ignore[no-any-return,no-untyped-call]


class ReasonerGrpo(Grpo[ReasonerGrpoSettings], Reasoner[ReasonerGrpoSettings]):
    def columns(self, stage: Stage) -> Sequence[str]:
        return super().columns(stage) if stage.name == WARM_UP else ["image", "question", "answer", "exact?"]

    def question(self, row: Row) -> str:
        text_in(row, "answer")
        return text_in(row, "question")

    def judge(self, row: Row, completions: Sequence[Completion]) -> Sequence[Terms]:
        settings, answer = self.settings, text_in(row, "answer")
        tolerance = max(settings.tolerance, _MEASURED_TOLERANCE * (row.get("exact") is False))
        limits = settings.concise_tokens, settings.max_completion_tokens
        return [reasoning_terms(each.text or "", each.tokens, answer, tolerance, *limits) for each in completions]


class Chart2CodeGrpo(Grpo[Chart2CodeGrpoSettings], Chart2Code[Chart2CodeGrpoSettings]):
    def __init__(self, settings: Chart2CodeGrpoSettings) -> None:
        super().__init__(settings)
        self._stack = ExitStack()

    @cached_property
    def _renderer(self) -> Renderer:
        return self._stack.enter_context(Renderer())

    def close(self) -> None:
        self._stack.close()

    def columns(self, stage: Stage) -> Sequence[str]:
        return super().columns(stage) if stage.name == WARM_UP else ["image", "table?"]

    def question(self, row: Row) -> str:
        return coder_prompt("transcribe")

    def judge(self, row: Row, completions: Sequence[Completion]) -> Sequence[Terms]:
        table = cells_of(row.get("table") or ())
        readings = () if table or not any(each.text for each in completions) else Subject.of(row["image"]).readings
        texts = {each.text for each in completions}
        checked = {
            text: validate(text, readings, self._renderer) if text else Validation("", "model") for text in texts
        }
        return [code_terms(checked[each.text], table) for each in completions]
