"""What the model is given of the file: a chart's picture, or its code."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import chartloom
from chartloom.engines import EngineConfig, open_engine
from chartloom.errors import InputError
from chartloom.reasoning.code import Code, code_of, code_of_transcript
from chartloom_jobs.ask.config import AskConfig
from chartloom_jobs.runner.environment import secret_in

_MOST_NAMED = 10

One = TypeVar("One")


def picture_in(file: str, config: AskConfig, warn: Callable[[str], None]) -> bytes:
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


def code_read(file: str, config: AskConfig, warn: Callable[[str], None]) -> Code:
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


def code_written(file: str, coder: EngineConfig, retries: int) -> Code:
    from chartloom.chart2code import Coder, Subject, validate
    from chartloom.rendering import Renderer

    try:
        subject = Subject.of(Path(file).expanduser().read_bytes())
    except InputError as error:
        raise InputError(f"{file}: a coder model takes a picture, and this is none that opens: {error}") from None
    with Renderer() as renderer, open_engine(coder) as engine:
        (transcript,) = Coder(engine, partial(validate, renderer=renderer), retries).transcribe([subject])
    return code_of_transcript(transcript)
