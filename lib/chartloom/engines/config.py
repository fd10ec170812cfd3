"""An engine's settings. Wherever a config takes them, the string `KIND:MODEL` alone will do."""

from __future__ import annotations

from typing import Any, Literal, Self, cast, get_args
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from chartloom.storage.pointer import resolve_model

Kind = Literal["vllm", "transformers", "openai"]

_RETRY_TEMPERATURE = 0.7
_CAPACITY: dict[Kind, int] = {"vllm": 128, "transformers": 8, "openai": 16}
_ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("base_url", "api_key_env", "timeout_seconds", "retries"), ("openai",)),
    **dict.fromkeys(("lora", "dtype", "context_tokens", "gpus", "cpus", "nodes"), ("vllm", "transformers")),
    "tensor_parallel": ("vllm",),
}
_AFFECT_REPLIES = (
    "max_tokens",
    "temperature",
    "top_p",
    "context_tokens",
    "max_image_pixels",
    "lora",
    "template",
    "options",
)


class EngineConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    engine: str = Field(description="vllm:MODEL, transformers:MODEL or openai:MODEL.")
    max_tokens: int = Field(default=4096, ge=1, description="The longest reply, reasoning included.")
    temperature: float | None = Field(
        default=None, ge=0, description="0 takes the likeliest token. Default: the model's."
    )
    top_p: float | None = Field(default=None, gt=0, le=1, description="Nucleus sampling. Default: the model's.")
    concurrency: int | None = Field(
        default=None,
        ge=1,
        description="Requests at once in each replica. Default: vllm 128, openai 16, transformers 8.",
    )
    replicas: int = Field(default=1, ge=1, description="How many copies of the engine a job runs.")
    max_images: int = Field(default=1, ge=0, description="The most pictures in one request.")
    max_image_pixels: int = Field(default=2_000_000, ge=1024, description="Larger pictures are scaled down to this.")
    template: dict[str, JsonValue] = Field(
        default={}, description="Variables of the chat template, such as enable_thinking."
    )
    options: dict[str, JsonValue] = Field(
        default={},
        description="Passed on: to vLLM's EngineArgs, to the transformers processor, or in each request's body.",
    )

    base_url: str | None = Field(default=None, description="The endpoint. Default: $OPENAI_BASE_URL.")
    api_key_env: str | None = Field(
        default=None, description="The variable that holds the key. Default: OPENAI_API_KEY."
    )
    timeout_seconds: float = Field(default=600, gt=0, description="How long to wait for one reply.")
    retries: int = Field(default=6, ge=0, description="Further tries after a server error or a lost connection.")

    gpus: float | None = Field(
        default=None,
        ge=0,
        description="GPUs for each replica. Default: vllm tensor_parallel, transformers 1 if there is one.",
    )
    cpus: float | None = Field(default=None, ge=0, description="CPUs for each replica. Default: 1, or 0 beside a GPU.")
    nodes: dict[str, str] = Field(default={}, description="Ray node labels that a replica's node must have.")
    tensor_parallel: int = Field(default=1, ge=1, description="How many GPUs the model is split over.")
    lora: str | None = Field(default=None, description="A LoRA adapter: a hub name, a folder or an s3:// prefix.")
    dtype: Literal["auto", "float32", "float16", "bfloat16"] = Field(
        default="auto", description="The type of the weights."
    )
    context_tokens: int | None = Field(
        default=None, ge=2, description="Prompt and reply together. Default: the model's."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, given: Any) -> Any:
        return {"engine": given} if isinstance(given, str) else given

    @field_validator("engine")
    @classmethod
    def _has_kind_and_model(cls, engine: str) -> str:
        kind, _, model = engine.partition(":")
        if kind not in get_args(Kind) or not model.strip():
            raise ValueError("an engine is vllm:MODEL, transformers:MODEL or openai:MODEL")
        # A pointer is followed here, once, so that all replicas load one model and a job's settings name it.
        return engine if kind == "openai" else f"{kind}:{resolve_model(model)}"

    @field_validator("base_url")
    @classmethod
    def _is_plain_url(cls, url: str | None) -> str | None:
        if url is not None and (urlsplit(url).scheme not in ("http", "https") or "@" in urlsplit(url).netloc):
            raise ValueError("give an http:// or https:// address with no password in it")
        return url

    @model_validator(mode="after")
    def _fits_kind(self) -> Self:
        for name, kinds in _ONLY_FOR.items():
            if self.kind not in kinds and getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"`{name}` is a setting of {' and '.join(kinds)} engines only")
        if self.tensor_parallel > 1 and self.gpus_each != self.tensor_parallel:
            raise ValueError("with tensor_parallel, `gpus` must be the same number")
        return self

    def __str__(self) -> str:
        return self.engine

    @property
    def kind(self) -> Kind:
        return cast(Kind, self.engine.partition(":")[0])

    @property
    def model(self) -> str:
        return self.engine.partition(":")[2]

    @property
    def capacity(self) -> int:
        return self.concurrency or _CAPACITY[self.kind]

    @property
    def gpus_each(self) -> float:
        return self.gpus if self.gpus is not None else self.tensor_parallel if self.kind == "vllm" else 0

    @property
    def cpus_each(self) -> float:
        """An endpoint's client only waits. A GPU replica asks for none, so that CPU stages cannot crowd it out."""
        return self.cpus if self.cpus is not None else 0 if self.kind == "openai" or self.gpus_each else 1

    @property
    def retry_temperature(self) -> float | None:
        """For asking the same again, which is futile where the likeliest token is always taken."""
        may_be_greedy = self.temperature == 0 or (self.temperature is None and self.kind == "transformers")
        return _RETRY_TEMPERATURE if may_be_greedy else None

    def settings(self, role: str) -> dict[str, Any]:
        """What replies depend on, under keys that start with `role`. Where and how fast it runs is left out."""
        return {role: self.engine} | {f"{role}.{name}": getattr(self, name) for name in _AFFECT_REPLIES}
