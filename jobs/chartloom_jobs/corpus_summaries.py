"""The summary corpus: data sets of charts with summaries in; one table without repeats or test charts out."""

from __future__ import annotations

from functools import partial

from pydantic import Field

from chartloom.storage import locate
from chartloom.synthesis.card import CARD, SHEET, Card, write_card
from chartloom.synthesis.summaries import holdings_of
from chartloom.synthesis.summaries.layouts import entries_of
from chartloom_jobs.runner.config import JobConfig, OneOrMore
from chartloom_jobs.runner.job import Job, Stage
from chartloom_jobs.stages.merge_summaries import SCHEMAS, PlaceEntries, summary_items

_ABOUT = """Charts with their summaries. Each keeps the licence of its data set: Chart-to-Text and OpenCQA
(Kantharaj et al., 2022), ChartSumm (Rahman et al., 2023) or VisText (Tang et al., 2023)."""


class CorpusSummariesConfig(JobConfig):
    source: OneOrMore = Field(description="Data sets or manifests: files, folders, globs or s3:// prefixes.")
    validation: int = Field(1000, ge=0, description="How many samples to hold out; at most a tenth of them.")
    exclude: list[str] = Field([], description="Further test sets or pictures whose charts must stay out.")
    seed: int = Field(0, ge=0, description="Of the validation sample.")


def corpus_summaries_job(config: CorpusSummariesConfig) -> Job:
    holdings = holdings_of(entries_of(config.source, locate(config.out)), config.validation, config.seed)
    facts = {
        "Sources": ", ".join(config.source),
        "Kept out": ", ".join([f"{len(holdings.test_pictures):,} test pictures of the sources", *config.exclude]),
    }
    return Job(
        name="corpus summaries",
        config=config,
        unit="summaries",
        items=partial(summary_items, config.source, holdings),
        stages=[Stage("place", partial(PlaceEntries, holdings, config.exclude))],
        schemas=SCHEMAS,
        settings={"seed": config.seed, "validation": config.validation, "exclude": sorted(config.exclude)},
        mirrors=True,
        finish=partial(write_card, card=Card("Chart summaries", _ABOUT, ["dataset"], facts)),
        extras=[CARD, SHEET],
    )
