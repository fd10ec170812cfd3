"""Small random copies of the real architectures, with a tokenizer of bytes, so that nothing is downloaded."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_model
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from chartloom.errors import SetupError

_START, _END, _PAD = "<|im_start|>", "<|im_end|>", "<|endoftext|>"
_TEXT = {"hidden_size": 64, "intermediate_size": 192, "num_hidden_layers": 2, "max_position_embeddings": 16_384}
_TEXT |= {"num_attention_heads": 4, "num_key_value_heads": 2}
_VISION = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
_SIDE = 112  # pixels
_hf: Any = transformers


def tiny_tokenizer(special_tokens: Sequence[str] = (), **named_tokens: str) -> Any:
    """One token for each byte. A turn ends in <|im_end|>."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: index for index, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([_PAD, _START, _END, *special_tokens, *named_tokens.values()])
    return _hf.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token=_END, pad_token=_PAD, extra_special_tokens=named_tokens
    )


def chat_template(picture: str) -> str:
    """`picture` is what stands for one in a prompt."""
    return (
        "{% for message in messages %}" + _START + "{{ message.role + '\\n' }}"
        "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
        "{% if part.type == 'image' %}" + picture + "{% else %}{{ part.text }}{% endif %}"
        "{% endfor %}{% endif %}{{ '" + _END + "\\n' }}{% endfor %}"
        "{% if add_generation_prompt %}{{ '" + _START + "assistant\\n' }}{% endif %}"
    )


def tiny_backbone(family: str) -> tuple[Any, Any]:
    """A config and its processor."""
    if family in ("qwen2_vl", "qwen2_5_vl", "qwen3_vl"):
        return _qwen(family)
    if family not in ("smolvlm", "minicpm_v"):
        raise SetupError(f"there is no tiny `{family}`; there are qwen2_vl, qwen2_5_vl, qwen3_vl, smolvlm, minicpm_v")
    return _smolvlm() if family == "smolvlm" else _minicpm()


def save_tiny(family: str, folder: str | Path) -> None:
    """Always the same weights."""
    config, processor = tiny_backbone(family)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        model = _hf.AutoModelForImageTextToText.from_config(config)
    model.generation_config.update(**_ends(processor.tokenizer))
    for part in (model.config, model.generation_config):  # `model.save_pretrained` writes on the first worker only
        part.save_pretrained(folder)
    save_model(model, f"{folder}/model.safetensors", {"format": "pt"})
    processor.save_pretrained(folder)


def _ends(tokenizer: Any) -> dict[str, Any]:
    return {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}


def _text(tokenizer: Any) -> dict[str, Any]:
    return _TEXT | _ends(tokenizer) | {"vocab_size": len(tokenizer)}


def _qwen(family: str) -> tuple[Any, Any]:
    marks = {"image": "<|image_pad|>", "video": "<|video_pad|>"}
    marks |= {"vision_start": "<|vision_start|>", "vision_end": "<|vision_end|>"}
    tokenizer, width = tiny_tokenizer(list(marks.values())), _TEXT["hidden_size"]
    vision: dict[str, Any] = {"depth": 2, "num_heads": 2, "patch_size": 14}
    text = _text(tokenizer) | {"rope_parameters": {"rope_type": "default", "mrope_section": [2, 3, 3]}}
    name, videos = {"qwen2_vl": "Qwen2VL", "qwen2_5_vl": "Qwen2_5_VL", "qwen3_vl": "Qwen3VL"}[family], "Qwen2VL"
    if family == "qwen2_vl":
        vision |= {"embed_dim": 32, "hidden_size": width}
    else:
        vision |= {"hidden_size": 32, "intermediate_size": 64, "out_hidden_size": width}
    if family == "qwen2_5_vl":
        vision |= {"fullatt_block_indexes": [1]}
    if family == "qwen3_vl":
        vision |= {"deepstack_visual_indexes": [0], "num_position_embeddings": 64}
        text, videos = text | {"head_dim": 16}, name
    ids = {f"{role}_token_id": tokenizer.convert_tokens_to_ids(token) for role, token in marks.items()}
    processor = getattr(_hf, f"{name}Processor")(
        _hf.Qwen2VLImageProcessor(size={"shortest_edge": 56 * 56, "longest_edge": _SIDE * _SIDE}),
        tokenizer,
        getattr(_hf, f"{videos}VideoProcessor")(),
        chat_template=chat_template(marks["vision_start"] + marks["image"] + marks["vision_end"]),
    )
    return getattr(_hf, f"{name}Config")(text_config=text, vision_config=vision, **ids), processor


def _smolvlm() -> tuple[Any, Any]:
    tokenizer = tiny_tokenizer(["<image>", "<fake_token_around_image>", "<global-img>", "<end_of_utterance>"])
    side = {"longest_edge": _SIDE}
    pictures = _hf.Idefics3ImageProcessor(size=side, max_image_size=side, do_image_splitting=False)
    config = _hf.Idefics3Config(
        text_config=_text(tokenizer) | {"model_type": "llama"},
        vision_config=_VISION | {"image_size": _SIDE, "patch_size": 14},
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        pad_token_id=tokenizer.pad_token_id,
        scale_factor=2,
    )
    return config, _hf.Idefics3Processor(pictures, tokenizer, 16, chat_template("<image>"))


def _minicpm() -> tuple[Any, Any]:
    roles = "image", "video", "image_start", "image_end", "slice_start", "slice_end", "image_id_start", "image_id_end"
    tokenizer = tiny_tokenizer(**{f"{role}_token": f"<|{role}|>" for role in roles})
    linear = {"linear_key_head_dim": 16, "linear_value_head_dim": 16, "linear_num_key_heads": 2}
    linear |= {"linear_num_value_heads": 2, "head_dim": 32}
    config = _hf.MiniCPMV4_6Config(
        text_config=_text(tokenizer)
        | linear
        | {"model_type": "qwen3_5_text", "layer_types": ["linear_attention", "full_attention"]},
        vision_config=_VISION | {"image_size": _SIDE, "patch_size": 14},
        insert_layer_id=0,
        image_token_id=tokenizer.image_token_id,
        video_token_id=tokenizer.video_token_id,
    )
    pictures = _hf.MiniCPMV4_6ImageProcessor(scale_resolution=_SIDE, max_slice_nums=2)
    template = chat_template(tokenizer.image_token)
    return config, _hf.MiniCPMV4_6Processor(pictures, _hf.MiniCPMV4_6VideoProcessor(), tokenizer, template)
