"""CharLuMA: align the shared projector, warm up the routers and the pool, then train them with the LLM."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

import torch
import transformers
from PIL import Image
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from chartloom.chart2code.scripts import script_answer, script_prompt
from chartloom.engines.chat import loading
from chartloom.engines.weights import fetched
from chartloom.errors import SetupError
from chartloom.models.assembly import assemble_charluma
from chartloom.models.charluma import LANGUAGE_NAMES, CharLuMAProcessor
from chartloom.models.charluma.processor import CHAT_TEMPLATE, IMAGE_TOKEN, language_id
from chartloom.rendering.quality import pixels_of
from chartloom.training.charluma_settings import ALIGN, JOINT, CharLuMASettings
from chartloom.training.recipe import Example, Loss, Mean, Recipe, Row, Step, completion_loss
from chartloom.training.settings import Stage
from chartloom.training.supervised import text_in
from chartloom.training.tiny import tiny_tokenizer

_ALIGN_PROMPT = "Write the chart in this picture as JSON."
_TINY_LLM, _TINY_VISION = "tiny/llama", "tiny/siglip"
_TINY = {"hidden_size": 64, "intermediate_size": 192, "num_hidden_layers": 2, "num_attention_heads": 2}
_TINY_TEXT = _TINY | {"max_position_embeddings": 16_384}
_hf: Any = transformers


@dataclass(frozen=True)
class Views:
    """One picture with all that is learnt about it, so that each batch holds every language."""

    image: bytes
    turns: Sequence[tuple[list[int], list[int]]]  # the tokens of each prompt and of its reply
    languages: Sequence[int]


class CharLuMARecipe(Recipe[CharLuMASettings, Views]):
    def __init__(self, settings: CharLuMASettings) -> None:
        super().__init__(settings)
        _hf.logging.disable_progress_bar()
        with loading(settings.vision):
            self._vision = _vision_config(settings.vision)
        with loading(settings.model):
            self._tokenizer = _tokenizer(settings.model)
        pictures = _hf.SiglipImageProcessorPil(size=dict.fromkeys(("height", "width"), self._vision.image_size))
        self._processor: Any = CharLuMAProcessor(  # type: ignore[no-untyped-call]
            pictures, self._tokenizer, self._vision.patch_size, "full", CHAT_TEMPLATE
        )

    def columns(self, stage: Stage) -> Sequence[str]:
        return ["image", "chart|code"] if stage.name == ALIGN else ["image", *self.settings.languages]

    def examples(self, row: Row, stage: Stage) -> Sequence[Example[Views]]:
        languages = self.settings.languages
        if not self.settings.aligned:
            languages = [languages[crc32(row["image"]) % len(languages)]]
        if stage.name == ALIGN:
            replies = {_ALIGN_PROMPT: text_in(row, "chart" if "chart" in row else "code")}
        else:
            replies = {script_prompt(each): script_answer(text_in(row, each), each) for each in languages}
        turns = [(self._prompt_ids(prompt), self._reply_ids(reply)) for prompt, reply in replies.items()]
        views = Views(row["image"], turns, [language_id(prompt) for prompt in replies])
        length = max(len(prompt) + len(reply) for prompt, reply in turns)
        return [Example(views, length, sum(len(reply) for _, reply in turns))]

    def build(self) -> nn.Module:
        settings, tokenizer = self.settings, self._tokenizer
        with loading(settings.model):
            if settings.model == _TINY_LLM:
                llm = _hf.LlamaForCausalLM(_hf.LlamaConfig(vocab_size=len(tokenizer), **_TINY_TEXT))
            else:
                llm = _hf.AutoModelForCausalLM.from_pretrained(fetched(settings.model))
        with loading(settings.vision):
            if settings.vision == _TINY_VISION:
                vision = _hf.SiglipVisionModel(self._vision)
            else:
                vision = _hf.SiglipVisionModel.from_pretrained(fetched(settings.vision), config=self._vision)
        if len(tokenizer) > llm.config.vocab_size:  # the picture's token is never an input or a target
            llm.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        torch.manual_seed(settings.seed)  # A is in no checkpoint, so it must not depend on what loading has drawn
        adapter = settings.model_dump(include={"projector", "subspaces", "active_subspaces", "routers"})
        model = assemble_charluma(vision, llm, image_token_index=self._processor.image_token_id, **adapter)
        ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
        model.generation_config = _hf.GenerationConfig(**ends)
        return model

    def frozen_tower(self, model: nn.Module) -> Sequence[str]:
        return ["model.vision_tower"]

    def trains(self, parameter: str, stage: Stage) -> bool:
        if parameter.startswith("model.adapter.down.") and self.settings.unfreeze_a:
            return stage.name != ALIGN
        if parameter.startswith("model.multi_modal_projector.") and self.settings.projector == "mlp":
            return stage.name in (ALIGN, JOINT)
        return super().trains(parameter, stage)

    def loss(self, model: Any, batch: Sequence[Views], step: Step) -> Loss:
        device = step.world.device

        def seen(image: bytes) -> Tensor:
            def see() -> list[Tensor]:
                pixels = self._processor.image_processor(Image.fromarray(pixels_of(image)), return_tensors="pt")
                return [model.model.see(pixels["pixel_values"].to(device))[0]]

            return step.vision.features(image, see)[0]

        tokens = torch.stack([seen(views.image) for views in batch for _ in views.turns])
        languages = torch.tensor([language for views in batch for language in views.languages], device=device)
        turns = [turn for views in batch for turn in views.turns]
        ids = _padded([prompt + reply for prompt, reply in turns], self._tokenizer.pad_token_id).to(device)
        labels = _padded([[-100] * len(prompt) + reply for prompt, reply in turns], -100).to(device)
        encoded = {"image": model.model.project(tokens, languages)}
        hidden = model.model(input_ids=ids, mm_encoder_outputs=encoded, use_cache=False).last_hidden_state
        is_routed = model.model.adapter is not None and step.stage.name != ALIGN
        metrics = self._usage(model.model.adapter.last_chosen, languages, batch) if is_routed else {}
        return Loss(completion_loss(hidden, labels, model.lm_head), metrics)

    def export(self, model: Any, folder: Path) -> None:
        model.save_pretrained(folder)
        self._processor.save_pretrained(folder)

    def _usage(self, chosen: Tensor, languages: Tensor, batch: Sequence[Views]) -> dict[str, Mean]:
        """The share of a language's charts that use each subspace; and how many a chart uses in any, and in all."""
        used = nn.functional.one_hot(chosen, self.settings.subspaces).any(1)
        by_chart = used.split([len(views.turns) for views in batch])  # type: ignore[no-untyped-call]
        return {
            f"subspaces_{name}": Mean(used[languages == id].sum(0).float(), int((languages == id).sum()))
            for id, name in enumerate(LANGUAGE_NAMES)
            if name in self.settings.languages
        } | {
            "subspaces_active": Mean(sum(int(own.any(0).sum()) for own in by_chart), len(batch)),
            "subspaces_shared": Mean(sum(int(own.all(0).sum()) for own in by_chart), len(batch)),
        }

    def _prompt_ids(self, text: str) -> list[int]:
        message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": text}]}
        prompt = self._processor.apply_chat_template([message], add_generation_prompt=True)
        places = IMAGE_TOKEN * (self._vision.image_size // self._vision.patch_size) ** 2
        return list(self._tokenizer.encode(prompt.replace(IMAGE_TOKEN, places), add_special_tokens=False))

    def _reply_ids(self, text: str) -> list[int]:
        """A label that spells a control token stays text."""
        ids = self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return [*ids, self._tokenizer.eos_token_id]


def _padded(rows: Sequence[list[int]], filler: int) -> Tensor:
    """The padding comes last, where a causal model needs no mask to ignore it."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def _vision_config(name: str) -> Any:
    """Without SigLIP's pooling head, which nothing reads."""
    if name == _TINY_VISION:
        return _hf.SiglipVisionConfig(image_size=64, patch_size=16, vision_use_head=False, **_TINY)
    whole = _hf.AutoConfig.from_pretrained(fetched(name))
    if whole.model_type not in ("siglip", "siglip_vision_model"):
        raise SetupError(f"{name}: `vision` must name a SigLIP model, and this is a `{whole.model_type}`")
    config = getattr(whole, "vision_config", whole)
    config.vision_use_head = False
    return config


def _tokenizer(name: str) -> Any:
    if name == _TINY_LLM:
        return tiny_tokenizer([IMAGE_TOKEN])
    # As tokenizer.json has it. DeepSeek-Coder names Llama's class, whose own rules are for another kind of vocabulary.
    tokenizer = _hf.PreTrainedTokenizerFast.from_pretrained(fetched(name))
    tokenizer.add_tokens([IMAGE_TOKEN], special_tokens=True)
    tokenizer.pad_token, tokenizer.chat_template = tokenizer.pad_token or tokenizer.eos_token, None
    return tokenizer
