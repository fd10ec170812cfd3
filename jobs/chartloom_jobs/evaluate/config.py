"""What the evaluate job is told."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from chartloom.engines import EngineConfig
from chartloom.errors import SetupError
from chartloom.evaluation.benchmarks import Benchmark
from chartloom.evaluation.cases import KINDS, Language, Protocol
from chartloom.evaluation.tables import Scoring
from chartloom.metrics.summaries import check_summary_scorers
from chartloom.reasoning.code import CoderSetting
from chartloom_jobs.runner.config import JobConfig

Languages = Annotated[list[Language], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


class Examination(BaseModel):
    """What a model is tested on, and how."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    benchmark: str = Field(min_length=1, description="A data set's folder, a manifest, or the --out of a factory.")
    protocol: Protocol | None = Field(None, description="How it is asked and scored. Default: by its layout.")
    split: str | None = Field(None, description="A split's name, or `all`. Default: test, or else validation.")
    sample: int | None = Field(None, ge=1, description="How many questions or charts to draw at random.")
    seed: int = Field(0, ge=0, description="Of the sample.")
    language: Languages = Field([], description="For code. Default: the benchmark's languages, or else echarts.")
    prompt: Literal["auto", "trained", "instructed"] = Field("auto", description="auto: by the model's recipe.")
    coder: Literal["geometry"] | None = Field(None, description="The model answers from our reader's code instead.")
    judge: EngineConfig | None = Field(None, description="A model that scores each drawing from 1 to 10.")
    dreamsim: bool = Field(False, description="Also score each drawing with DreamSim, which is downloaded once.")
    timeout_seconds: float = Field(120, gt=0, description="For measuring one picture or drawing.")
    memory_gb: float = Field(4, gt=0, description="For measuring one picture or drawing.")

    def opened(self) -> Benchmark:
        benchmark = Benchmark.at(self.benchmark, self.protocol, self.split, self.language)
        if benchmark.protocol != "code" and (self.judge or self.dreamsim):
            raise SetupError(f"a judge and DreamSim score drawings, and the {benchmark.protocol} protocol has none")
        if self.coder and benchmark.protocol in KINDS:
            raise SetupError(f"--coder is for questions, not for the {benchmark.protocol} protocol")
        if benchmark.protocol == "summaries":
            check_summary_scorers()
        return benchmark

    def scoring(self, benchmark: Benchmark) -> Scoring:
        return Scoring(benchmark.protocol, ["dreamsim"] * self.dreamsim + ["judge"] * bool(self.judge))


class EvaluateConfig(JobConfig, Examination):
    model: CoderSetting = Field(description="The model to score, or `geometry` for our own reader.")
