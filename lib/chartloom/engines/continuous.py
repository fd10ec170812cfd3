"""vLLM, which batches continuously: a request joins the running batch as soon as another leaves it."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from itertools import count
from typing import Any

from chartloom.engines.chat import Chat, first_line, loading
from chartloom.engines.config import EngineConfig
from chartloom.engines.images import images_of
from chartloom.engines.interface import Reply, Request
from chartloom.engines.loops import is_stuck
from chartloom.engines.queueing import QueuedEngine
from chartloom.engines.replies import Ending, judge, opens_thought, too_long
from chartloom.engines.vllm_settings import engine_arguments, one_line, sampling_parameters
from chartloom.engines.weights import fetched, stated
from chartloom.errors import SetupError

_LOOP_CHECK_CHARACTERS = 128
_TAG_TOKENS = 64
_NOT_IN_VLLM = ("charluma", "chartadapter")
_ENVIRONMENT = {
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_HOST_IP": "127.0.0.1",  # a replica's processes share one machine
    "VLLM_WORKER_MULTIPROC_METHOD": "spawn",  # this process has threads
}


class VllmEngine(QueuedEngine):
    def __init__(self, config: EngineConfig) -> None:
        if stated(config.model, "config.json", "model_type") in _NOT_IN_VLLM:
            raise SetupError(f"{config}: vLLM does not have this architecture; use transformers:{config.model}")
        os.environ.update(_ENVIRONMENT | os.environ)
        with loading(config):
            from vllm.lora.request import LoRARequest
            from vllm.v1.engine.async_llm import AsyncLLM

            model, lora = fetched(config.model), config.lora and fetched(config.lora)
            self._chat = Chat(model, config, trust_remote_code=bool(config.options.get("trust_remote_code")))
            self._lora = LoRARequest("adapter", 1, lora) if lora else None
            self._llm: Any = AsyncLLM.from_engine_args(engine_arguments(config, model, lora, self._chat.sees))
        self._defaults = self._llm.model_config.get_diff_sampling_param()
        self._numbers = count()
        self._prompt_thread = ThreadPoolExecutor(1)
        super().__init__(config, config.capacity)

    async def _release(self) -> None:
        self._prompt_thread.shutdown(cancel_futures=True)
        self._llm.shutdown()

    async def _attempt(self, request: Request) -> Reply:
        from vllm.exceptions import VLLMClientError

        text, prompt = await self._loop.run_in_executor(self._prompt_thread, self._prompt, request)
        context = self._llm.model_config.max_model_len
        try:
            if len(prompt["prompt_token_ids"]) < context:
                (prompt,) = await self._llm.renderer.render_cmpl_async([prompt])  # adds the pictures' tokens
            if (tokens := len(prompt["prompt_token_ids"])) >= context:
                return too_long(tokens, context)
            parameters = sampling_parameters(self.config, request, self._defaults, room=context - tokens)
            output, written, ending = await self._stream(prompt, parameters)
            if (tags := request.final_tags) and ending == "stop" and tags[0] not in output:
                output, written, ending = await self._fill_tags(request, f"{output}\n{tags[0]}", written, tags[1])
        except Exception as error:
            cause = first_line(error.__cause__ or error)
            if self._llm.errored:
                raise SetupError(
                    f"{self.config}: the engine died; the same command goes on from here: {cause}"
                ) from None
            if isinstance(error, VLLMClientError | ValueError):
                return Reply(failure="bad_request", reason=f"vLLM refused the request: {cause}")
            return Reply(failure="error", reason=f"vLLM failed: {cause}")
        return judge(Reply(output, "", tokens, written), ending, request, opens_thought(text))

    async def _fill_tags(self, request: Request, begun: str, written: int, closing: str) -> tuple[str, int, Ending]:
        """The same turn goes on, from the prefix cache, to the end of a line."""
        _, prompt = await self._loop.run_in_executor(self._prompt_thread, self._prompt, request, begun)
        (prompt,) = await self._llm.renderer.render_cmpl_async([prompt])
        parameters = sampling_parameters(self.config, request, self._defaults | one_line(), _TAG_TOKENS)
        inside, tokens, ending = await self._stream(prompt, parameters)
        return begun + inside + closing, written + tokens, ending

    def _prompt(self, request: Request, begun: str = "") -> tuple[str, dict[str, Any]]:
        text, images = self._chat.prompt(request) + begun, images_of(request, self.config)
        return text, {"prompt_token_ids": self._chat.token_ids(text)} | (
            {"multi_modal_data": {"image": images}} if images else {}
        )

    async def _stream(self, prompt: object, parameters: object) -> tuple[str, int, Ending]:
        """Leaving the stream early aborts the request, which frees its place in the batch."""
        text, tokens, checked, finish = "", 0, 0, None
        stream = self._llm.generate(prompt, parameters, str(next(self._numbers)), lora_request=self._lora)
        async with aclosing(stream):
            async for step in stream:
                (piece,) = step.outputs
                text, tokens, finish = text + piece.text, tokens + len(piece.token_ids), piece.finish_reason
                if not finish and len(text) - checked > _LOOP_CHECK_CHARACTERS:
                    if is_stuck(text):
                        return text, tokens, "loop"
                    checked = len(text)
        if finish not in ("stop", "length"):
            raise RuntimeError(f"the request ended with {finish!r}")
        return text, tokens, "stop" if finish == "stop" else "length"
