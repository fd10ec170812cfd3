"""Log-probabilities from logits, in float32, without a float32 copy of all the logits."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

_CHUNK_LOGITS = {"cpu": 2**20, "cuda": 2**26}  # within a core's cache; enough to fill a GPU


def log_chances(logits: Tensor, targets: Tensor, temperature: float = 1) -> Tensor:
    """(tokens, vocabulary) and (tokens) to (tokens). The backward pass writes over `logits`.

    For 4,096 tokens of Qwen's vocabulary, torch's cross-entropy would hold three more tensors of 2.5 GB.
    """
    chances: Tensor = _LogChances.apply(logits, targets[:, None], temperature)
    return chances


class _LogChances(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, logits: Tensor, targets: Tensor, temperature: float) -> Tensor:
        context.save_for_backward(logits, targets)
        context.temperature, context.rows = temperature, max(1, _CHUNK_LOGITS[logits.device.type] // logits.shape[1])
        chunks = zip(torch.split(logits, context.rows), torch.split(targets, context.rows), strict=True)
        return torch.cat([(chunk.float() / temperature).log_softmax(1).gather(1, own)[:, 0] for chunk, own in chunks])

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        logits, targets = context.saved_tensors
        result, scales = logits.detach(), gradient[:, None] / context.temperature
        for chunk, own, scale in zip(*(each.split(context.rows) for each in (result, targets, scales)), strict=True):
            slopes = (chunk.float() / context.temperature).softmax(1).mul_(-scale)
            chunk.copy_(slopes.scatter_add_(1, own, scale))
        return result, None, None
