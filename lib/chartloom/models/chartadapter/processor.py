"""Qwen2-VL's processor, which also leaves a place for the adapter's output before each picture's tokens."""

from __future__ import annotations

from typing import Any

from transformers import Qwen2VLProcessor

QUERY_TOKEN = "<|vision_pad|>"


class ChartAdapterProcessor(Qwen2VLProcessor):
    def __init__(
        self,
        image_processor: Any = None,
        tokenizer: Any = None,
        video_processor: Any = None,
        chat_template: str | None = None,
        queries: int = 32,
        **options: Any,
    ) -> None:
        super().__init__(image_processor, tokenizer, video_processor, chat_template, **options)  # type: ignore[no-untyped-call]
        self.queries = queries

    def replace_image_token(self, image_inputs: dict[str, Any], image_idx: int, **options: Any) -> str:
        return QUERY_TOKEN * self.queries + super().replace_image_token(image_inputs, image_idx, **options)
