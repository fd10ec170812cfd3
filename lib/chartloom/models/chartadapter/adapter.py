"""The adapter's four parts, with the paper's equation numbers."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import BertConfig, BertModel
from transformers.models.bert.modeling_bert import BertAttention, BertIntermediate, BertOutput


class Projector(nn.Linear):
    """One matrix for both directions. Both go through `forward`, where ZeRO-3 gathers it."""

    def forward(self, input: Tensor, back: bool = False) -> Tensor:
        return input @ (self.weight if back else self.weight.T)


class CrossLayer(nn.Module):
    """A BERT layer, with the same names, whose keys and values come from another sequence."""

    def __init__(self, bert: BertConfig) -> None:
        super().__init__()
        self.attention = BertAttention(bert, is_cross_attention=True)  # type: ignore[no-untyped-call]
        self.intermediate = BertIntermediate(bert)  # type: ignore[no-untyped-call]
        self.output = BertOutput(bert)  # type: ignore[no-untyped-call]

    def forward(self, queries: Tensor, context: Tensor, mask: Tensor | None) -> Tensor:
        attended, _ = self.attention(queries, encoder_hidden_states=context, encoder_attention_mask=mask)
        output: Tensor = self.output(self.intermediate(attended), attended)
        return output


class CrossAttention(nn.ModuleList):
    """The paper's Attention(queries, context, context)."""

    def forward(self, queries: Tensor, context: Tensor, mask: Tensor | None = None) -> Tensor:
        for layer in self:
            queries = layer(queries, context, mask)
        return queries


class Adapter(nn.Module):
    def __init__(self, vision_width: int, queries: int, bert: BertConfig) -> None:
        super().__init__()
        width = bert.hidden_size
        self.projector = Projector(vision_width, width, bias=False)
        self.latents = nn.Embedding(queries, width)
        self.mlp = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.interaction = CrossAttention(CrossLayer(bert) for _ in range(bert.num_hidden_layers))
        self.decoder = CrossAttention(CrossLayer(bert) for _ in range(bert.num_hidden_layers))

    def take_attention_from(self, bert: BertModel) -> None:
        for stack in (self.interaction, self.decoder):
            stack.load_state_dict(bert.encoder.layer.state_dict())

    def forward(self, pictures: Sequence[Tensor]) -> Tensor:
        """Each picture's (tokens, vision width), of any length, to (pictures, queries, vision width)."""
        x = pad_sequence(list(pictures), batch_first=True)
        lengths = torch.tensor([len(tokens) for tokens in pictures], device=x.device)
        is_token = torch.arange(x.shape[1], device=x.device) < lengths[:, None]
        mu = self.latents(torch.arange(self.latents.num_embeddings, device=x.device)).expand(len(x), -1, -1)
        g = self.projector(x)  # (1)
        sigma = self.mlp(mu)  # (2)
        h = self.interaction(g, sigma)  # (3)
        e = self.decoder(mu, h, is_token[:, None, None, :])  # (4)
        r: Tensor = self.projector(e, back=True)  # (5)
        return r
