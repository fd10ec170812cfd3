"""Our settings in vLLM's own classes, which refuse a name that they do not know."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from chartloom.engines.config import EngineConfig
from chartloom.engines.interface import Request
from chartloom.errors import SetupError

_LONGEST_THAT_FITS = -1


def engine_arguments(config: EngineConfig, model: str, lora: str | None, sees: bool) -> Any:
    from vllm.engine.arg_utils import AsyncEngineArgs

    known = [field.name for field in fields(AsyncEngineArgs)]
    for name in config.options.keys() - known:
        hint = "".join(f"; did you mean `{close}`?" for close in get_close_matches(name, known, n=1))
        raise SetupError(f"{config}: vLLM has no option `{name}`{hint}")
    arguments: dict[str, Any] = {
        "model": model,
        "dtype": config.dtype,
        "max_model_len": config.context_tokens or _LONGEST_THAT_FITS,
        "max_num_seqs": config.capacity,
        "tensor_parallel_size": config.tensor_parallel,
        "enable_prefix_caching": True,
    }
    if config.tensor_parallel > 1:  # the actor holds all the GPUs, so vLLM must not ask Ray for more
        arguments["distributed_executor_backend"] = "mp"
    if 0 < config.gpus_each < 1:  # Ray only counts shares; it does not keep a process within its own
        arguments["gpu_memory_utilization"] = round(0.9 * config.gpus_each, 3)
    if sees:
        arguments["limit_mm_per_prompt"] = {"image": config.max_images, "video": 0}
    if lora:
        arguments |= {"enable_lora": True, "max_lora_rank": _rank_for(lora)}
    return AsyncEngineArgs(**arguments | config.options)


def sampling_parameters(config: EngineConfig, request: Request, defaults: Mapping[str, Any], room: int) -> Any:
    """`defaults` are those of the model's generation config."""
    from vllm.sampling_params import RequestOutputKind, SamplingParams, StructuredOutputsParams

    chosen = {
        "temperature": config.temperature if request.temperature is None else request.temperature,
        "top_p": config.top_p,
        "max_tokens": min(request.max_tokens or config.max_tokens, room),
        "seed": request.seed,
        "structured_outputs": StructuredOutputsParams(json=dict(request.json_schema)) if request.json_schema else None,
        "output_kind": RequestOutputKind.DELTA,
    }
    return SamplingParams(**{**defaults, **{name: value for name, value in chosen.items() if value is not None}})


def one_line() -> dict[str, Any]:
    """Sampling parameters for some text that ends at a line break or a tag."""
    from vllm.sampling_params import StructuredOutputsParams

    return {"stop": ["\n", "<"], "structured_outputs": StructuredOutputsParams(regex=r"[^<\n]+([<\n].*)?")}


def _rank_for(lora: str) -> int:
    """vLLM sets memory aside for one of a few ranks, and refuses an adapter above it."""
    from huggingface_hub import hf_hub_download
    from vllm.config.lora import MaxLoRARanks

    name = "adapter_config.json"
    adapter = json.loads((Path(lora, name) if Path(lora).is_dir() else Path(hf_hub_download(lora, name))).read_text())
    rank = max([adapter["r"], *(adapter.get("rank_pattern") or {}).values()])
    return int(next((allowed for allowed in get_args(MaxLoRARanks) if allowed >= rank), rank))
