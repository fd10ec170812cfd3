"""A transformers model, on CPU or GPU, that answers requests in batches."""

from __future__ import annotations

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from chartloom.engines.chat import loading
from chartloom.engines.config import EngineConfig
from chartloom.engines.decoding import Decoder, Prompt
from chartloom.engines.interface import Reply, Request
from chartloom.engines.queueing import QueuedEngine

_BATCHES_IN_VIEW = 4  # prompts of like length are picked from this many, since padding costs as much as text
_GATHER_SECONDS = 0.02


@dataclass(eq=False)
class _Waiting:
    prompt: Prompt
    reply: asyncio.Future[Reply]


class TransformersEngine(QueuedEngine):
    def __init__(self, config: EngineConfig) -> None:
        with loading(config):
            self._decoder = Decoder(config)
        self._model_thread = ThreadPoolExecutor(1)  # the tokenizer is no safer to share than the model
        self._waiting: list[_Waiting] = []
        self._runner: asyncio.Task[None] | None = None
        super().__init__(config, config.capacity * _BATCHES_IN_VIEW)

    async def _release(self) -> None:
        self._decoder.is_cancelled = True
        self._model_thread.shutdown(cancel_futures=True)

    async def _attempt(self, request: Request) -> Reply:
        prompt = await self._loop.run_in_executor(self._model_thread, self._decoder.prepare, request)
        if isinstance(prompt, Reply):
            return prompt
        waiting = _Waiting(prompt, self._loop.create_future())
        self._waiting.append(waiting)
        if self._runner is None or self._runner.done():
            self._runner = self._loop.create_task(self._run_batches())
        return await waiting.reply

    async def _run_batches(self) -> None:
        while self._waiting:
            await asyncio.sleep(_GATHER_SECONDS)
            await self._loop.run_in_executor(self._model_thread, bool)  # after the prompts that are being prepared
            oldest = self._waiting[0].prompt
            alike = (each for each in self._waiting if bool(each.prompt.images) == bool(oldest.images))
            batch = sorted(alike, key=lambda each: abs(each.prompt.tokens - oldest.tokens))[: self.config.capacity]
            self._waiting = [each for each in self._waiting if each not in batch]
            prompts = [each.prompt for each in batch]
            replies = await self._loop.run_in_executor(self._model_thread, self._decoder.complete, prompts)
            for each, reply in zip(batch, replies, strict=True):
                if not each.reply.cancelled():
                    each.reply.set_result(reply)
