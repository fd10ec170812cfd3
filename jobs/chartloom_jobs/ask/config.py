"""The settings of `chartloom ask`."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from chartloom.engines import EngineConfig
from chartloom.reasoning.code import CoderSetting

DEFAULT_TEACHER = "transformers:Qwen/Qwen3-4B-Instruct-2507"


class AskConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    teacher: EngineConfig = Field(
        EngineConfig(engine=DEFAULT_TEACHER, dtype="bfloat16"), description="The model that reasons."
    )
    show: Literal["code", "picture"] | None = Field(
        None, description="What that model is given. Default: the picture for a reasoner recipe's model, else the code."
    )
    coder: CoderSetting = Field(None, description="`geometry`, or a model that writes a picture's code.")
    coder_retries: int = Field(1, ge=0, description="Further tries of a coder model, with the error fed back.")
    page: int | None = Field(None, ge=1, description="Use only the charts of this page, slide or sheet.")
    chart: int | None = Field(None, ge=1, description="Use only this chart, counted in the file or on `page`.")
    password_env: str | None = Field(None, description="The variable that holds the password of an encrypted file.")
