"""The settings of the recipes that fine-tune a stock vision-language model."""

from __future__ import annotations

from typing import ClassVar, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from chartloom.storage.pointer import resolve_model
from chartloom.training.settings import RecipeSettings, Section

TINY = "tiny/"
WARM_UP = "sft"  # the stage of a GRPO recipe that is supervised


class Lora(Section):
    rank: int = Field(16, ge=1)
    alpha: float = Field(32, gt=0)
    dropout: float = Field(0, ge=0, lt=1)


class BackboneSettings(RecipeSettings):
    model: str = Field(min_length=1, description="A hub name, a folder, an s3:// prefix, @POINTER or tiny/FAMILY.")
    lora: Lora | None = Field(None, description="Train LoRA on the language model, instead of its weights.")
    image_pixels: int | None = Field(None, ge=56 * 56, description="About how many pixels the model sees of a picture.")
    processor: dict[str, JsonValue] = Field({}, description="Other settings of the picture processor.")

    _pinned = field_validator("model")(lambda model: resolve_model(model))

    def models(self) -> dict[str, str]:
        return {"model": self.model}


class SimVecSettings(BackboneSettings):
    setting: Literal["answer_only", "with_steps", "simvec_and_steps"] = Field(
        "simvec_and_steps", description="What the model learns to reply."
    )


class GrpoSettings(BackboneSettings):
    FREE: ClassVar[frozenset[str]] = BackboneSettings.FREE | {"vllm_memory"}

    completions: int = Field(8, ge=2, description="For each prompt. `batch_size` counts prompts.")
    max_completion_tokens: int = Field(2048, ge=1)
    temperature: float = Field(1, gt=0)
    kl_weight: float = Field(0.04, ge=0, description="Of the distance from the starting model. 0 loads no copy of it.")
    rollouts: Literal["vllm", "transformers"] = Field("transformers", description="What writes the completions.")
    vllm_memory: float = Field(0.35, gt=0, lt=1, description="The share of each GPU that vLLM takes while it is awake.")
    rewards: Section = Section()

    @model_validator(mode="after")
    def _can_write_completions(self) -> Self:
        if self.rollouts == "vllm" and (self.image_pixels or self.processor):
            raise ValueError("vLLM takes the starting model's own processor; leave out image_pixels and processor")
        if self.max_completion_tokens >= self.max_length:
            raise ValueError("max_length must exceed max_completion_tokens, since it holds the prompt too")
        return self


class ReasonerRewards(Section):
    accuracy: float = Field(default=1, ge=0)
    format: float = Field(default=0.5, ge=0)
    length: float = Field(default=0.25, ge=0)


class ReasonerGrpoSettings(GrpoSettings):
    rewards: ReasonerRewards = Field(ReasonerRewards(), description="The weight of each.")
    concise_tokens: int = Field(512, ge=1, description="Beyond this many, the reward for length falls.")
    tolerance: float = Field(0, ge=0, description="How far a number may be off. At least 0.05 where `exact` is false.")


class CodeRewards(Section):
    execution: float = Field(default=0.5, ge=0)
    agreement: float = Field(default=1, ge=0)


class Chart2CodeGrpoSettings(GrpoSettings):
    rewards: CodeRewards = Field(CodeRewards(), description="The weight of each.")
