"""The chart2code job: pictures in; code that has passed its checks out. One picture needs no Ray."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from chartloom.chart2code import Coder, Validation, coder, scripts, validate
from chartloom.engines import EngineConfig, check_engine, open_engine
from chartloom.errors import InputError
from chartloom.rendering import Renderer, check_rendering
from chartloom.sandbox import check_sandbox
from chartloom_jobs.runner.config import JobConfig, OneOrMore
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.row_items import RowItems
from chartloom_jobs.stages.write_code import SCHEMAS, MeasureRows, WriteCode, count_results, measure
from chartloom_jobs.stages.write_scripts import WriteScripts


class CodeConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    source: OneOrMore = Field(description="Pictures, manifests with an `image` column, or a render or filter run.")
    coder: EngineConfig = Field(description="The model that writes the code.")
    language: Literal["echarts", "python", "r", "latex"] = Field("echarts", description="What it writes.")
    retries: int = Field(0, ge=0, le=20, description="Further tries, each shown why the last was not accepted.")
    timeout_seconds: float = Field(120, gt=0, description="For measuring one picture, or what one script draws.")
    memory_gb: float = Field(4, gt=0, description="For measuring one picture, or what one script draws.")


class Chart2CodeConfig(JobConfig, CodeConfig):
    max_tokens_total: int | None = Field(None, ge=1, description="Stop, ready to resume, after this many tokens.")


def chart2code_job(config: Chart2CodeConfig) -> Job:
    rows, limits = RowItems(config.source, "image"), (config.timeout_seconds, config.memory_gb)
    if config.language == "echarts":
        writing = engine_stage("coder", config.coder, partial(WriteCode, config.retries), check_rendering)
        settings = {"prompts": coder.prompts_version()}
    else:
        start = partial(WriteScripts, config.language, config.retries, *limits)
        writing = engine_stage("coder", config.coder, start, partial(check_sandbox, config.language))
        settings = {"prompts": scripts.prompts_version(), "language": config.language}
    return Job(
        name="chart2code",
        config=config,
        unit="pictures",
        items=rows,
        same_content=rows.same_content,
        exists=rows.exists,
        stages=[Stage("measure", partial(MeasureRows, *limits)), writing],
        schemas=SCHEMAS,
        settings=config.coder.settings("coder") | settings,
        models={"coder": str(config.coder)},
        finish=count_results,
        max_tokens=config.max_tokens_total,
    )


def code_of_file(config: CodeConfig, warn: Callable[[str], None]) -> str:
    """Raises InputError where the code is rejected."""
    file = config.source[0]
    result: Validation | scripts.Checked
    check_engine(config.coder)
    check_rendering() if config.language == "echarts" else check_sandbox(config.language)
    try:
        readings = measure(image := Path(file).expanduser().read_bytes())
    except InputError as error:
        raise InputError(f"{file}: without --out this takes a picture, and it is none that opens: {error}") from None
    with open_engine(config.coder) as engine:
        if config.language == "echarts":
            with Renderer() as renderer:
                writer = Coder(engine, partial(validate, renderer=renderer), config.retries)
                (transcript,) = writer.transcribe([coder.Subject(image, readings)])
            code, result = transcript.validation.code, transcript.validation
        else:
            limits = config.timeout_seconds, config.memory_gb
            script = WriteScripts(config.language, config.retries, *limits, engine).write(image, readings)
            code, result = script.code, script.checked
    if result.failed:
        wrote = f". It wrote:\n{code}" * bool(code)
        raise InputError(f"{file}: the model's code was rejected at `{result.failed}`: {result.reason}{wrote}")
    if result.verdict.answer != "agrees":
        warn(f"the code draws, but its data is not verified: {result.reason}")
    return code
