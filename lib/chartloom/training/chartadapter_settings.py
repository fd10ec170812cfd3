"""The settings of the `chartadapter` recipe. Each ablation of the paper is a value of `ablation`."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from chartloom.storage.pointer import resolve_model
from chartloom.training.backbone_settings import BackboneSettings
from chartloom.training.settings import Stage

ALIGN, ADAPTER, JOINT = STAGES = "align", "adapter", "joint"

_LEFT_OUT = {"no-stage-1": ALIGN, "no-stage-2": ADAPTER}
_LEARNS_AFTER_ALIGNING = {
    "adapter-only": ["model.adapter.*"],
    "llm-only": ["model.adapter.latents.*", "model.language_model.*", "lm_head.*"],
}


class ChartAdapterSettings(BackboneSettings):
    lora: None = Field(None, description="This recipe trains whole weights.")
    bert: str = Field(description="The BERT that starts the attention, and embeds summaries in the first stage.")
    queries: int = Field(32, ge=1, description="How many latent embeddings read a picture.")
    temperature: float = Field(0.07, gt=0, description="Of the contrastive loss.")
    ablation: Literal["none", "no-stage-1", "no-stage-2", "adapter-only", "llm-only"] = Field(
        "none", description="A row of the paper's table III."
    )

    _follow_pointers = field_validator("bert")(resolve_model)

    @model_validator(mode="after")
    def _knows_its_stages(self) -> Self:
        if unknown := self.stages.keys() - set(STAGES):
            raise ValueError(f"there is no stage `{min(unknown)}`; the stages are {', '.join(STAGES)}")
        return self

    def planned_stages(self) -> list[Stage]:
        learns = _LEARNS_AFTER_ALIGNING.get(self.ablation)
        return [
            replace(stage, trainable=learns) if learns and stage.name != ALIGN else stage
            for stage in super().planned_stages()
            if stage.name != _LEFT_OUT.get(self.ablation)
        ]

    def models(self) -> dict[str, str]:
        return {"model": self.model, "bert": self.bert}
