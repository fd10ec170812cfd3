"""What all engines share: a queue of bounded concurrency, and the question of whose fault a failure is."""

from __future__ import annotations

import asyncio
import threading
from abc import abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

from chartloom.engines.config import EngineConfig
from chartloom.engines.images import blank_picture
from chartloom.engines.interface import Engine, Message, Reply, Request
from chartloom.errors import InputError, SetupError

_FAULTS = ("error", "bad_request", "too_long")
_PROBE = "Reply with the word OK."


class QueuedEngine(Engine):
    """Requests run as coroutines in a thread of the engine's own, so that a freed place is taken at once."""

    def __init__(self, config: EngineConfig, places: int) -> None:
        super().__init__(config)
        self._places = asyncio.Semaphore(places)
        self._probing = asyncio.Lock()
        self._answered = 0
        self._probes = 0
        self._death: SetupError | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="engine", daemon=True)
        self._thread.start()

    @abstractmethod
    async def _attempt(self, request: Request) -> Reply:
        """May raise InputError for a request that is unfit to be sent, or SetupError."""

    async def _release(self) -> None:
        """Frees what the engine holds."""

    def submit(self, requests: Sequence[Request]) -> list[Future[Reply]]:
        return [asyncio.run_coroutine_threadsafe(self._serve(request), self._loop) for request in requests]

    def close(self) -> None:
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _shut_down(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._release()

    async def _serve(self, request: Request) -> Reply:
        async with self._places:
            try:
                self._check_alive()
                reply = await self._attempt(request)
                if reply.failure not in _FAULTS:
                    self._answered += 1
                elif reply.failure == "error" or not self._answered:
                    reply = await self._blame(request, reply)
            except InputError as error:
                return Reply(failure="bad_request", reason=str(error))
            except SetupError as error:
                self._death = self._death or error
                raise SetupError(str(self._death)) from None
            return reply

    async def _blame(self, request: Request, reply: Reply) -> Reply:
        """Sends a harmless request with the same settings. If that fails too, no row is at fault, and none is spent."""
        probes = self._probes
        async with self._probing:
            self._check_alive()
            if self._probes > probes:  # one has passed since this request failed
                return reply
            images = [blank_picture()] if any(message.images for message in request.messages) else []
            probe = await self._attempt(replace(request, messages=[Message("user", _PROBE, images)]))
            if probe.failure in _FAULTS:
                self._death = SetupError(f"{self.config}: even a trivial request fails: {probe.reason}")
                raise self._death
            self._probes += 1
            self._answered += 1
        return replace(
            reply,
            prompt_tokens=reply.prompt_tokens + probe.prompt_tokens,
            completion_tokens=reply.completion_tokens + probe.completion_tokens,
        )

    def _check_alive(self) -> None:
        if self._death:
            raise SetupError(str(self._death))
