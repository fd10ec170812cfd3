"""The SimVecVis factory: a count in; pictures with their SimVec and worked questions, and a data card, out."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from pydantic import Field

from chartloom.rendering import check_rendering
from chartloom.rendering.historical.lettering import HANDS
from chartloom.storage import Location
from chartloom.synthesis import catalog
from chartloom.synthesis.card import CARD, SHEET, Card
from chartloom.synthesis.dataset import REJECTED
from chartloom.synthesis.simvec import SAMPLES, simvec_samples
from chartloom.synthesis.simvec.charts import SimVecSampler
from chartloom.synthesis.simvec.tokens import token_counter, token_saving
from chartloom_jobs.runner.config import JobConfig
from chartloom_jobs.runner.job import Counts, Job, Stage
from chartloom_jobs.stages.synthesizing import DrawSamples, finish_with_pass_rate, missing_fonts, numbered_items

SCHEMAS = {"samples": SAMPLES, "rejected": REJECTED}
_ABOUT = "Bar, line and area charts, each with its SimVec and three worked questions. Every number is made up."


class SynthesizeSimVecConfig(JobConfig):
    count: int = Field(ge=1, description="How many charts to make.")
    seed: int = Field(0, ge=0, description="The same seed gives the same charts.")
    historical: float = Field(0.3, ge=0, le=1, description="The share of charts that look hand-drawn and old.")
    tokenizer: str | None = Field(None, description="A model whose tokenizer measures the saving against SVG.")


def synthesize_simvec_job(config: SynthesizeSimVecConfig) -> Job:
    packages = {family: font.package for family, font in catalog.fonts().items()}
    packages |= {hand.family: package for hand, package in HANDS.items() if config.historical}
    missing = missing_fonts(packages)
    fonts = [family for family in packages if family not in missing]
    sampler = SimVecSampler(config.seed, config.historical, missing)
    make = partial(simvec_samples, sampler=sampler, hands=[hand for hand in HANDS if hand.family in fonts])
    if config.tokenizer:
        token_counter(config.tokenizer)  # a wrong name is told before the work
    card = Card("SimVecVis", _ABOUT, ["subtype", "category", "style", "domain"], {"Seed": str(config.seed)})
    return Job(
        name="synthesize simvec",
        config=config,
        unit="charts",
        items=partial(numbered_items, config.count),
        stages=[Stage("draw", partial(DrawSamples, make, SCHEMAS, fonts), check=check_rendering)],
        schemas=SCHEMAS,
        settings={"seed": config.seed, "historical": config.historical, "missing_fonts": missing},
        mirrors=True,
        finish=partial(_finish, card=card, tokenizer=config.tokenizer),
        extras=[CARD, SHEET],
    )


def _finish(dest: Location, card: Card, tokenizer: str | None) -> Counts:
    saving = {"Tokens saved": token_saving(dest, tokenizer)} if tokenizer else {}
    return finish_with_pass_rate(dest, replace(card, facts={**card.facts, **saving}))
