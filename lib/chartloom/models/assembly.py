"""New models of the two architectures, from pretrained parts. The parts are taken over, and not copied."""

from __future__ import annotations

from typing import Any

import torch
from transformers import BertModel, GenerationConfig, Qwen2VLForConditionalGeneration
from transformers.models.llava.modeling_llava import LlavaMultiModalProjector

from chartloom.models.charluma import CharLuMAConfig, CharLuMAForConditionalGeneration
from chartloom.models.charluma.projectors import LanguageExperts, SubspaceAdapter
from chartloom.models.chartadapter import ChartAdapterConfig, ChartAdapterForConditionalGeneration
from chartloom.models.chartadapter.model import new_adapter


def assemble_charluma(vision: Any, llm: Any, **settings: Any) -> CharLuMAForConditionalGeneration:
    """`vision` is a SiglipVisionModel, `llm` a causal language model, and `settings` go to CharLuMAConfig."""
    config = CharLuMAConfig(
        vision_config=vision.config,
        text_config=llm.config,
        image_seq_length=(vision.config.image_size // vision.config.patch_size) ** 2,
        vision_feature_select_strategy="full",
        **settings,
    )
    with torch.device("meta"):
        model = CharLuMAForConditionalGeneration(config)
    inner = model.model
    inner.vision_tower, inner.language_model, model.lm_head = vision, llm.get_decoder(), llm.get_output_embeddings()
    inner.multi_modal_projector = LlavaMultiModalProjector(config)
    inner.adapter = SubspaceAdapter(config) if inner.adapter else None
    inner.experts = LanguageExperts(config) if inner.experts else None
    return model


def assemble_chartadapter(
    backbone: Qwen2VLForConditionalGeneration, bert: BertModel, **settings: Any
) -> ChartAdapterForConditionalGeneration:
    """The adapter gets BERT's shape, and both of its attention stacks get BERT's weights."""
    shape = {
        "adapter_width": bert.config.hidden_size,
        "adapter_inner_width": bert.config.intermediate_size,
        "adapter_layers": bert.config.num_hidden_layers,
        "adapter_heads": bert.config.num_attention_heads,
    }
    inherited = {key: value for key, value in backbone.config.to_dict().items() if key != "model_type"}
    parts = {"text_config": backbone.config.text_config, "vision_config": backbone.config.vision_config}
    values: dict[str, Any] = inherited | parts | shape | settings
    config = ChartAdapterConfig(**values)
    with torch.device("meta"):
        model = ChartAdapterForConditionalGeneration(config)
    inner = model.model
    inner.visual, inner.language_model = backbone.model.visual, backbone.model.language_model
    model.lm_head = backbone.lm_head
    inner.adapter = new_adapter(config)
    inner.adapter.take_attention_from(bert)
    # Without the backbone's sampling settings, it takes the likeliest token.
    ends = {name: getattr(backbone.generation_config, name) for name in ("eos_token_id", "pad_token_id")}
    model.generation_config = GenerationConfig(**ends)  # type: ignore[no-untyped-call]
    return model
