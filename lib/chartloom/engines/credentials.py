"""Where an endpoint is, and the key that goes to it."""

from __future__ import annotations

import os

from chartloom.engines.config import EngineConfig
from chartloom.errors import SetupError

_BASE_URL, _API_KEY = "OPENAI_BASE_URL", "OPENAI_API_KEY"
_OPENAI = "https://api.openai.com/v1"


def variables_of(config: EngineConfig) -> list[str]:
    """The environment variables that the engine reads, for a job to hand to its workers."""
    return [_BASE_URL, config.api_key_env or _API_KEY] if config.kind == "openai" else ["HF_TOKEN"]


def endpoint_of(config: EngineConfig) -> tuple[str, str | None]:
    """The address and the key. $OPENAI_API_KEY belongs to $OPENAI_BASE_URL, and goes to no other address unasked."""
    shared_url = os.environ.get(_BASE_URL) or _OPENAI
    url = config.base_url or shared_url
    if config.api_key_env:
        if not os.environ.get(config.api_key_env):
            # The name is not repeated, since what was given may be the key itself.
            raise SetupError(f"{config}: `api_key_env` must name an environment variable that is set")
        return url, os.environ[config.api_key_env].strip()
    key = os.environ.get(_API_KEY, "").strip() if url.rstrip("/") == shared_url.rstrip("/") else ""
    if not key and url == _OPENAI:
        raise SetupError(f"{config}: set {_BASE_URL} to your endpoint, or {_API_KEY} to use OpenAI's")
    return url, key or None
