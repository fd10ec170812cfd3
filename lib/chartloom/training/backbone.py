"""A stock vision-language model in training: prompted as the engines prompt it, its tower behind the cache."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers
from PIL import Image
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.modeling_outputs import BaseModelOutputWithPooling

from chartloom.engines import EngineConfig, Request
from chartloom.engines.chat import Chat, first_line, loading
from chartloom.engines.images import images_of
from chartloom.engines.replies import opens_thought
from chartloom.engines.weights import fetched
from chartloom.errors import InputError, SetupError
from chartloom.training.backbone_settings import TINY, BackboneSettings
from chartloom.training.chances import log_chances
from chartloom.training.recipe import Step
from chartloom.training.tiny import save_tiny

_THINK = "<think>"
_SIZES_KEPT = 4096


@dataclass(frozen=True)
class _Family:
    tower: tuple[str, ...]  # with the projector
    sized: Callable[[Any, int], dict[str, Any]]  # the settings by which its picture processor gives so many pixels
    has_grid: bool = False  # positions follow a picture's rows and columns


def _qwen_sized(pictures: Any, pixels: int) -> dict[str, Any]:
    return {"size": {"shortest_edge": min(pixels, pictures.size["shortest_edge"]), "longest_edge": pixels}}


def _tiled(pictures: Any, pixels: int) -> dict[str, Any]:
    tile = pictures.max_image_size["longest_edge"]
    across = max(1, round(isqrt(pixels) / tile))
    return {"size": {"longest_edge": across * tile}, "do_image_splitting": across > 1}


def _sliced(pictures: Any, pixels: int) -> dict[str, Any]:
    return {"max_slice_nums": max(1, round(pixels / pictures.scale_resolution**2))}


_FAMILIES = {
    **dict.fromkeys(("qwen2_vl", "qwen2_5_vl", "qwen3_vl"), _Family(("model.visual",), _qwen_sized, has_grid=True)),
    **dict.fromkeys(("idefics3", "smolvlm"), _Family(("model.vision_model", "model.connector"), _tiled)),
    "minicpmv4_6": _Family(("model.vision_tower", "model.merger"), _sliced),
}


@dataclass(frozen=True, slots=True)
class Prompt:
    picture: bytes
    text: str  # in the chat template, with one token in the picture's place
    ids: list[int]  # with all of the picture's tokens


class Backbone:
    def __init__(self, settings: BackboneSettings) -> None:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._engine = EngineConfig(engine=f"transformers:{settings.model}")
        if settings.model.startswith(TINY) and not Path(settings.model).is_dir():
            self._scratch = TemporaryDirectory(prefix="chartloom-")
            save_tiny(settings.model.removeprefix(TINY), self._scratch.name)
            self._source = self._scratch.name
        else:
            self._source = fetched(settings.model)
        with loading(self._engine):
            kind = transformers.AutoConfig.from_pretrained(self._source).model_type
            if kind not in _FAMILIES:
                raise SetupError(f"{settings.model}: a `{kind}` cannot be trained; these can: {', '.join(_FAMILIES)}")
            self._family, self.chat = _FAMILIES[kind], Chat(self._source, self._engine)
        self.tower, self.processor, self.tokenizer = self._family.tower, self.chat.processor, self.chat.tokenizer
        self._configure_pictures(settings)
        self.image_token: int = self.tokenizer.convert_tokens_to_ids(str(self.processor.image_token))
        video_token = self.tokenizer.get_vocab().get(getattr(self.processor, "video_token", None))
        self.placeholders = [self.image_token, *([] if video_token is None else [video_token])]
        self._reply_start, self.turn_end = self._around_reply()
        self._picture_ids = lru_cache(_SIZES_KEPT)(self._ids_of_picture)

    def _configure_pictures(self, settings: BackboneSettings) -> None:
        """The processor is exported with these, so the engines show the model what it was trained on."""
        pictures = self.processor.image_processor
        known = pictures.to_dict()
        for name in settings.processor.keys() - known.keys():
            raise SetupError(f"the picture processor has no setting `{name}`; it has {', '.join(sorted(known))}")
        sized = self._family.sized(pictures, settings.image_pixels) if settings.image_pixels else {}
        if changes := sized | settings.processor:
            own = {name: value for name, value in known.items() if name not in ("min_pixels", "max_pixels")}
            self.processor.image_processor = type(pictures).from_dict(own | changes)

    def _around_reply(self) -> tuple[str, list[int]]:
        """The white space with which the chat template starts a reply, and the tokens that end it."""
        turns = [{"role": role, "content": [{"type": "text", "text": role.upper()}]} for role in ("user", "assistant")]
        before, _, after = self.processor.apply_chat_template(turns, tokenize=False).rpartition("ASSISTANT")
        start = before.removeprefix(self.processor.apply_chat_template(turns[:1], add_generation_prompt=True))
        return start if start.isspace() else "", self.chat.token_ids(after.rstrip()) or [self.tokenizer.eos_token_id]

    def load(self) -> Any:
        with loading(self._engine):
            return transformers.AutoModelForImageTextToText.from_pretrained(self._source, dtype="auto")

    def image(self, picture: bytes) -> Image.Image:
        return images_of(Request.of("", [picture]), self._engine)[0]

    def prompts(self, picture: bytes, questions: Sequence[str]) -> list[Prompt]:
        picture_ids, prompts = self._picture_ids(self.image(picture).size), []
        for question in questions:
            text = self.chat.prompt(Request.of(question, [picture]))
            ids = self.chat.token_ids(text)
            place = ids.index(self.image_token)
            prompts.append(Prompt(picture, text, [*ids[:place], *picture_ids, *ids[place + 1 :]]))
        return prompts

    def _ids_of_picture(self, size: tuple[int, int]) -> list[int]:
        """They depend on its size alone."""
        blank, mark = Image.new("RGB", size, "white"), str(self.processor.image_token)
        try:
            encoded = self.processor(text=[mark], images=[[blank]], add_special_tokens=False, return_tensors="pt")
        except ValueError as error:
            raise InputError(f"the model's processor refused the picture ({first_line(error)})") from None
        return list(encoded["input_ids"][0].tolist())

    def reply_ids(self, prompt: Prompt, reply: str) -> list[int]:
        """With the end of the turn. Text that spells a control token stays text."""
        if opens_thought(prompt.text):
            reply = reply.removeprefix(_THINK).lstrip() if reply.startswith(_THINK) else f"</think>\n\n{reply}"
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return [*self.tokenizer(self._reply_start + reply, **options)["input_ids"], *self.turn_end]

    def reply_text(self, prompt: Prompt, ids: Sequence[int]) -> str:
        return _THINK * opens_thought(prompt.text) + str(self.tokenizer.decode(ids, skip_special_tokens=True))

    def inputs(self, model: Any, rows: Sequence[tuple[Prompt, Sequence[int]]], step: Step) -> dict[str, Any]:
        """For prompts with their replies. Padding comes last, where a causal model needs no mask to ignore it."""
        sequences = [torch.tensor([*prompt.ids, *reply]) for prompt, reply in rows]
        ids = pad_sequence(sequences, batch_first=True, padding_value=self.turn_end[-1]).to(step.world.device)
        seen = [self._features(model, prompt.picture, step) for prompt, _ in rows]
        grids, pooled, *layers = zip(*seen, strict=True)
        features: Any = BaseModelOutputWithPooling(pooler_output=list(pooled))  # type: ignore[arg-type]
        features.deepstack_features = [list(layer) for layer in layers] or None
        inputs = {"input_ids": ids, "mm_encoder_outputs": {"image": features}}
        if self._family.has_grid:
            inputs |= {"image_grid_thw": torch.cat(grids), "mm_token_type_ids": (ids == self.image_token).int()}
        return inputs

    def _features(self, model: Any, picture: bytes, step: Step) -> Sequence[Tensor]:
        """The picture's grid, its tokens, and those that Qwen3-VL adds to later layers."""

        def compute() -> list[Tensor]:
            text, images = [str(self.processor.image_token)], [[self.image(picture)]]
            encoded = self.processor(text=text, images=images, return_tensors="pt").to(step.world.device)
            names = ("pixel_values", "pixel_attention_mask", "image_grid_thw", "target_sizes")
            given = {name: encoded[name] for name in names if name in encoded}
            output = model.model.get_image_features(**given, return_dict=True)
            layers = [output.pooler_output, *(getattr(output, "deepstack_features", None) or ())]
            return [given.get("image_grid_thw", torch.empty(0)), *(torch.cat(list(layer)) for layer in layers)]

        return step.vision.features(picture, compute)

    def reply_chances(
        self, model: Any, inputs: dict[str, Any], rows: Sequence[tuple[Prompt, Sequence[int]]], temperature: float = 1
    ) -> Tensor:
        """The log-probability of each token of the replies, one reply after another. No other logits are computed."""
        hidden = model.model(**inputs, use_cache=False).last_hidden_state
        places = torch.arange(hidden.shape[1], device=hidden.device) + 1
        starts = torch.tensor([[len(prompt.ids)] for prompt, _ in rows], device=hidden.device)
        lengths = torch.tensor([[len(reply)] for _, reply in rows], device=hidden.device)
        logits = model.lm_head(hidden[(places >= starts) & (places < starts + lengths)])
        targets = torch.tensor([token for _, reply in rows for token in reply], device=logits.device)
        return log_chances(logits, targets, temperature)
