"""The frozen vision tower's output, kept so that a picture goes through it once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from hashlib import blake2b

import torch
from torch import Tensor


class VisionCache:
    """Once full it takes no more. Evicting would not help: each epoch visits every picture before any comes again."""

    def __init__(self, capacity_bytes: float, device: torch.device) -> None:
        self.hits = self.misses = 0
        self._room, self._device = capacity_bytes, device
        self._kept: dict[bytes, Sequence[Tensor]] = {}
        self._of_this_step: dict[bytes, Sequence[Tensor]] = {}

    def features(self, picture: bytes, compute: Callable[[], Sequence[Tensor]]) -> Sequence[Tensor]:
        """What `compute` gives for this picture file, without gradients. Callers must not change the tensors."""
        key = blake2b(picture, digest_size=16).digest()
        if key in self._of_this_step:
            return self._of_this_step[key]
        if key in self._kept:
            self.hits += 1
            features: Sequence[Tensor] = [tensor.to(self._device) for tensor in self._kept[key]]
        else:
            self.misses += 1
            with torch.no_grad():
                features = compute()
            if (size := sum(tensor.nbytes for tensor in features)) <= self._room:
                self._room -= size
                self._kept[key] = [tensor.to("cpu", copy=True) for tensor in features]
        self._of_this_step[key] = features
        return features

    def end_step(self) -> None:
        self._of_this_step.clear()
