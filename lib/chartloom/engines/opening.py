"""From settings to a running engine."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

from chartloom.engines.config import EngineConfig, Kind
from chartloom.engines.interface import Engine
from chartloom.errors import SetupError

_ENGINES: dict[Kind, tuple[str, str]] = {
    "openai": ("endpoint", "EndpointEngine"),
    "transformers": ("batched", "TransformersEngine"),
    "vllm": ("continuous", "VllmEngine"),
}
_EXTRAS: dict[Kind, tuple[str, tuple[str, ...]]] = {
    "transformers": ("models", ("torch", "transformers")),
    "vllm": ("vllm", ("vllm",)),
}


def check_engine(config: EngineConfig) -> None:
    """Raises SetupError where this machine lacks what the engine needs. It loads and contacts nothing."""
    extra, modules = _EXTRAS.get(config.kind, ("", ()))
    if missing := [module for module in modules if find_spec(module) is None]:
        raise SetupError(
            f"{config}: this needs {' and '.join(missing)}; install the `{extra}` extra: pip install '.[{extra}]'"
        )
    if config.kind == "openai":
        from chartloom.engines.credentials import endpoint_of

        endpoint_of(config)


def open_engine(config: EngineConfig | str) -> Engine:
    """Loads the model, or prepares the client. Raises SetupError where that cannot be done."""
    config = EngineConfig.model_validate(config)
    check_engine(config)
    module, name = _ENGINES[config.kind]
    engine: Engine = getattr(import_module(f"chartloom.engines.{module}"), name)(config)
    return engine
