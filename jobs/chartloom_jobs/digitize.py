"""The digitize job: documents and pictures in; charts, points, files and a review page out."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial

from pydantic import Field

from chartloom.digitizing.files import ReadOptions
from chartloom.digitizing.tables import SCHEMAS
from chartloom.documents.limits import Limits
from chartloom.storage.run_folder import REPORT
from chartloom_jobs.runner.config import JobConfig, OneOrMore, PositiveFields
from chartloom_jobs.runner.environment import secret_in
from chartloom_jobs.runner.file_items import file_exists, file_items, same_content
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.read_files import ReadFiles, merge_pieces
from chartloom_jobs.stages.review import review


class DigitizeConfig(JobConfig):
    source: OneOrMore = Field(description="Files, folders, globs or s3:// prefixes to read.")
    password_env: str | None = Field(None, description="The variable that holds the password of encrypted files.")
    timeout_seconds: float = Field(600, gt=0, description="For one file, archive member or range of pages.")
    memory_gb: float = Field(4, gt=0, description="For reading one file; also the size of the largest file.")
    limits: PositiveFields[Limits] = Field(Limits(), description="How large an input may be.")


def digitize_job(config: DigitizeConfig) -> Job:
    options = ReadOptions(config.limits, secret_in(config.password_env))
    return Job(
        name="digitize",
        config=config,
        unit="files",
        items=partial(file_items, config.source),
        same_content=same_content,
        exists=file_exists,
        stages=[Stage("read", partial(ReadFiles, options, config.timeout_seconds, config.memory_gb))],
        merge=merge_pieces,
        schemas=SCHEMAS,
        settings={f"limits.{name}": value for name, value in asdict(config.limits).items()},
        finish=partial(review, options=options, memory_gb=config.memory_gb),
        extras=[REPORT],
    )
