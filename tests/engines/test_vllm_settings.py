"""Our settings against vLLM's own classes. They import without a GPU."""

import json

import pytest

from chartloom.engines import EngineConfig, Request
from chartloom.engines.vllm_settings import engine_arguments, sampling_parameters
from chartloom.errors import SetupError

pytest.importorskip("vllm", reason="vLLM is not installed: with its CUDA libraries it takes several gigabytes")


def test_every_gpu_setting_reaches_the_engine(tmp_path):
    (tmp_path / "adapter_config.json").write_text(json.dumps({"r": 8, "rank_pattern": {"q_proj": 24}}))
    config = EngineConfig(engine="vllm:m", tensor_parallel=4, max_images=2, options={"kv_cache_dtype": "fp8"})
    arguments = engine_arguments(config, str(tmp_path), str(tmp_path), sees=True)
    assert (arguments.tensor_parallel_size, arguments.distributed_executor_backend) == (4, "mp")
    assert (arguments.enable_prefix_caching, arguments.max_num_seqs, arguments.kv_cache_dtype) == (True, 128, "fp8")
    assert (arguments.enable_lora, arguments.max_lora_rank, arguments.limit_mm_per_prompt["image"]) == (True, 32, 2)


def test_a_share_of_a_gpu_takes_that_share_of_its_memory(tmp_path):
    arguments = engine_arguments(EngineConfig(engine="vllm:m", gpus=0.5), str(tmp_path), None, sees=False)
    assert arguments.gpu_memory_utilization == 0.45


def test_a_misspelt_option_is_refused():
    with pytest.raises(SetupError, match="did you mean `enforce_eager`"):
        engine_arguments(EngineConfig(engine="vllm:m", options={"enforce_eagre": True}), "m", None, sees=False)


def test_a_request_wins_over_the_config_and_that_over_the_model():
    config, schema = EngineConfig(engine="vllm:m", temperature=0.3, top_p=0.8), {"type": "object"}
    request = Request.of("a", temperature=0.9, seed=3, json_schema=schema)
    chosen = sampling_parameters(config, request, {"temperature": 0.6, "top_p": 0.95, "top_k": 20}, room=100)
    assert (chosen.temperature, chosen.top_p, chosen.top_k, chosen.max_tokens, chosen.seed) == (0.9, 0.8, 20, 100, 3)
    assert chosen.structured_outputs.json == schema
