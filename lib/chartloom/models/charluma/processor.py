"""LLaVA's processor, which also tells the model what language each prompt asks for."""

from __future__ import annotations

import re
from typing import Any

from transformers import BatchFeature, LlavaProcessor

from chartloom.models.charluma.config import LANGUAGE_NAMES, NO_LANGUAGE

_NAMED = re.compile("|".join(rf"\b({name})\b" for name in LANGUAGE_NAMES.values()), re.IGNORECASE)


def language_id(prompt: str) -> int:
    """That of the first language that the prompt names."""
    named = _NAMED.search(prompt)
    return named.lastindex - 1 if named and named.lastindex else NO_LANGUAGE


IMAGE_TOKEN = "<image>"
# DeepSeek-Coder's turns. An LLM's own template has no place for a picture.
CHAT_TEMPLATE = (
    "{{ bos_token or '' }}{% for message in messages %}"
    "{{ {'user': '### Instruction:\\n', 'assistant': '### Response:\\n'}.get(message.role, '') }}"
    "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    "{{ '<image>\\n' if part.type == 'image' else part.text }}{% endfor %}{% endif %}"
    "{{ eos_token if message.role == 'assistant' }}{{ '\\n' }}{% endfor %}"
    "{{ '### Response:\\n' if add_generation_prompt }}"
)


class CharLuMAProcessor(LlavaProcessor):
    def __call__(self, images: Any = None, text: Any = None, *others: Any, **options: Any) -> BatchFeature:
        inputs: BatchFeature = super().__call__(images, text, *others, **options)
        if images is not None and text is not None:
            prompts = [text] if isinstance(text, str) else text
            ids = [language_id(prompt) for prompt in prompts for _ in range(prompt.count(self.image_token))]
            inputs.update(BatchFeature({"language_ids": ids}, tensor_type=options.get("return_tensors")))
        return inputs
