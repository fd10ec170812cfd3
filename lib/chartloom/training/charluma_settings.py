"""The settings of the `charluma` recipe. Each ablation of the paper is one of them."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from chartloom.sandbox import LANGUAGES, Language
from chartloom.storage.pointer import resolve_model
from chartloom.training.settings import RecipeSettings, Stage

ALIGN, WARMUP, JOINT = STAGES = "align", "warmup", "joint"


class CharLuMASettings(RecipeSettings):
    model: str = Field(description="The code LLM.")
    vision: str = Field(description="The SigLIP model.")
    projector: Literal["subspace", "mlp", "mixture"] = Field("subspace", description="What adapts to the language.")
    subspaces: int = Field(32, ge=1, description="The size of the pool.")
    active_subspaces: int = Field(16, ge=1, description="How many of them a picture uses.")
    routers: Literal[0, 1, 3] = Field(3, description="One for each language, one for all, or none.")
    unfreeze_a: bool = Field(False, description="Let the map A learn with the pool.")
    languages: list[Language] = Field(list(LANGUAGES), min_length=1, description="Those that it learns.")
    aligned: bool = Field(True, description="Learn each chart in every language. Otherwise, in one of them.")

    _follow_pointers = field_validator("model", "vision")(resolve_model)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if unknown := self.stages.keys() - set(STAGES):
            raise ValueError(f"there is no stage `{min(unknown)}`; the stages are {', '.join(STAGES)}")
        if self.active_subspaces > self.subspaces:
            raise ValueError("`active_subspaces` must not be more than `subspaces`")
        if not self.routers and self.active_subspaces != self.subspaces:
            raise ValueError("with no router all subspaces are active, so `active_subspaces` must equal `subspaces`")
        if len(set(self.languages)) < len(self.languages):
            raise ValueError("`languages` names one twice")
        return self

    def planned_stages(self) -> list[Stage]:
        """A plain MLP has nothing to warm up."""
        return [stage for stage in super().planned_stages() if (self.projector, stage.name) != ("mlp", WARMUP)]

    def models(self) -> dict[str, str]:
        return {"model": self.model, "vision": self.vision}
