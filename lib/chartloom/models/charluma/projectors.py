"""What CharLuMA adds to LLaVA's projector.

Every module runs for every batch, whatever its languages: under ZeRO-3, all ranks must ask for the same weights.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn
from transformers.models.llava.modeling_llava import LlavaMultiModalProjector

from chartloom.models.charluma.config import LANGUAGE_NAMES, NO_LANGUAGE, CharLuMAConfig


class ZeroLinear(nn.Linear):
    """Starts at zero, so that a new model computes what the shared projector alone would."""

    def reset_parameters(self) -> None:
        for parameter in self.parameters():
            nn.init.zeros_(parameter)


class SubspaceAdapter(nn.Module):
    """The term A·B·Z of H = W·Z + A·B·Z, where B is the r columns of the pool that the language's router picks."""

    def __init__(self, config: CharLuMAConfig) -> None:
        super().__init__()
        vision, text = config.vision_config.hidden_size, config.text_config.hidden_size  # type: ignore[union-attr]
        self.rank = config.active_subspaces
        self.down = nn.Linear(vision, self.rank, bias=False)  # A
        self.pool = ZeroLinear(config.subspaces, text, bias=False)  # a column for each subspace
        self.routers = nn.ModuleList(nn.Linear(vision, config.subspaces, bias=False) for _ in range(config.routers))
        self.last_chosen: Tensor | None = None  # (pictures, r), for reports of usage

    def route(self, tokens: Tensor, languages: Tensor) -> tuple[Tensor, Tensor]:
        """y = top_r(softmax(Wˡ·mean Z)): the chosen subspaces, likeliest first, and their weights: (pictures, r)."""
        if not self.routers:
            every = torch.arange(self.rank, device=tokens.device).expand(len(tokens), -1)
            return every, tokens.new_full(every.shape, 1 / self.rank)
        logits = torch.stack([router(tokens.mean(1)) for router in self.routers], dim=1)
        own = logits[torch.arange(len(tokens)), languages.clamp(0, len(self.routers) - 1)]
        top, chosen = own.topk(self.rank)
        return chosen, top.float().softmax(-1).to(tokens.dtype)

    def forward(self, tokens: Tensor, languages: Tensor) -> Tensor:
        """(pictures, tokens, vision width) to (pictures, tokens, LLM width)."""
        chosen, weights = self.route(tokens, languages)
        self.last_chosen = chosen
        weights = weights * (languages != NO_LANGUAGE)[:, None]
        # (pictures, r, N): it sends the k-th coordinate, times the k-th weight, to the k-th chosen column.
        placing = nn.functional.one_hot(chosen, self.pool.in_features).to(tokens.dtype) * weights[..., None]
        added: Tensor = self.pool(self.down(tokens) @ placing)
        return added


class LanguageExperts(nn.Module):
    """The Mixture-of-MLP ablation: the mean of the shared MLP and the language's own.

    An expert is kept as its difference from the shared MLP, so it starts as a copy of whatever alignment made of that.
    """

    def __init__(self, config: CharLuMAConfig) -> None:
        super().__init__()
        vision, text = config.vision_config.hidden_size, config.text_config.hidden_size  # type: ignore[union-attr]
        self.first = nn.ModuleList(ZeroLinear(vision, text) for _ in LANGUAGE_NAMES)
        self.second = nn.ModuleList(ZeroLinear(text, text) for _ in LANGUAGE_NAMES)

    def forward(self, tokens: Tensor, languages: Tensor, shared: LlavaMultiModalProjector) -> Tensor:
        """The output of each picture's expert."""
        hidden = shared.act(shared.linear_1(tokens) + _own(self.first, tokens, languages))
        output: Tensor = shared.linear_2(hidden) + _own(self.second, hidden, languages)
        return output


def _own(layers: nn.ModuleList, inputs: Tensor, languages: Tensor) -> Tensor:
    return torch.stack([layer(inputs) * (languages == id)[:, None, None] for id, layer in enumerate(layers)]).sum(0)
