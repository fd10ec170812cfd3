"""One batch through a transformers model. Each row keeps its own limit, temperature and seed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
import transformers
from PIL import Image

import chartloom.models  # noqa: F401  (it registers CharLuMA and ChartAdapter)
from chartloom.engines.chat import Chat, first_line
from chartloom.engines.config import EngineConfig
from chartloom.engines.images import images_of
from chartloom.engines.interface import Reply, Request
from chartloom.engines.loops import is_stuck
from chartloom.engines.replies import Ending, judge, opens_thought, too_long
from chartloom.engines.weights import fetched
from chartloom.errors import InputError

_LOOP_CHECK_TOKENS = 32


@dataclass(frozen=True)
class Prompt:
    request: Request
    text: str
    images: list[Image.Image]
    tokens: int  # with the pictures' own
    room: int  # for the reply


class Decoder:
    def __init__(self, config: EngineConfig) -> None:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.is_cancelled = False
        self._config = config
        name = fetched(config.model)
        self._chat = Chat(name, config, **config.options)
        self._model = _load(name, config, self._chat.sees)
        tokenizer, defaults = self._chat.tokenizer, self._model.generation_config
        tokenizer.padding_side = "left"
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        ends = defaults.eos_token_id if isinstance(defaults.eos_token_id, list) else [defaults.eos_token_id]
        self._ends = sorted({*ends, tokenizer.eos_token_id} - {None})
        self._context: int = config.context_tokens or self._model.config.get_text_config().max_position_embeddings
        own_temperature = (defaults.temperature or 1.0) if defaults.do_sample else 0.0
        self._temperature = own_temperature if config.temperature is None else config.temperature
        self._top_p: float = config.top_p or defaults.top_p or 1.0
        self._top_k: int = defaults.top_k or 0

    def prepare(self, request: Request) -> Prompt | Reply:
        """Nothing is ever truncated: that would cut the question, or part a picture from its tokens."""
        text, images = self._chat.prompt(request), images_of(request, self._config)
        try:
            tokens = self._encode([text], [images])["input_ids"].shape[1]
        except ValueError as error:
            raise InputError(f"the model's processor refused the request: {first_line(error)}") from None
        if tokens >= self._context:
            return too_long(tokens, self._context)
        room = min(request.max_tokens or self._config.max_tokens, self._context - tokens)
        return Prompt(request, text, images, tokens, room)

    def complete(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """A batch that fails, as one does that outgrows the GPU, is halved until only the row at fault is lost."""
        try:
            return self._generate(prompts)
        except Exception as error:
            reason = f"the model failed: {first_line(error)}"
        if len(prompts) == 1:
            return [Reply(failure="error", reason=reason)]
        half = len(prompts) // 2
        return self.complete(prompts[:half]) + self.complete(prompts[half:])

    def _encode(self, texts: list[str], images: list[list[Image.Image]]) -> Any:
        options = {"padding": True, "add_special_tokens": False, "return_tensors": "pt"}
        if any(images):
            return self._chat.processor(text=texts, images=images, **options)
        return self._chat.tokenizer(texts, verbose=False, **options)

    def _generate(self, prompts: Sequence[Prompt]) -> list[Reply]:
        inputs = self._encode([prompt.text for prompt in prompts], [prompt.images for prompt in prompts])
        start = inputs["input_ids"].shape[1]
        rows = [_Row(prompt, self._temperature, self._model.device) for prompt in prompts]

        def choose(ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            for index, row in enumerate(rows):
                if not row.ending:
                    scores[index, self._next_token(row, scores[index])] = torch.inf
            return scores

        def have_ended(ids: torch.Tensor, scores: object, **others: object) -> torch.Tensor:
            for row, token in zip(rows, ids[:, -1].tolist(), strict=True):
                if not row.ending:
                    row.ids.append(token)
                    row.ending = self._ending(row)
            return torch.tensor([bool(row.ending) or self.is_cancelled for row in rows], device=ids.device)

        with torch.inference_mode():
            self._model.generate(
                **inputs.to(self._model.device),
                do_sample=False,  # `choose` has drawn the token, so that a reply does not depend on its batch
                max_length=start + max(prompt.room for prompt in prompts),
                max_new_tokens=None,
                eos_token_id=self._ends,
                pad_token_id=self._chat.tokenizer.pad_token_id,
                logits_processor=transformers.LogitsProcessorList([choose]),
                stopping_criteria=transformers.StoppingCriteriaList([have_ended]),
            )
        return [self._reply(row) for row in rows]

    def _next_token(self, row: _Row, scores: torch.Tensor) -> int:
        """The model's own, or the next of the final tags where it would have left them out."""
        if row.dictated:
            return row.dictated.pop(0)
        if len(row.ids) == row.opened_at:  # the tags must not stay empty
            scores[self._breaks] = -torch.inf
        token, tags = row.draw(scores, self._top_k, self._top_p), row.prompt.request.final_tags
        if tags and row.opened_at and token in self._breaks:
            row.dictated = [*self._chat.token_ids(tags[1]), self._ends[0]]
        elif tags and token in self._ends and tags[0] not in self._text(row):
            row.dictated = self._chat.token_ids(f"\n{tags[0]}")
            row.opened_at = len(row.ids) + len(row.dictated)
        return row.dictated.pop(0) if row.dictated else token

    @cached_property
    def _breaks(self) -> list[int]:
        """The tokens that end what stands between the final tags."""
        texts = self._chat.tokenizer.batch_decode([[token] for token in range(len(self._chat.tokenizer))])
        return [token for token, text in enumerate(texts) if "\n" in text or "<" in text] + self._ends

    def _ending(self, row: _Row) -> Ending | None:
        if row.ids[-1] in self._ends:
            return "stop"
        if len(row.ids) >= row.prompt.room:
            return "length"
        return "loop" if len(row.ids) % _LOOP_CHECK_TOKENS == 0 and is_stuck(self._text(row)) else None

    def _text(self, row: _Row) -> str:
        return str(self._chat.tokenizer.decode(row.ids, skip_special_tokens=True))

    def _reply(self, row: _Row) -> Reply:
        raw = Reply(self._text(row), "", row.prompt.tokens, len(row.ids))
        return judge(raw, row.ending or "length", row.prompt.request, opens_thought(row.prompt.text))


class _Row:
    def __init__(self, prompt: Prompt, temperature: float, device: torch.device) -> None:
        self.prompt = prompt
        self.temperature = temperature if prompt.request.temperature is None else prompt.request.temperature
        self.ids: list[int] = []
        self.ending: Ending | None = None
        self.dictated: list[int] = []
        self.opened_at: int | None = None  # where the text between dictated tags starts
        self._random = torch.Generator(device).manual_seed(prompt.request.seed)

    def draw(self, scores: torch.Tensor, top_k: int, top_p: float) -> int:
        if not self.temperature:
            return int(scores.argmax())
        chances = (scores / self.temperature).softmax(-1)
        if not top_k and top_p == 1:
            return int(torch.multinomial(chances, 1, generator=self._random))
        chances, tokens = chances.topk(min(top_k or len(chances), len(chances)))
        chances[chances.cumsum(-1) - chances >= top_p * chances.sum()] = 0
        return int(tokens[torch.multinomial(chances, 1, generator=self._random)])


def _load(name: str, config: EngineConfig, sees: bool) -> Any:
    on_gpu = config.gpus != 0 and torch.cuda.is_available()
    kind: Any = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    dtype = "float32" if config.dtype == "auto" and not on_gpu else config.dtype  # most CPUs are slow at 16 bits
    model = kind.from_pretrained(name, dtype=dtype, device_map="auto" if on_gpu else None)
    if config.lora:
        from peft import PeftModel

        model = PeftModel.from_pretrained(model, fetched(config.lora)).merge_and_unload()
    return model.eval()
