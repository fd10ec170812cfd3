"""The Chart2Code factory: a count in; pairs of a picture and its ECharts code, and a data card, out."""

from __future__ import annotations

from functools import partial
from typing import Any

from pydantic import Field

from chartloom.engines import EngineConfig
from chartloom.rendering import check_rendering
from chartloom.synthesis import catalog
from chartloom.synthesis.card import CARD, SHEET, Card
from chartloom.synthesis.dataset import REJECTED, picture_schema
from chartloom.synthesis.drawing import COLUMNS, draw_samples
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.writing import prompts_version
from chartloom_jobs.runner.config import JobConfig
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.synthesizing import DrawSamples, finish_with_pass_rate, missing_fonts, numbered_items
from chartloom_jobs.stages.write_charts import WriteCharts

SCHEMAS = {"samples": picture_schema(COLUMNS), "rejected": REJECTED}
_ABOUT = "Pictures of charts, each with the ECharts option that draws it. Every number and source line is made up."


class SynthesizeChart2CodeConfig(JobConfig):
    count: int = Field(ge=1, description="How many pairs to make.")
    seed: int = Field(0, ge=0, description="The same seed gives the same pairs.")
    subtypes: list[str] = Field([], description="The subtypes to make. Default: all.")
    writer: EngineConfig | None = Field(None, description="A model that writes the charts, in place of the sampler.")
    attempts: int = Field(3, ge=1, description="How often the writer may try each chart.")
    max_tokens_total: int | None = Field(None, ge=1, description="Stop once the results have cost this many tokens.")


def synthesize_chart2code_job(config: SynthesizeChart2CodeConfig) -> Job:
    missing = missing_fonts({family: font.package for family, font in catalog.fonts().items()})
    sampler, writer = Sampler(config.seed, config.subtypes, missing), config.writer
    settings: dict[str, Any] = {"seed": config.seed, "writer": "the sampler", "missing_fonts": missing}
    settings["subtypes"] = sorted(set(config.subtypes))
    if writer:
        settings |= writer.settings("writer") | {"attempts": config.attempts, "writer_prompts": prompts_version()}
        start = partial(WriteCharts, sampler=sampler, attempts=config.attempts, schemas=SCHEMAS)
        stage = engine_stage("writer", writer, start, check_rendering)
    else:
        fonts = [family for family in catalog.fonts() if family not in missing]
        make = partial(draw_samples, sample_at=sampler.sample)
        stage = Stage("draw", partial(DrawSamples, make, SCHEMAS, fonts), check=check_rendering)
    facts = {"Written by": str(writer or "the sampler"), "Seed": str(config.seed)}
    card = Card("Chart2Code", _ABOUT, ["subtype", "category", "domain", "topic"], facts)
    return Job(
        name="synthesize chart2code",
        config=config,
        unit="charts",
        items=partial(numbered_items, config.count),
        stages=[stage],
        schemas=SCHEMAS,
        settings=settings,
        models={"writer": str(writer)} if writer else {},
        max_tokens=config.max_tokens_total,
        mirrors=not writer,  # what a model wrote was paid for, and goes only with --prune
        finish=partial(finish_with_pass_rate, card=card),
        extras=[CARD, SHEET],
    )
