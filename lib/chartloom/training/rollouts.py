"""GRPO's completions, written by the model as it is now. Either way they are written on the worker's own device."""

from __future__ import annotations

import os
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any
from zlib import crc32

import torch
from transformers import GenerationConfig

from chartloom.errors import SetupError
from chartloom.training.backbone import Backbone, Prompt
from chartloom.training.backbone_settings import GrpoSettings
from chartloom.training.recipe import Step

Group = list[list[int]]  # the tokens of one prompt's completions


class TransformersRollouts:
    """A prompt's completions depend on the seed and the step, but not on the worker."""

    def __init__(self, model: Any, backbone: Backbone, settings: GrpoSettings) -> None:
        self._model, self._backbone, self._settings = model, backbone, settings

    def write(self, prompts: Sequence[Prompt], step: Step) -> list[Group]:
        return [self._group(prompt, step) for prompt in prompts]

    def _group(self, prompt: Prompt, step: Step) -> Group:
        settings, end = self._settings, self._backbone.turn_end[-1]
        # Every filter is named, since the model's own would draw from another distribution than the one that learns.
        sampling = GenerationConfig(  # type: ignore[no-untyped-call]
            do_sample=True,
            temperature=settings.temperature,
            top_k=0,
            top_p=1.0,
            repetition_penalty=1.0,
            max_new_tokens=settings.max_completion_tokens,
            eos_token_id=end,
            pad_token_id=end,
            suppress_tokens=self._backbone.placeholders,
            use_cache=True,
        )
        inputs = self._backbone.inputs(self._model, [(prompt, ())] * settings.completions, step)
        inputs["attention_mask"] = torch.ones_like(inputs["input_ids"])
        torch.manual_seed(hash((settings.seed, step.number, crc32(prompt.picture), *prompt.ids)))
        written = self._model.generate(**inputs, generation_config=sampling, synced_gpus=step.is_sharded)
        return [ids[: ids.index(end) + 1] if end in ids else ids for ids in written[:, len(prompt.ids) :].tolist()]


class VllmRollouts:
    """TRL's vLLM beside each worker, on that worker's GPU. It gets the weights for each step, and then sleeps."""

    def __init__(self, model: Any, backbone: Backbone, settings: GrpoSettings, step: Step) -> None:
        os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
        from trl.generation.vllm_generation import VLLMGeneration

        self._backbone, self._completions = backbone, settings.completions
        torch.cuda.empty_cache()
        self._vllm: Any = VLLMGeneration(
            model,
            _as_accelerator(step),
            backbone.processor,
            mode="colocate",
            gpu_memory_utilization=settings.vllm_memory,
            max_model_length=settings.max_length,
            max_num_seqs=settings.completions * step.stage.batch_size // step.world.size,
            enable_sleep_mode=step.world.device.type == "cuda",
            temperature=settings.temperature,
            max_completion_length=settings.max_completion_tokens,
            generation_kwargs={
                "logit_bias": dict.fromkeys(backbone.placeholders, -100),
                "stop_token_ids": backbone.turn_end[-1:],
            },
        )

    def write(self, prompts: Sequence[Prompt], step: Step) -> list[Group]:
        asked = [(self._backbone.chat.token_ids(each.text), [self._backbone.image(each.picture)]) for each in prompts]
        ids, images = zip(*(each for each in asked for _ in range(self._completions)), strict=True)
        self._vllm.sync_weights()
        seen, completions, *_ = self._vllm.generate(list(ids), list(images), self._completions)
        self._vllm.sleep()
        if [list(each) for each in seen[:: self._completions]] != [prompt.ids for prompt in prompts]:
            raise SetupError(
                "vLLM gives the pictures other tokens than transformers does; set `rollouts: transformers`"
            )
        starts = range(0, len(completions), self._completions)
        return [[list(each) for each in completions[start : start + self._completions]] for start in starts]


def _as_accelerator(step: Step) -> Any:
    """What TRL asks of `accelerate`, which this loop does not use."""
    world = step.world
    return SimpleNamespace(
        device=world.device,
        process_index=world.rank,
        local_process_index=world.local_rank,  # by which vLLM picks its GPU
        num_processes=world.size,
        is_main_process=world.leads,
        wait_for_everyone=lambda: world.collect(None),
        state=SimpleNamespace(deepspeed_plugin=SimpleNamespace(zero_stage=3) if step.is_sharded else None),
    )
