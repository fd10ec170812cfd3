"""What every engine takes and gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Literal, Self

from chartloom.engines.config import EngineConfig

Failure = Literal["too_long", "cut_off", "looping", "refused", "empty", "malformed", "bad_request", "error"]


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    images: Sequence[bytes] = ()  # picture files; they come before the text


@dataclass(frozen=True, slots=True)
class Request:
    messages: Sequence[Message]
    max_tokens: int | None = None  # by default, the engine's
    temperature: float | None = None  # by default, the engine's
    seed: int = 0
    json_schema: Mapping[str, Any] | None = None  # enforced by vLLM and by endpoints; only checked by transformers
    # An opening and a closing tag. A local model that stops without them is made to go on and fill them in.
    final_tags: tuple[str, str] | None = None

    @classmethod
    def of(cls, text: str, images: Sequence[bytes] = (), **settings: Any) -> Request:
        """A conversation of one message."""
        return cls([Message("user", text, images)], **settings)


@dataclass(frozen=True, slots=True)
class Reply:
    """A failed reply keeps whatever was generated, and what that cost."""

    text: str = ""  # without the reasoning
    reasoning: str = ""  # from the server's own field, or from think tags
    prompt_tokens: int = 0
    completion_tokens: int = 0
    failure: Failure | None = None
    reason: str = ""  # the failure, in words for the user

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @property
    def may_pass(self) -> bool:
        """Whether the server was at fault, so that the same request may succeed later."""
        return self.failure == "error"


class Engine(ABC):
    """Safe to share between threads. A fault of one request is a failed Reply; a dead engine raises SetupError."""

    def __init__(self, config: EngineConfig) -> None:
        self.config = config

    @abstractmethod
    def submit(self, requests: Sequence[Request]) -> list[Future[Reply]]:
        """Queues the requests and returns at once. They start in order, `config.capacity` at a time."""

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply for each request, in the same order."""
        return [future.result() for future in self.submit(requests)]

    @abstractmethod
    def close(self) -> None:
        """Drops what is still queued."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
