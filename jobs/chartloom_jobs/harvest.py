"""The harvest job: a digitize run in; real (picture, code) pairs, questions and a data card out."""

from __future__ import annotations

from functools import partial

from pydantic import Field

from chartloom.digitizing.contents import ReadOptions
from chartloom.documents.limits import Limits
from chartloom.storage import Location
from chartloom.synthesis.card import CARD, SHEET, Card, tally, write_card
from chartloom.synthesis.harvest import SCHEMAS
from chartloom_jobs.runner.config import JobConfig, PositiveFields
from chartloom_jobs.runner.environment import secret_in
from chartloom_jobs.runner.job import Counts, Job, Stage
from chartloom_jobs.stages.harvesting import HarvestFiles, digitized_items

_ABOUT = "Charts from an archive, with the code of what was read and verified. The pictures keep their owners' rights."


class HarvestConfig(JobConfig):
    digitized: str = Field(min_length=1, description="The output of `chartloom digitize`.")
    seed: int = Field(0, ge=0, description="Of the choice of questions.")
    password_env: str | None = Field(None, description="The variable that holds the password of encrypted files.")
    timeout_seconds: float = Field(600, gt=0, description="For one file.")
    memory_gb: float = Field(4, gt=0, description="For one file.")
    limits: PositiveFields[Limits] = Field(Limits(), description="How large an input may be.")


def harvest_job(config: HarvestConfig) -> Job:
    options = ReadOptions(config.limits, secret_in(config.password_env))
    return Job(
        name="harvest",
        config=config,
        unit="files",
        items=partial(digitized_items, config.digitized),
        stages=[Stage("crop", partial(HarvestFiles, options, config.seed, config.timeout_seconds, config.memory_gb))],
        schemas=SCHEMAS,
        settings={"seed": config.seed},
        mirrors=True,  # a chart that is no longer verified must not stay
        finish=partial(_finish, digitized=config.digitized),
        extras=[CARD, SHEET],
    )


def _finish(dest: Location, digitized: str) -> Counts:
    kinds = dict(sorted(tally(dest, "questions", ["kind"])["kind"].items()))
    facts = {"Source": digitized, "Questions": ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())}
    return write_card(dest, Card("Harvested charts", _ABOUT, ["category", "method"], facts)) | {"questions": kinds}
