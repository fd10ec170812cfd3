"""All that an evaluation's results depend on."""

from __future__ import annotations

from typing import Any

from chartloom.engines import EngineConfig
from chartloom.evaluation.asking import Wording
from chartloom.evaluation.benchmarks import Benchmark
from chartloom.storage import locate
from chartloom.storage.listing import files_version
from chartloom_jobs.evaluate.config import EvaluateConfig


def settings_of(config: EvaluateConfig, benchmark: Benchmark, wording: Wording) -> dict[str, Any]:
    return config.model_dump(include={"split", "sample", "seed", "coder", "dreamsim"}) | {
        "benchmark": str(locate(config.benchmark)),
        "protocol": benchmark.protocol,
        "language": sorted(benchmark.languages),
        "prompt": "trained" if wording.is_trained else "instructed",
        "prompts": wording.version(),
    }


def settings_of_engine(engine: EngineConfig | None, role: str) -> dict[str, Any]:
    """With the version of its files: a folder that was trained again holds another model."""
    if not engine:
        return {role: None}
    folders = [] if engine.kind == "openai" else filter(None, (engine.model, engine.lora))
    return engine.settings(role) | {f"{role}.dtype": engine.dtype, f"{role}.files": files_version(map(locate, folders))}
