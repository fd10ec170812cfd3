"""The stage of digitize that shows a model the charts that were referred to it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from itertools import islice
from typing import Any

import pyarrow as pa

from chartloom.chart2code import Coder, Transcript
from chartloom.chart2code.coder import prompts_version
from chartloom.chart2code.validation import validate_data
from chartloom.digitizing.referrals import Reader, is_lone_picture, is_referred, with_answers
from chartloom.digitizing.tables import SCHEMAS
from chartloom.engines import Engine, EngineConfig
from chartloom.errors import SetupError
from chartloom.rendering import Renderer
from chartloom.storage import Location
from chartloom.storage.tables import open_part, read_batches, table_parts
from chartloom_jobs.runner.job import Outcome, Task
from chartloom_jobs.stages.read_files import Referred, joined_outcome, outcome_of


@dataclass(frozen=True)
class Asking:
    """Each row of `files` that was referred records these, since a model may be added to a finished run."""

    engine: EngineConfig
    reader: Reader
    retries: int

    @property
    def version(self) -> str:
        settings = self.engine.settings("model") | {"reader": self.reader, "prompts": prompts_version()}
        return sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]


class AskModel:
    def __init__(self, asking: Asking, engine: Engine) -> None:
        renderer = None
        with suppress(SetupError):  # JSON, which the prompt asks for, needs no browser
            renderer = Renderer()
        self._asking, self._coder = asking, Coder(engine, partial(validate_data, renderer=renderer), asking.retries)

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        referred = [step for task in tasks for step in task.value.steps if isinstance(step, Referred)]
        transcripts = iter(self._coder.transcribe([one.subject for step in referred for one in step.referrals]))
        outcomes = []
        for task in tasks:
            bare = Task(task.item, task.piece)
            files = [
                self._answered(bare, step, list(islice(transcripts, len(step.referrals))))
                if isinstance(step, Referred)
                else step
                for step in task.value.steps
            ]
            whole = joined_outcome(files, task.value.digest)
            is_short = whole.status == "done" and any(file.status == "partial" for file in files)
            calls, tokens = sum(file.calls for file in files), sum(file.tokens for file in files)
            outcomes.append(replace(whole, status="partial" if is_short else whole.status, calls=calls, tokens=tokens))
        return outcomes

    def _answered(self, task: Task, step: Referred, transcripts: Sequence[Transcript]) -> Outcome:
        answers = list(zip(step.referrals, transcripts, strict=True))
        outcome = outcome_of(task, with_answers(step.result, answers, self._asking.reader))
        replies = [reply for transcript in transcripts for reply in transcript.replies]
        tokens = sum(reply.tokens for reply in replies)
        cells = {"model": str(self._asking.engine), "model_settings": self._asking.version, "model_tokens": tokens}
        files = pa.Table.from_pylist([outcome.tables["files"].to_pylist()[0] | cells], SCHEMAS["files"])
        return replace(outcome, tables={**outcome.tables, "files": files}, calls=len(replies), tokens=tokens)


def check_same_model(asking: Asking, dest: Location) -> None:
    for part in table_parts(dest, "files"):
        if "model_settings" in (file := open_part(part)).schema_arrow.names:
            for model, version in zip(*file.read(["model", "model_settings"]).to_pydict().values(), strict=True):
                if version not in (None, asking.version):
                    other = "other settings of the model or another --reader" if model == str(asking.engine) else model
                    raise SetupError(
                        f"{dest}: its results were made with {other}; pass --redo to replace them, or change --out"
                    )


def not_yet_asked(asking: Asking, dest: Location) -> set[str]:
    """The inputs of an earlier run that have something for this model to see."""
    doubtful = {
        row["source"]
        for batch in read_batches(dest, "charts", ["source", "method", "status"])
        for row in batch.to_pylist()
        if is_referred(row["method"], row["status"], asking.reader)
    }

    def needs_asking(file: dict[str, Any]) -> bool:
        if file["model_settings"]:
            return bool(file["model_settings"] != asking.version)
        is_bare_picture = not file["charts"] and is_lone_picture(file["source"], file["status"], file["pages"])
        return file["source"] in doubtful or is_bare_picture

    return {row["input"] for batch in read_batches(dest, "files") for row in batch.to_pylist() if needs_asking(row)}
