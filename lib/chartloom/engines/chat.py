"""A conversation as the prompt that a local model was trained on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from chartloom.engines.config import EngineConfig
from chartloom.engines.interface import Request
from chartloom.errors import SetupError


class Chat:
    def __init__(self, model: str, config: EngineConfig, **processor_options: Any) -> None:
        from transformers import AutoProcessor

        self._config = config
        self.processor: Any = AutoProcessor.from_pretrained(model, **processor_options)  # type: ignore[no-untyped-call]
        self.tokenizer: Any = getattr(self.processor, "tokenizer", self.processor)
        self.sees = self.tokenizer is not self.processor
        if not self.processor.chat_template:
            raise SetupError(f"{config}: this model has no chat template; choose an instruction-tuned one")
        added = self.tokenizer.added_tokens_decoder.values()
        control = {token.content for token in added if token.special and len(token.content) > 1}
        self._control = re.compile("|".join(map(re.escape, control)) or "(?!)")

    def prompt(self, request: Request) -> str:
        messages = []
        for message in request.messages:
            if message.images and not self.sees:
                raise SetupError(f"{self._config}: this model takes no pictures; choose a vision-language model")
            # A document's text must not pass for the end of a turn or the place of a picture.
            text = self._control.sub(lambda token: f"{token[0][0]}\u200b{token[0][1:]}", message.text)
            parts = [*({"type": "image"} for _ in message.images), {"type": "text", "text": text}]
            messages.append({"role": message.role, "content": parts if self.sees else text})
        template = self.processor.apply_chat_template
        return str(template(messages, tokenize=False, add_generation_prompt=True, **self._config.template))

    def token_ids(self, prompt: str) -> list[int]:
        """Pictures are not expanded. The template has already written whatever a prompt starts with."""
        return list(self.tokenizer(prompt, add_special_tokens=False, verbose=False)["input_ids"])


@contextmanager
def loading(config: EngineConfig | str) -> Iterator[None]:
    """The model libraries raise many types for a wrong name, a missing package or a full GPU."""
    try:
        yield
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"{config}: could not be loaded: {first_line(error)}") from error


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:400]
