"""The Chart2NCode factory: a count in; pictures with scripts in Python, R and LaTeX, and a data card, out."""

from __future__ import annotations

from functools import partial

from pydantic import Field

from chartloom.errors import SetupError
from chartloom.synthesis.card import CARD, SHEET, Card
from chartloom.synthesis.multilingual.quadruplet import SCHEMAS
from chartloom.synthesis.multilingual.sampled import ATTEMPTS, SUBTYPES
from chartloom.synthesis.sampler import Sampler
from chartloom_jobs.runner.job import Job
from chartloom_jobs.stages.check_scripts import ScriptsConfig, finish_with_rates, sample_item, script_stages
from chartloom_jobs.stages.synthesizing import numbered_items

_ABOUT = "Charts with equivalent scripts for matplotlib, ggplot2 and pgfplots. Every number is made up."


class SynthesizeMultilingualConfig(ScriptsConfig):
    count: int = Field(ge=1, description="How many quadruplets to make.")
    seed: int = Field(0, ge=0, description="The same seed gives the same quadruplets.")
    subtypes: list[str] = Field([], description="The subtypes to make. Default: all that the three languages share.")


def synthesize_multilingual_job(config: SynthesizeMultilingualConfig) -> Job:
    if unknown := sorted(set(config.subtypes) - set(SUBTYPES)):
        raise SetupError(f"`{unknown[0]}` is not among this factory's subtypes: {', '.join(SUBTYPES)}")
    sampler = Sampler(config.seed, config.subtypes or SUBTYPES)
    make = partial(sample_item, sampler, ATTEMPTS[:1] if config.repair else ATTEMPTS)
    card = Card("Chart2NCode", _ABOUT, ["subtype", "category", "domain", "picture_from"], {"Seed": str(config.seed)})
    return Job(
        name="synthesize multilingual",
        config=config,
        unit="charts",
        items=partial(numbered_items, config.count),
        stages=script_stages(make, config, stand_in=partial(sample_item, sampler, ATTEMPTS[1:])),
        settings={"seed": config.seed, "subtypes": sorted(set(config.subtypes))} | config.repair_settings(),
        mirrors=not config.repair,  # what a model wrote was paid for, and goes only with --prune
        schemas=SCHEMAS,
        models={"repair": str(config.repair)} if config.repair else {},
        max_tokens=config.max_tokens_total,
        finish=partial(finish_with_rates, card=card),
        extras=[CARD, SHEET],
    )
