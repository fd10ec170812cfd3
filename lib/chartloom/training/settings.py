"""What a recipe's YAML may say. Each method extends `RecipeSettings` with its own fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

StageName = Annotated[str, Field(pattern=r"^[\w-]+$")]  # it names a folder
Tracker = Literal["tensorboard", "wandb", "mlflow", "comet_ml", "clearml", "aim", "dvclive", "swanlab", "trackio"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class StageSettings(Section):
    """What is left out is the recipe's."""

    trainable: list[str] = Field(default=["*"], description="Globs for the names of the parameters that learn.")
    skip: bool = Field(default=False, description="Leave this stage out.")
    data: list[str] | None = Field(default=None, min_length=1, description="Its own data, instead of the run's.")
    learning_rate: float | None = Field(default=None, gt=0)
    epochs: int | None = Field(default=None, ge=1)
    steps: int | None = Field(default=None, ge=1)
    batch_size: int | None = Field(default=None, ge=1)
    whole_batch: bool = Field(default=False, description="Never accumulate gradients, as a contrastive loss needs.")


@dataclass(frozen=True)
class Stage:
    """A stage with nothing left out. `steps`, where it is set, counts instead of `epochs`."""

    name: str
    trainable: list[str]
    data: list[str] | None
    learning_rate: float
    epochs: int
    steps: int | None
    batch_size: int
    whole_batch: bool


class RecipeSettings(Section):
    # These change how fast a run goes, or what it reports, but not what it learns. A resumed run may change them.
    FREE: ClassVar[frozenset[str]] = frozenset(
        {"micro_batch_size", "zero", "gradient_checkpointing", "vision_cache_gb"}
        | {"checkpoint_steps", "checkpoint_minutes", "validation_steps", "validation_examples", "report_to"}
    )

    stages: dict[StageName, StageSettings] = Field({"train": StageSettings()}, description="In the order of running.")
    learning_rate: float = Field(1e-5, gt=0, description="The peak rate of AdamW.")
    epochs: int = Field(1, ge=1)
    steps: int | None = Field(None, ge=1, description="Train for this many steps, instead of for `epochs`.")
    batch_size: int = Field(8, ge=1, description="Examples in one step, over all workers.")
    schedule: Literal["cosine", "linear", "constant"] = Field("cosine", description="The rate after the warm-up.")
    warmup: float = Field(0.03, ge=0, lt=1, description="The share of a stage in which the rate rises.")
    weight_decay: float = Field(0, ge=0, description="For matrices only, not for biases and norms.")
    max_grad_norm: float = Field(1, gt=0)
    max_length: int = Field(4096, ge=2, description="Longer examples are dropped and counted.")
    length_pool: int = Field(16, ge=1, description="How many batches are sorted by length together.")
    precision: Literal["auto", "bfloat16", "float32"] = Field("auto", description="auto: bfloat16 on a GPU only.")
    seed: int = Field(0, ge=0)

    micro_batch_size: int = Field(1, ge=1, description="The most examples in one pass on one worker.")
    zero: Literal[2, 3] = Field(2, description="DeepSpeed's ZeRO stage, where there are several workers.")
    gradient_checkpointing: bool | None = Field(None, description="Default: from a billion parameters up.")
    vision_cache_gb: float = Field(2, ge=0, description="Each worker's memory for the vision tower's output.")
    checkpoint_steps: int | None = Field(None, ge=1, description="Also save a checkpoint every so many steps.")
    checkpoint_minutes: float = Field(30, gt=0)
    validation_steps: int | None = Field(None, ge=1, description="Default: once an epoch.")
    validation_examples: int = Field(256, ge=0, description="The most that are taken from the validation split.")
    report_to: list[Tracker] = Field(["tensorboard"], description="Where metrics go, beside metrics.jsonl.")

    @model_validator(mode="after")
    def _trains_something(self) -> Self:
        if not self.planned_stages():
            raise ValueError("every stage is skipped")
        return self

    def planned_stages(self) -> list[Stage]:
        return [
            Stage(
                name,
                stage.trainable,
                stage.data,
                stage.learning_rate or self.learning_rate,
                stage.epochs or self.epochs,
                stage.steps or (None if stage.epochs else self.steps),
                stage.batch_size or self.batch_size,
                stage.whole_batch,
            )
            for name, stage in self.stages.items()
            if not stage.skip
        ]

    def models(self) -> dict[str, str]:
        """The pretrained models that it starts from, by role, for run.json and the model card."""
        return {}

    def affecting_results(self) -> dict[str, Any]:
        values = self.model_dump(mode="json", exclude=set(self.FREE))
        stages = values.pop("stages")
        of_stages = {f"stages.{name}.{key}": value for name, stage in stages.items() for key, value in stage.items()}
        return values | {"stages": list(stages)} | of_stages
