"""The chart2code job: pictures in; ECharts code that has passed the validator out."""

from __future__ import annotations

from functools import partial

from pydantic import Field

from chartloom.chart2code.coder import prompts_version
from chartloom.engines import EngineConfig
from chartloom.rendering import check_rendering
from chartloom_jobs.runner.config import JobConfig, OneOrMore
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.row_items import RowItems
from chartloom_jobs.stages.write_code import SCHEMAS, MeasureRows, WriteCode, count_results


class Chart2CodeConfig(JobConfig):
    source: OneOrMore = Field(description="Pictures, manifests with an `image` column, or a render or filter run.")
    coder: EngineConfig = Field(description="The model that writes the code.")
    retries: int = Field(0, ge=0, le=20, description="Further tries, each shown why the last was not accepted.")
    max_tokens_total: int | None = Field(None, ge=1, description="Stop, ready to resume, after this many tokens.")
    timeout_seconds: float = Field(120, gt=0, description="For measuring one picture.")
    memory_gb: float = Field(4, gt=0, description="For measuring one picture.")


def chart2code_job(config: Chart2CodeConfig) -> Job:
    rows = RowItems(config.source, "image")
    return Job(
        name="chart2code",
        config=config,
        unit="pictures",
        items=rows,
        same_content=rows.same_content,
        exists=rows.exists,
        stages=[
            Stage("measure", partial(MeasureRows, config.timeout_seconds, config.memory_gb)),
            engine_stage("coder", config.coder, partial(WriteCode, config.retries), check_rendering),
        ],
        schemas=SCHEMAS,
        settings=config.coder.settings("coder") | {"prompts": prompts_version()},
        models={"coder": str(config.coder)},
        finish=count_results,
        max_tokens=config.max_tokens_total,
    )
