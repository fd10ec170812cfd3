"""What `train` is told."""

from __future__ import annotations

from typing import Any, Self

from pydantic import Field, model_validator

from chartloom.errors import SetupError
from chartloom.training.plan import check_workers
from chartloom.training.presets import Preset, merged, preset_values, settings_class
from chartloom.training.settings import RecipeSettings
from chartloom_jobs.runner.config import OneOrMore, RunConfig, checked


class TrainConfig(RunConfig):
    recipe: str = Field(description="The method, such as chart2code.")
    preset: Preset = Field("paper", description="The paper's model and settings, or a small copy with no download.")
    data: OneOrMore = Field(description="A factory's output, or Parquet files, on disk or in S3.")
    model: str | None = Field(None, description="The model to start from. Default: the preset's.")
    settings: dict[str, Any] = Field({}, description="Changes to the preset.")
    workers: int | None = Field(None, ge=1, description="Default: one for each GPU, or one where there is none.")
    gpus: int | None = Field(None, ge=0, le=1, description="For each worker. Default: 1 where the cluster has any.")
    nodes: dict[str, str] = Field({}, description="Ray node labels that a worker's node must have.")
    ray: bool = Field(True, description="Without it, one worker runs in this process, with no DeepSpeed.")
    redo: bool = Field(False, description="Replace what other settings or other data made.")

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        check_workers(self.recipe_settings(), self.workers or 1)
        if not self.ray and (self.workers or 1) > 1:
            raise SetupError("several workers need Ray; leave out --no-ray or --workers")
        return self

    def recipe_settings(self) -> RecipeSettings:
        kind = settings_class(self.recipe)
        changes = merged(self.settings, {"model": self.model} if self.model else {})
        return checked(kind, preset_values(self.recipe, self.preset, changes), f"the settings of `{self.recipe}`")
