"""`chartloom ask`: a distillation's path for one file and one question, without Ray."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

import chartloom
from chartloom.engines import EngineConfig, check_engine, open_engine
from chartloom.errors import InputError, SetupError
from chartloom.reasoning.asking import ask
from chartloom.reasoning.code import Code, CoderSetting, code_of, code_of_transcript
from chartloom.reasoning.traces import Trace
from chartloom_jobs.runner.environment import secret_in

DEFAULT_TEACHER = "transformers:Qwen/Qwen3-4B-Instruct-2507"


class AskConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    teacher: EngineConfig = Field(
        EngineConfig(engine=DEFAULT_TEACHER, dtype="bfloat16"), description="The model that reasons."
    )
    coder: CoderSetting = Field(None, description="`geometry`, or a model that writes a picture's code.")
    coder_retries: int = Field(1, ge=0, description="Further tries of a coder model, with the error fed back.")
    page: int | None = Field(None, ge=1, description="Use only the charts of this page, slide or sheet.")
    password_env: str | None = Field(None, description="The variable that holds the password of an encrypted file.")


def answer(file: str, question: str, config: AskConfig, warn: Callable[[str], None]) -> tuple[Code, Trace]:
    if not question.strip():
        raise SetupError("the question is empty")
    for engine_config in filter(None, (config.coder, config.teacher)):
        check_engine(engine_config)
    code = _transcribe(file, config.coder, config.coder_retries) if config.coder else _read(file, config, warn)
    if not code.is_verified:
        warn(f"the answer rests on a reading that is not verified: {code.doubt}")
    if "teacher" not in config.model_fields_set:
        warn(f"reasoning with {DEFAULT_TEACHER}, a download of 8 GB the first time; --teacher chooses another")
    with open_engine(config.teacher) as engine:
        return code, ask(engine, code, question)


def _read(file: str, config: AskConfig, warn: Callable[[str], None]) -> Code:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", chartloom.PartialReadWarning)
        charts = chartloom.read(file, password=secret_in(config.password_env))
    for warning in caught:
        if warning.category is chartloom.PartialReadWarning:
            warn(f"read only in part: {warning.message}")
    try:
        return code_of([found for found in charts if config.page in (None, found.page or 1)])
    except InputError as error:
        raise InputError(f"{file}{f', page {config.page}' * bool(config.page)}: {error}") from None


def _transcribe(file: str, coder: EngineConfig, retries: int) -> Code:
    from chartloom.chart2code import Coder, Subject, validate
    from chartloom.rendering import Renderer

    try:
        subject = Subject.of(Path(file).expanduser().read_bytes())
    except InputError as error:
        raise InputError(f"{file}: a coder model takes a picture, and this is none that opens: {error}") from None
    with Renderer() as renderer, open_engine(coder) as engine:
        (transcript,) = Coder(engine, partial(validate, renderer=renderer), retries).transcribe([subject])
    return code_of_transcript(transcript)
