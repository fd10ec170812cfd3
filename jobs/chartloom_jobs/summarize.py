"""The summarize job: pictures and documents in; a paragraph on each chart out. One file needs no Ray."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pydantic import BaseModel, ConfigDict, Field

from chartloom.digitizing.files import ReadOptions
from chartloom.engines import EngineConfig, Reply, check_engine, open_engine
from chartloom.summarizing import prompts_version, summary_request
from chartloom_jobs.runner.config import JobConfig, OneOrMore
from chartloom_jobs.runner.environment import secret_in
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.chart_pictures import ChartPicture, local_pictures
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.row_items import RowItems
from chartloom_jobs.stages.write_summaries import SCHEMAS, CutCharts, WriteSummaries, count_summaries


class SummaryConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    source: OneOrMore = Field(description="Pictures, documents, manifests with an `image` column, or runs with one.")
    model: EngineConfig = Field(description="The model that writes the summaries.")
    password_env: str | None = Field(None, description="The variable that holds the password of encrypted files.")


class SummarizeConfig(JobConfig, SummaryConfig):
    max_tokens_total: int | None = Field(None, ge=1, description="Stop, ready to resume, after this many tokens.")
    timeout_seconds: float = Field(300, gt=0, description="For finding the charts of one file, or of 16 pages.")
    memory_gb: float = Field(4, gt=0, description="For finding the charts of one file.")


def summarize_job(config: SummarizeConfig) -> Job:
    rows, options = RowItems(config.source, "image"), ReadOptions(password=secret_in(config.password_env))
    return Job(
        name="summarize",
        config=config,
        unit="inputs",
        items=rows,
        same_content=rows.same_content,
        exists=rows.exists,
        stages=[
            Stage("cut", partial(CutCharts, options, config.timeout_seconds, config.memory_gb)),
            engine_stage("model", config.model, WriteSummaries),
        ],
        schemas=SCHEMAS,
        settings=config.model.settings("model") | {"prompts": prompts_version()},
        models={"model": str(config.model)},
        finish=count_summaries,
        max_tokens=config.max_tokens_total,
    )


def summarize_file(config: SummaryConfig, warn: Callable[[str], None]) -> list[tuple[ChartPicture, Reply]]:
    check_engine(config.model)
    shown = local_pictures(config.source[0], secret_in(config.password_env), None)
    if shown.gaps:
        warn(f"read only in part: {shown.gaps}")
    with open_engine(config.model) as engine:
        replies = engine.generate([summary_request(picture.image) for picture in shown.pictures])
    return list(zip(shown.pictures, replies, strict=True))
