"""The filter job: pictures in; those fit to train on, the rest with their reasons, and a contact sheet out."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from pydantic import Field

from chartloom.rendering.flaws import Rule
from chartloom.storage import locate
from chartloom.storage.provenance import RunInfo
from chartloom_jobs.runner.config import JobConfig, OneOrMore
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.runner.run import run
from chartloom_jobs.stages.filter_rows import (
    CONTACT_SHEET,
    DropDuplicates,
    Screening,
    ScreenRows,
    orphans,
    write_contact_sheet,
)
from chartloom_jobs.stages.picture_tables import SCHEMAS
from chartloom_jobs.stages.row_items import RowItems


class FilterConfig(JobConfig):
    source: OneOrMore = Field(description="A render run, pictures, or manifests with an `image` column.")
    allow: list[Rule] = Field([], description="Flaws that are only recorded, and drop no picture.")

    @property
    def screening(self) -> Screening:
        return Screening(frozenset(self.allow))


def filter_job(config: FilterConfig) -> Job:
    rows = RowItems(config.source, "image")
    job = Job(
        name="filter",
        config=config,
        unit="pictures",
        items=rows,
        same_content=rows.same_content,
        exists=rows.exists,
        stages=[Stage("screen", partial(ScreenRows, config.screening))],
        schemas=SCHEMAS,
    )
    return with_filter(job, config)


def with_filter(job: Job, config: FilterConfig) -> Job:
    """Ends a job whose last stage screens pictures."""
    duplicates = Stage("duplicates", partial(DropDuplicates, locate(config.out), config.screening), workers=1, cpus=0)
    return replace(
        job,
        stages=[*job.stages, duplicates],
        settings={**job.settings, "allow": ", ".join(sorted(set(config.allow)))},
        unfinished=orphans,
        finish=write_contact_sheet,
        extras=[CONTACT_SHEET],
    )


def run_filtered(job: Job) -> RunInfo:
    """A duplicate whose original this very run replaced or pruned gets its turn before the command ends."""
    info = run(job)
    return run(job) if job.unfinished and job.unfinished(locate(job.config.out)) else info
