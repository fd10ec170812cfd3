"""Qwen2-VL with the adapter: s = LLM(p, r, x), the paper's equation 6."""

from typing import Any

from torch import Tensor, nn
from transformers import (
    BertConfig,
    Qwen2VLConfig,
    Qwen2VLForConditionalGeneration,
    Qwen2VLModel,
    Qwen2VLPreTrainedModel,
)

from chartloom.models.chartadapter.adapter import Adapter


class ChartAdapterConfig(Qwen2VLConfig):  # type: ignore[no-untyped-call]
    model_type = "chartadapter"

    format_version: int = 1
    queries: int = 32
    query_token_id: int = 151654  # <|vision_pad|>, which Qwen2-VL has and does not use
    # The shape of BERT, by default bert-base-uncased's.
    adapter_width: int = 768
    adapter_inner_width: int = 3072
    adapter_layers: int = 12
    adapter_heads: int = 12


class ChartAdapterModel(Qwen2VLModel):  # type: ignore[no-untyped-call]
    config: ChartAdapterConfig

    def __init__(self, config: ChartAdapterConfig) -> None:
        super().__init__(config)
        self.adapter = new_adapter(config)
        self.post_init()  # type: ignore[no-untyped-call]

    def forward(
        self,
        *,
        input_ids: Tensor,
        inputs_embeds: Tensor | None = None,
        pixel_values: Tensor | None = None,
        mm_encoder_outputs: dict[str, Any] | None = None,
        **inputs: Any,
    ) -> Any:
        encoded = dict(mm_encoder_outputs or {})
        if pixel_values is not None:
            encoded["image"] = self.get_image_features(pixel_values, inputs["image_grid_thw"])
        if inputs_embeds is None:
            inputs_embeds = self.get_input_embeddings()(input_ids)
        if "image" in encoded:  # only with the prompt; after it, the KV cache holds r
            r = self.adapter(encoded["image"].pooler_output).to(inputs_embeds)
            places = input_ids == self.config.query_token_id
            if places.sum() != r.shape[0] * r.shape[1]:
                raise ValueError(f"each picture needs {self.config.queries} query tokens; use ChartAdapterProcessor")
            inputs_embeds = inputs_embeds.masked_scatter(places[..., None], r)
        return super().forward(input_ids=input_ids, inputs_embeds=inputs_embeds, mm_encoder_outputs=encoded, **inputs)


class ChartAdapterForConditionalGeneration(Qwen2VLForConditionalGeneration):  # type: ignore[no-untyped-call]
    config: ChartAdapterConfig

    def __init__(self, config: ChartAdapterConfig) -> None:
        Qwen2VLPreTrainedModel.__init__(self, config)  # Qwen2-VL's own would build a second LLM
        self.model: ChartAdapterModel = ChartAdapterModel(config)
        text = config.get_text_config()
        self.lm_head = nn.Linear(text.hidden_size, text.vocab_size, bias=False)
        self.post_init()  # type: ignore[no-untyped-call]


def new_adapter(config: ChartAdapterConfig) -> Adapter:
    bert = BertConfig(
        hidden_size=config.adapter_width,
        intermediate_size=config.adapter_inner_width,
        num_hidden_layers=config.adapter_layers,
        num_attention_heads=config.adapter_heads,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    bert._attn_implementation = "sdpa"
    return Adapter(config.get_text_config().hidden_size, config.queries, bert)
