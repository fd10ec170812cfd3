"""The render job: ECharts code in; PNG and SimVec out, filtered in the same pass if that is asked for."""

from __future__ import annotations

from functools import partial

from pydantic import Field

from chartloom.rendering import RenderOptions, check_rendering
from chartloom_jobs.filter import FilterConfig, with_filter
from chartloom_jobs.runner.config import OneOrMore
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.picture_tables import SCHEMAS
from chartloom_jobs.stages.render_rows import RenderRows
from chartloom_jobs.stages.row_items import RowItems


class RenderConfig(FilterConfig):
    source: OneOrMore = Field(description="Files of code, manifests with a `code` column, or another run.")
    width: int = Field(800, ge=20, le=8000, description="In CSS pixels, where the code sets no size.")
    height: int = Field(600, ge=20, le=8000, description="In CSS pixels, where the code sets no size.")
    scale: float = Field(1, ge=0.1, le=8, description="Pixels of the picture to each CSS pixel.")
    timeout_seconds: float = Field(10, gt=0, description="For one row.")
    memory_gb: float = Field(2, gt=0, description="For one row.")
    filter: bool = Field(False, description="Drop bad pictures, as `chartloom filter` does.")


def render_job(config: RenderConfig) -> Job:
    options = RenderOptions(config.width, config.height, config.scale, config.timeout_seconds, config.memory_gb)
    rows = RowItems(config.source, "code")
    screening = config.screening if config.filter else None
    job = Job(
        name="render",
        config=config,
        unit="charts",
        items=rows,
        same_content=rows.same_content,
        exists=rows.exists,
        stages=[Stage("render", partial(RenderRows, options, screening), check=check_rendering)],
        schemas=SCHEMAS,
        settings=config.model_dump(include={"width", "height", "scale", "filter"}),
    )
    return with_filter(job, config) if config.filter else job
