"""The digitize job: documents and pictures in; charts, points, files and a review page out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Literal

from pydantic import Field

from chartloom.digitizing.files import ReadOptions
from chartloom.digitizing.tables import SCHEMAS
from chartloom.documents.limits import Limits
from chartloom.engines import EngineConfig
from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom.storage.run_folder import REPORT
from chartloom_jobs.runner.config import JobConfig, OneOrMore, PositiveFields
from chartloom_jobs.runner.environment import secret_in
from chartloom_jobs.runner.file_items import file_exists, file_items, same_content
from chartloom_jobs.runner.job import Item, Job, Stage
from chartloom_jobs.stages.read_files import ReadFiles, merge_pieces
from chartloom_jobs.stages.review import review


class DigitizeConfig(JobConfig):
    source: OneOrMore = Field(description="Files, folders, globs or s3:// prefixes to read.")
    password_env: str | None = Field(None, description="The variable that holds the password of encrypted files.")
    timeout_seconds: float = Field(600, gt=0, description="For one file, archive member or range of pages.")
    memory_gb: float = Field(4, gt=0, description="For reading one file; also the size of the largest file.")
    limits: PositiveFields[Limits] = Field(Limits(), description="How large an input may be.")
    model: EngineConfig | None = Field(None, description="The model that reads what the CPU readers cannot verify.")
    reader: Literal["auto", "model"] = Field("auto", description="`model` shows the model every chart.")
    retries: int = Field(0, ge=0, le=20, description="Further tries of the model, each shown the last one's error.")
    max_tokens_total: int | None = Field(None, ge=1, description="Stop, ready to resume, after this many tokens.")


def digitize_job(config: DigitizeConfig) -> Job:
    options = ReadOptions(config.limits, secret_in(config.password_env))
    if config.reader == "model" and config.model is None:
        raise SetupError("--reader model needs --model ENGINE")
    reader = config.reader if config.model else None
    job = Job(
        name="digitize",
        config=config,
        unit="files",
        items=partial(file_items, config.source),
        same_content=same_content,
        exists=file_exists,
        stages=[Stage("read", partial(ReadFiles, options, config.timeout_seconds, config.memory_gb, reader))],
        merge=merge_pieces,
        schemas=SCHEMAS,
        settings={f"limits.{name}": value for name, value in asdict(config.limits).items()},
        finish=partial(review, options=options, memory_gb=config.memory_gb),
        extras=[REPORT],
    )
    return _with_model(job, config, config.model) if config.model else job


def _with_model(job: Job, config: DigitizeConfig, model: EngineConfig) -> Job:
    """The model is no part of the job's settings, so that adding one keeps all that was verified without it."""
    from chartloom_jobs.stages.ask_model import Asking, AskModel, check_same_model, not_yet_asked
    from chartloom_jobs.stages.engine_stage import engine_stage

    asking = Asking(model, config.reader, config.retries)

    def items(dest: Location) -> Iterator[Item]:
        if not config.redo:
            check_same_model(asking, dest)
        yield from job.items(dest)

    return replace(
        job,
        items=items,
        stages=[*job.stages, engine_stage("model", model, partial(AskModel, asking))],
        models={"model": str(model)},
        unfinished=partial(not_yet_asked, asking),
        max_tokens=config.max_tokens_total,
    )
