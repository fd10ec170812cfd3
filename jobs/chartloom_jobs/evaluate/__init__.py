"""The evaluate job: a benchmark and a model in; every item's result, figures with intervals and a page out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from chartloom.engines import EngineConfig
from chartloom.errors import SetupError
from chartloom.evaluation.asking import Wording, is_trained_for
from chartloom.evaluation.benchmarks import Benchmark
from chartloom.evaluation.cases import Sheet
from chartloom.evaluation.page import run_page
from chartloom.evaluation.results import SCORES, Results
from chartloom.evaluation.sheets import sheets_of
from chartloom.evaluation.tables import SCHEMAS
from chartloom.reasoning.code import GEOMETRY
from chartloom.storage import Location, locate
from chartloom.storage.run_folder import REPORT
from chartloom_jobs.evaluate.config import EvaluateConfig
from chartloom_jobs.evaluate.settings import settings_of, settings_of_engine
from chartloom_jobs.evaluate.stages import stages_of
from chartloom_jobs.runner.job import Counts, Job
from chartloom_jobs.stages.evaluating import sheet_items

__all__ = ["EvaluateConfig", "evaluate_job"]


def evaluate_job(config: EvaluateConfig) -> Job:
    benchmark, model = config.opened(), config.model and _greedy(config.model)
    if not model and benchmark.protocol not in ("code", "table", "simvec"):
        raise SetupError("geometry only reads; for questions, pass --coder geometry and a --model that answers them")
    is_trained = (
        is_trained_for(model, benchmark.protocol) if model and config.prompt == "auto" else config.prompt == "trained"
    )
    wording = Wording(benchmark.protocol, is_trained)
    judge = config.judge and _greedy(config.judge).model_copy(update={"max_images": 2})
    return Job(
        name="evaluate",
        config=config,
        unit="charts",
        items=lambda dest: sheet_items(_sheets(config, benchmark)),
        stages=stages_of(config, benchmark, wording, model, judge),
        schemas=SCHEMAS,
        settings=settings_of(config, benchmark, wording)
        | settings_of_engine(model, "model")
        | settings_of_engine(judge, "judge"),
        models={"model": str(model or GEOMETRY)} | ({"judge": str(judge)} if judge else {}),
        mirrors=True,
        finish=_finish,
        extras=[SCORES, REPORT],
    )


def _greedy(model: EngineConfig) -> EngineConfig:
    return model.model_copy(update={"temperature": model.temperature or 0.0})


def _sheets(config: EvaluateConfig, benchmark: Benchmark) -> Iterator[Sheet]:
    if locate(config.out) == (source := locate(config.benchmark)) or locate(config.out).relative_to(source):
        raise SetupError(f"{config.out}: this is inside the benchmark; change --out")
    for sheet in sheets_of(benchmark.entries(), config.sample, config.seed):
        yield sheet if config.model else replace(sheet, attempts=[a for a in sheet.attempts if a.case.kind != "value"])


def _finish(dest: Location) -> Counts:
    results = Results.load(dest, finished=False)
    if "judge" in results.failures and sum(results.failures.values()) == len(results.rows):
        raise SetupError(f"the judge scored no drawing at all; the `reason` column of {dest}/results says why")
    results.save_scores()
    (dest / REPORT).write_bytes(run_page(results).encode(errors="replace"))
    return {"results": {f"failed: {failure}": count for failure, count in results.failures.items()}}
