"""Puts a sheet's cases to a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast, get_args

from chartloom.chart2code.coder import prompt as coder_prompt
from chartloom.chart2code.scripts import script_prompt
from chartloom.datasets.pictures import digest_of
from chartloom.engines import Engine, EngineConfig, Request
from chartloom.engines.weights import stated
from chartloom.evaluation.cases import KINDS, Case, Protocol, Sheet
from chartloom.evaluation.cases import Language as CodeLanguage
from chartloom.evaluation.prompts import prompt
from chartloom.reasoning.prompts import question_prompt
from chartloom.reasoning.traces import ANSWER_TAGS
from chartloom.sandbox import Language
from chartloom.summarizing import summary_prompt


def is_trained_for(model: EngineConfig, protocol: Protocol) -> bool:
    """Whether `chartloom train` exported it, from a recipe that teaches this task."""
    recipe = "" if model.kind == "openai" else stated(model.model, "training.json", "recipe")
    return recipe.startswith("chart2code" if protocol == "table" else ("reasoner", "simvec"))


@dataclass(frozen=True)
class Wording:
    """A model of ours is asked as it was trained. Any other is told what form the answer takes."""

    protocol: Protocol
    is_trained: bool

    def prompts(self, case: Case, code: str = "") -> list[str]:
        match case.kind:
            case "code":
                return [
                    coder_prompt("transcribe") if case.part == "echarts" else script_prompt(cast(Language, case.part))
                ]
            case "summary":
                return [summary_prompt()]
            case "table":
                return [coder_prompt("transcribe") if self.is_trained else prompt("table")]
            case "simvec":  # a trained model opens its answer to any question with the SimVec
                return list(case.questions) if self.is_trained and case.questions else [prompt("simvec")]
        if code:
            return [question_prompt(code, question) for question in case.questions]
        name = "chartqapro" if self.protocol == "chartqapro" else case.kind
        return [question if self.is_trained else prompt(name, question) for question in case.questions]

    def version(self) -> str:
        """For a job's settings, so that results of different prompts never mix."""
        kinds = KINDS.get(self.protocol, ("answer",))
        cases = [Case(kind, ("",), part=part) for kind in kinds for part in get_args(CodeLanguage)]
        texts = [text for case in cases for code in ("", "{}") for text in self.prompts(case, code)]
        return digest_of("".join([*texts, prompt("judge") * ("code" in kinds)]).encode())[:12]


def ask(engine: Engine, wording: Wording, sheets: Sequence[Sheet]) -> None:
    """All requests are queued before any is awaited. The same words about the same picture are sent once."""
    queued = []
    for sheet in sheets:
        prompts = [wording.prompts(attempt.case, sheet.code) for attempt in sheet.open]
        texts = list(dict.fromkeys(text for each in prompts for text in each))
        requests = [
            Request.of(text, final_tags=ANSWER_TAGS) if sheet.code else Request.of(text, [sheet.image])
            for text in texts
        ]
        queued.append((sheet, prompts, dict(zip(texts, engine.submit(requests), strict=True))))
    for sheet, prompts, futures in queued:
        unpaid = set(futures)
        sheet.calls += len(futures)
        for attempt, texts in zip(sheet.open, prompts, strict=True):
            replies = [futures[text].result() for text in texts]
            attempt.replies = [reply.text for reply in replies]
            attempt.tokens += sum(reply.tokens for text, reply in zip(texts, replies, strict=True) if text in unpaid)
            unpaid -= set(texts)
            for reply in replies:
                if reply.failure:
                    attempt.fail(reply.failure, reply.reason)
