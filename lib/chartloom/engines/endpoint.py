"""Any server that speaks OpenAI's chat completions."""

from __future__ import annotations

import asyncio
import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import openai

from chartloom.engines.config import EngineConfig
from chartloom.engines.credentials import endpoint_of
from chartloom.engines.images import data_url, images_of
from chartloom.engines.interface import Reply, Request
from chartloom.engines.queueing import QueuedEngine
from chartloom.engines.replies import Ending, judge
from chartloom.errors import SetupError

_FIRST_WAIT, _LONGEST_WAIT = 0.5, 30.0  # seconds
_LONGEST_PAUSE = 900.0  # a server that asks for more stops the job, which can be resumed
_CONNECT_SECONDS = 10.0
_CHARACTERS_PER_TOKEN = 4  # for a server that reports no usage
_SET_UP_FAULTS = {
    401: "the key was refused",
    402: "the account has no credit",
    403: "access was denied",
    404: "there is no such model or path",
}
_ENDINGS: dict[str, Ending] = {"length": "length", "content_filter": "refusal"}
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too long|maximum model length|max_model_len", re.IGNORECASE)
_FILTERED = re.compile(r"content[ _](?:filter|policy|management)|moderation|flagged|invalid_prompt", re.IGNORECASE)


class EndpointEngine(QueuedEngine):
    def __init__(self, config: EngineConfig) -> None:
        url, self._key = endpoint_of(config)
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        # The client's own retries pause only the request that was refused, while the others go on asking.
        self._client = openai.AsyncOpenAI(
            base_url=url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(config.timeout_seconds, connect=_CONNECT_SECONDS),
        )
        self._limit_name = "max_tokens"
        self._paused_until = 0.0
        super().__init__(config, config.capacity)

    async def _release(self) -> None:
        await self._client.close()

    async def _attempt(self, request: Request) -> Reply:
        has_images = any(message.images for message in request.messages)
        body = await asyncio.to_thread(self._body, request) if has_images else self._body(request)
        tries = 0
        while True:
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            self._check_alive()
            answered, limit_name = self._answered, self._limit_name
            try:
                limit = {limit_name: request.max_tokens or self.config.max_tokens}
                completion = await self._client.post("/chat/completions", body=body | limit, cast_to=object)
                return _reply(completion, request)
            except openai.APIStatusError as error:
                if (error.param, error.code) == ("max_tokens", "unsupported_parameter") and limit_name == error.param:
                    self._limit_name = "max_completion_tokens"  # OpenAI's reasoning models; few other servers know it
                    continue
                reply, is_throttled = self._rejection(error), error.status_code == 429
                self._pause(_asked_wait(error.response.headers))
            except openai.APITimeoutError:
                reason = f"{self._host} gave no reply in time; `timeout_seconds` sets the limit"
                reply, is_throttled = Reply(failure="error", reason=reason), False
                tries = max(tries, self.config.retries - 1)  # each further try may be billed
            except openai.APIConnectionError as error:
                reason = self._without_key(f"{self._host} cannot be reached ({error.__cause__ or error})")
                reply, is_throttled = Reply(failure="error", reason=reason), False
            except (LookupError, TypeError, AttributeError, ValueError):
                reply, is_throttled = Reply(failure="error", reason=f"{self._host} sent no chat completion"), False
            if not reply.may_pass or (tries >= self.config.retries and not is_throttled):
                return reply
            await asyncio.sleep(min(_FIRST_WAIT * 2**tries, _LONGEST_WAIT) * random.uniform(0.75, 1))
            # A rate limit under which other requests pass is only a queue. One that lets none pass is no row's fault.
            if is_throttled and self._answered > answered:
                continue
            if (tries := tries + 1) > self.config.retries:
                raise SetupError(f"{self.config}: {reply.reason}")

    def _body(self, request: Request) -> dict[str, Any]:
        images = iter(images_of(request, self.config))
        messages = []
        for message in request.messages:
            parts = [{"type": "image_url", "image_url": {"url": data_url(next(images))}} for _ in message.images]
            content = [*parts, {"type": "text", "text": message.text}] if parts else message.text
            messages.append({"role": message.role, "content": content})
        schema = request.json_schema
        optional = {
            "temperature": self.config.temperature if request.temperature is None else request.temperature,
            "top_p": self.config.top_p,
            "seed": request.seed or None,
            "chat_template_kwargs": self.config.template or None,
            "response_format": schema and {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
        }
        given = {name: value for name, value in optional.items() if value is not None}
        return self.config.options | {"model": self.config.model, "messages": messages} | given

    def _rejection(self, error: openai.APIStatusError) -> Reply:
        detail = error.body.get("message") or error.body if isinstance(error.body, dict) else error.body
        said = f"{self._host} answered {error.status_code}: {self._without_key(' '.join(str(detail).split()))[:300]}"
        if error.status_code < 500 and _FILTERED.search(f"{error.code} {said}"):
            return Reply(failure="refused", reason=f"the request was refused: {said}")
        status = 402 if error.code == "insufficient_quota" else error.status_code
        if fault := _SET_UP_FAULTS.get(status):
            raise SetupError(f"{self.config}: {fault}: {said}")
        if status in (408, 409, 429) or status >= 500:
            return Reply(failure="error", reason=said)
        if status == 413 or _TOO_LONG.search(f"{error.code} {said}"):
            return Reply(failure="too_long", reason=f"the prompt is too long: {said}")
        return Reply(failure="bad_request", reason=said)

    def _pause(self, seconds: float) -> None:
        if seconds > _LONGEST_PAUSE:
            raise SetupError(f"{self.config}: {self._host} asks to be left alone for {seconds:,.0f} s; run again then")
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text


def _asked_wait(headers: Mapping[str, str]) -> float:
    """Retry-After is in seconds, or a date."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0.0


def _reply(completion: Any, request: Request) -> Reply:
    choice = completion["choices"][0]
    message, usage = choice["message"], completion.get("usage") or {}
    text = message.get("refusal") or message.get("content") or ""
    reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
    asked = sum(len(message.text) for message in request.messages)
    raw = Reply(
        text.encode(errors="replace").decode(),  # JSON can spell half a character, which no table can hold
        reasoning.encode(errors="replace").decode(),
        int(usage.get("prompt_tokens") or asked // _CHARACTERS_PER_TOKEN),
        int(usage.get("completion_tokens") or len(text + reasoning) // _CHARACTERS_PER_TOKEN),
    )
    return judge(
        raw, "refusal" if message.get("refusal") else _ENDINGS.get(choice.get("finish_reason"), "stop"), request
    )
