"""The align job: scripts in one language in; each with its picture and the other two languages out."""

from __future__ import annotations

from functools import partial

from pydantic import Field

from chartloom.synthesis.card import CARD, SHEET, Card
from chartloom.synthesis.multilingual.quadruplet import SCHEMAS
from chartloom_jobs.runner.config import OneOrMore
from chartloom_jobs.runner.file_items import file_exists, file_items
from chartloom_jobs.runner.job import Job
from chartloom_jobs.stages.check_scripts import ScriptsConfig, align_file, finish_with_rates, script_stages

_ABOUT = "Existing plotting scripts, each with its picture and its equivalents in the other two languages."


class AlignConfig(ScriptsConfig):
    source: OneOrMore = Field(description="Files, folders, globs or s3:// prefixes of .py, .R and .tex scripts.")


def align_job(config: AlignConfig) -> Job:
    card = Card("Aligned scripts", _ABOUT, ["subtype", "category", "picture_from"])
    return Job(
        name="align",
        config=config,
        unit="scripts",
        items=partial(file_items, config.source),
        exists=file_exists,
        stages=script_stages(align_file, config),
        settings=config.repair_settings(),
        schemas=SCHEMAS,
        models={"repair": str(config.repair)} if config.repair else {},
        max_tokens=config.max_tokens_total,
        finish=partial(finish_with_rates, card=card),
        extras=[CARD, SHEET],
    )
