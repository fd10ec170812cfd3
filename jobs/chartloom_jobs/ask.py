"""`chartloom ask`: one file and one question, without Ray. A teacher reads the code; a trained reasoner looks."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

import chartloom
from chartloom.engines import EngineConfig, check_engine, open_engine
from chartloom.engines.weights import stated
from chartloom.errors import InputError, SetupError
from chartloom.reasoning.asking import ask, picture_request, trace_of
from chartloom.reasoning.code import Code, CoderSetting, code_of, code_of_transcript
from chartloom.reasoning.traces import Trace
from chartloom_jobs.runner.environment import secret_in

DEFAULT_TEACHER = "transformers:Qwen/Qwen3-4B-Instruct-2507"
_MOST_NAMED = 10

One = TypeVar("One")


class AskConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    teacher: EngineConfig = Field(
        EngineConfig(engine=DEFAULT_TEACHER, dtype="bfloat16"), description="The model that reasons."
    )
    show: Literal["code", "picture"] | None = Field(
        None, description="What that model is given. Default: the picture for a reasoner recipe's model, else the code."
    )
    coder: CoderSetting = Field(None, description="`geometry`, or a model that writes a picture's code.")
    coder_retries: int = Field(1, ge=0, description="Further tries of a coder model, with the error fed back.")
    page: int | None = Field(None, ge=1, description="Use only the charts of this page, slide or sheet.")
    chart: int | None = Field(None, ge=1, description="Use only this chart, counted in the file or on `page`.")
    password_env: str | None = Field(None, description="The variable that holds the password of an encrypted file.")


def answer(file: str, question: str, config: AskConfig, warn: Callable[[str], None]) -> tuple[Code | None, Trace]:
    """There is no code where the model is shown the picture."""
    if not question.strip():
        raise SetupError("the question is empty")
    for engine_config in filter(None, (config.coder, config.teacher)):
        check_engine(engine_config)
    if _looks(config):
        image = _picture(file, config, warn)
        with open_engine(config.teacher) as engine:
            return None, trace_of(engine, picture_request(image, question))
    code = _transcribe(file, config.coder, config.coder_retries) if config.coder else _read(file, config, warn)
    if not code.is_verified:
        warn(f"the answer rests on a reading that is not verified: {code.doubt}")
    if "teacher" not in config.model_fields_set:
        warn(f"reasoning with {DEFAULT_TEACHER}, a download of 8 GB the first time; --teacher chooses another")
    with open_engine(config.teacher) as engine:
        return code, ask(engine, code, question)


def _looks(config: AskConfig) -> bool:
    if config.show == "picture" and config.coder:
        raise SetupError("a model that is shown the picture needs no coder; leave out --coder or --show")
    if config.show or config.coder or config.teacher.kind == "openai":
        return config.show == "picture"
    return stated(config.teacher.model, "training.json", "recipe").startswith("reasoner")


def _picture(file: str, config: AskConfig, warn: Callable[[str], None]) -> bytes:
    from chartloom_jobs.stages.chart_pictures import local_pictures

    shown = local_pictures(file, secret_in(config.password_env), config.page)
    if shown.gaps:
        warn(f"read only in part: {shown.gaps}")
    if len(pictures := _chosen(shown.pictures, file, config.chart)) > 1:
        names = (f"{number} ({one.title or 'untitled'})" for number, one in enumerate(pictures[:_MOST_NAMED], 1))
        raise InputError(f"{file}: the model looks at one chart of {len(pictures)}; pass --chart {', '.join(names)}")
    return pictures[0].image


def _chosen(charts: Sequence[One], file: str, number: int | None) -> Sequence[One]:
    if number and number > len(charts):
        raise InputError(f"{file}: there is no chart {number}; {len(charts)} were found")
    return charts[number - 1 : number] if number else charts


def _read(file: str, config: AskConfig, warn: Callable[[str], None]) -> Code:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", chartloom.PartialReadWarning)
        charts = chartloom.read(file, password=secret_in(config.password_env))
    for warning in caught:
        if warning.category is chartloom.PartialReadWarning:
            warn(f"read only in part: {warning.message}")
    chosen = _chosen([found for found in charts if config.page in (None, found.page or 1)], file, config.chart)
    try:
        return code_of(chosen)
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
