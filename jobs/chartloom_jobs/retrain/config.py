"""The settings of a retraining: its steps, each as that job's own config."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from chartloom.engines import EngineConfig
from chartloom.errors import SetupError
from chartloom.promotion.gate import Gate
from chartloom_jobs.catalog import config_model_of
from chartloom_jobs.evaluate.config import EvaluateConfig, Examination
from chartloom_jobs.runner.config import JobConfig, RunConfig, checked
from chartloom_jobs.train import TrainConfig


class Serving(BaseModel):
    """An engine's settings without a model."""

    model_config = ConfigDict(extra="allow", frozen=True)

    engine: Literal["transformers", "vllm"] = "transformers"

    def of(self, model: str) -> EngineConfig:
        return checked(EngineConfig, self.model_dump() | {"engine": f"{self.engine}:{model}"}, "`evaluate.engine`")


class Evaluation(Examination):
    engine: Annotated[
        Serving, BeforeValidator(lambda given: {"engine": given} if isinstance(given, str) else given)
    ] = Field(Serving(), description="`transformers` or `vllm`, and its settings. It serves both models.")
    workers: int | None = Field(None, ge=1, description="How many drawings are made at once.")

    def of(self, model: str, out: str) -> EvaluateConfig:
        own = {name: value for name, value in self if name != "engine"}
        return EvaluateConfig.model_validate(own | {"model": self.engine.of(model), "out": out, "retry_failed": True})


class RetrainConfig(RunConfig):
    pointer: str = Field(min_length=1, description="The folder or s3:// prefix that names the current model.")
    build: list[dict[str, Any]] = Field([], description="Jobs that make the data, in order: `job`, and its config.")
    train: dict[str, Any] = Field(description="The config of `chartloom train`, without `out`.")
    evaluate: Evaluation = Field(description="The held-out set, and how both models are scored on it.")
    gate: Gate = Field(Gate(), description="What the candidate must show.")
    baseline: str | None = Field(None, description="The model to beat until one is promoted. Default: the base model.")
    name: str | None = Field(None, pattern=r"^\w[\w.-]*$", description="Of this run's record. Default: its time.")

    @model_validator(mode="after")
    def _has_sound_steps(self) -> Self:
        """So that a slip in the last step does not wait for the first to end."""
        if taken := {"out", "redo"} & self.train.keys():
            raise SetupError(f"leave `train.{taken.pop()}` out: each candidate gets a folder of its own")
        self.builds()
        self.training(self.out)
        self.evaluate.engine.of("candidate")
        return self

    def builds(self) -> list[tuple[str, JobConfig]]:
        steps = []
        for number, step in enumerate(self.build, 1):
            name, where = str(step.get("job") or "").replace(" ", "-"), f"step {number} of `build`"
            if not name or name == "evaluate" or not issubclass(kind := config_model_of(name), JobConfig):
                raise SetupError(f"{where}: `job` must name one that makes data, such as synthesize-chart2code")
            steps.append((name, checked(kind, {key: step[key] for key in step if key != "job"}, where)))
        return steps

    def training(self, out: str) -> TrainConfig:
        return checked(TrainConfig, self.train | {"out": out}, "`train`")

    def training_data(self) -> list[str]:
        training = self.training(self.out)
        stages = training.recipe_settings().planned_stages()
        return sorted({source for stage in stages for source in stage.data or training.data})
