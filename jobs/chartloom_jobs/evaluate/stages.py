"""Which stages an evaluation needs: reading, asking, drawing and judging."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from chartloom.engines import EngineConfig
from chartloom.evaluation.asking import Wording
from chartloom.evaluation.benchmarks import Benchmark
from chartloom.evaluation.likeness import check_dreamsim
from chartloom.rendering import check_rendering
from chartloom.sandbox import LANGUAGES, check_sandbox
from chartloom_jobs.evaluate.config import EvaluateConfig
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.stages.engine_stage import engine_stage
from chartloom_jobs.stages.evaluating import SheetStage, Work, asking, drawing, judging, reading


def stages_of(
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
