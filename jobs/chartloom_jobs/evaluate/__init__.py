"""The evaluate job: a benchmark and a model in; every item's result, figures with intervals and a page out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from chartloom.engines import EngineConfig
from chartloom.errors import SetupError
from chartloom.evaluation.asking import Wording, is_trained_for
from chartloom.evaluation.benchmarks import Benchmark
from chartloom.evaluation.cases import Sheet
from chartloom.evaluation.likeness import check_dreamsim
from chartloom.evaluation.page import run_page
from chartloom.evaluation.results import SCORES, Results
from chartloom.evaluation.sheets import sheets_of
from chartloom.evaluation.tables import SCHEMAS
from chartloom.reasoning.code import GEOMETRY
from chartloom.rendering import check_rendering
from chartloom.sandbox import LANGUAGES, check_sandbox
from chartloom.storage import Location, locate
from chartloom.storage.listing import files_version
from chartloom.storage.run_folder import REPORT
from chartloom_jobs.evaluate.config import EvaluateConfig
from chartloom_jobs.runner.job import Counts, Job, Stage
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.evaluating import SheetStage, Work, asking, drawing, judging, reading, sheet_items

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
        stages=_stages(config, benchmark, wording, model, judge),
        schemas=SCHEMAS,
        settings=_settings(config, benchmark, wording) | _of_engine(model, "model") | _of_engine(judge, "judge"),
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


def _stages(
    config: EvaluateConfig,
    benchmark: Benchmark,
    wording: Wording,
    model: EngineConfig | None,
    judge: EngineConfig | None,
) -> list[Stage]:
    draws, limits = benchmark.protocol == "code", (config.timeout_seconds, config.memory_gb)
    last = "judge" if judge else "draw" if draws else "model" if model else "read"

    def start(name: str, work: Callable[..., Work]) -> SheetStage:
        return SheetStage(work, config.scoring(benchmark), name == last)

    stages = []
    if not model or config.coder:
        stages += [Stage("read", start("read", partial(reading, not model, *limits)))]
    if model:
        stages += [engine_stage("model", model, start("model", partial(asking, wording)))]
    if draws:
        check = partial(_check_drawing, benchmark, config.dreamsim)
        stages += [Stage("draw", start("draw", partial(drawing, config.dreamsim, *limits)), check=check)]
    if judge:
        stages += [engine_stage("judge", judge, start("judge", judging))]
    return stages


def _check_drawing(benchmark: Benchmark, with_dreamsim: bool) -> None:
    if with_dreamsim:
        check_dreamsim()
    if "echarts" in benchmark.languages:
        check_rendering()
    if scripted := [language for language in LANGUAGES if language in benchmark.languages]:
        check_sandbox(*scripted)


def _settings(config: EvaluateConfig, benchmark: Benchmark, wording: Wording) -> dict[str, Any]:
    return config.model_dump(include={"split", "sample", "seed", "coder", "dreamsim"}) | {
        "benchmark": str(locate(config.benchmark)),
        "protocol": benchmark.protocol,
        "language": sorted(benchmark.languages),
        "prompt": "trained" if wording.is_trained else "instructed",
        "prompts": wording.version(),
    }


def _of_engine(engine: EngineConfig | None, role: str) -> dict[str, Any]:
    """With the version of its files: a folder that was trained again holds another model."""
    if not engine:
        return {role: None}
    folders = [] if engine.kind == "openai" else filter(None, (engine.model, engine.lora))
    return engine.settings(role) | {f"{role}.dtype": engine.dtype, f"{role}.files": files_version(map(locate, folders))}


def _finish(dest: Location) -> Counts:
    results = Results.load(dest, finished=False)
    if "judge" in results.failures and sum(results.failures.values()) == len(results.rows):
        raise SetupError(f"the judge scored no drawing at all; the `reason` column of {dest}/results says why")
    results.save_scores()
    (dest / REPORT).write_bytes(run_page(results).encode(errors="replace"))
    return {"results": {f"failed: {failure}": count for failure, count in results.failures.items()}}
