"""LLaVA, whose picture tokens depend on the language that is asked for."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import LlavaForConditionalGeneration, LlavaModel, LlavaPreTrainedModel, initialization
from transformers.modeling_outputs import BaseModelOutputWithPooling

from chartloom.models.charluma.config import NO_LANGUAGE, CharLuMAConfig
from chartloom.models.charluma.projectors import LanguageExperts, SubspaceAdapter, ZeroLinear


class CharLuMAModel(LlavaModel):  # type: ignore[no-untyped-call]
    config: CharLuMAConfig

    def __init__(self, config: CharLuMAConfig) -> None:
        super().__init__(config)
        self.adapter = SubspaceAdapter(config) if config.projector == "subspace" else None
        self.experts = LanguageExperts(config) if config.projector == "mixture" else None
        self.post_init()  # type: ignore[no-untyped-call]

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, ZeroLinear):
            for parameter in module.parameters():
                initialization.zeros_(parameter)
        else:
            super()._init_weights(module)  # type: ignore[no-untyped-call]

    def see(self, pixel_values: Tensor) -> Tensor:
        """Z, the frozen tower's tokens: (pictures, tokens, vision width)."""
        layers = self.vision_tower(pixel_values.to(self.vision_tower.dtype), output_hidden_states=True).hidden_states
        tokens: Tensor = layers[self.config.vision_feature_layer]
        return tokens

    def project(self, tokens: Tensor, language_ids: Tensor | None = None) -> BaseModelOutputWithPooling:
        """H, as `mm_encoder_outputs` takes it. A picture with no language gets the shared projector alone."""
        if language_ids is None:
            language_ids = torch.full((len(tokens),), NO_LANGUAGE, device=tokens.device)
        projected = self.multi_modal_projector(tokens)
        if self.adapter is not None:
            projected = projected + self.adapter(tokens, language_ids)
        if self.experts is not None:
            projected = (projected + self.experts(tokens, language_ids, self.multi_modal_projector)) / 2
        return BaseModelOutputWithPooling(pooler_output=list(projected))  # type: ignore[arg-type]

    def get_image_features(
        self, pixel_values: Tensor, language_ids: Tensor | None = None, **kwargs: Any
    ) -> BaseModelOutputWithPooling:
        return self.project(self.see(pixel_values), language_ids)


class CharLuMAForConditionalGeneration(LlavaForConditionalGeneration):  # type: ignore[no-untyped-call]
    """Takes LLaVA's inputs, and `language_ids` with an entry for each picture."""

    config: CharLuMAConfig

    def __init__(self, config: CharLuMAConfig) -> None:
        LlavaPreTrainedModel.__init__(self, config)  # LLaVA's own would build a second LLM
        self.model: CharLuMAModel = CharLuMAModel(config)
        text = config.get_text_config()
        self.lm_head = nn.Linear(text.hidden_size, text.vocab_size, bias=False)
        self.post_init()  # type: ignore[no-untyped-call]

    def get_image_features(self, pixel_values: Tensor, language_ids: Tensor | None = None, **kwargs: Any) -> Any:
        return self.model.get_image_features(pixel_values, language_ids)

    def forward(  # `generate` passes only what this names
        self,
        input_ids: Tensor | None = None,
        pixel_values: Tensor | None = None,
        language_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        position_ids: Tensor | None = None,
        logits_to_keep: int | Tensor = 0,
        mm_encoder_outputs: dict[str, Any] | None = None,
        **inputs: Any,
    ) -> Any:
        if pixel_values is not None:
            mm_encoder_outputs = {"image": self.get_image_features(pixel_values, language_ids)}
        return super().forward(
            input_ids=input_ids,
            attention_mask=attention_mask,
            position_ids=position_ids,
            logits_to_keep=logits_to_keep,
            mm_encoder_outputs=mm_encoder_outputs,
            **inputs,
        )
