"""Trains the small recogniser and writes it into the library. Needs the `dev` extra.

python scripts/networks/train_recognizer.py
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

import numpy as np
import torch
from layers import layer, normed, train
from lines import draw_line
from torch import Tensor, nn
from torch.nn import functional

from chartloom.reading.ocr import small_recognizer as network

STEPS, GAP = 768, 2  # of the output: in a batch, and between its lines
FEATURES = 144


class Recognizer(nn.Module):
    """Convolutions alone, so that a line of any length reads as the short ones of training do."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            layer(1, 32, 2, kernel=6),
            layer(32, 56, 2),
            layer(56, 56),
            normed(nn.Conv2d(56, 80, 3, (2, 1), 1, bias=False)),
            normed(nn.Conv2d(80, FEATURES, (3, 1), bias=False)),
        )
        self.context = nn.ModuleList(
            normed(nn.Conv2d(FEATURES, FEATURES, (1, 3), 1, (0, reach), (1, reach), bias=False)) for reach in (1, 2, 2)
        )
        self.head = nn.Conv2d(FEATURES, len(network.ALPHABET) + len(network.KINDS), 1)

    def forward(self, planes: Tensor, ends: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Logits of the characters and of the kinds, each (steps, classes). `ends` is 0 between lines, else 1."""
        features = self.shapes(planes)
        for stage in self.context:
            features = features if ends is None else features * ends
            features = features + stage(features)
        characters, kinds = self.head(features)[0, :, 0].T.split(len(network.ALPHABET), dim=1)
        return characters, kinds


def losses_of(model: nn.Module) -> Iterator[tuple[Tensor, Tensor]]:
    """A batch is one strip of lines side by side, which needs no padding and always mixes short with long."""
    random = Random(0)
    while True:
        strip, spans, kinds, texts = np.zeros((network.HEIGHT, STEPS * network.STRIDE), np.float32), [], [], []
        inside, start = torch.zeros(STEPS), 0
        while True:
            crop, kind, text = draw_line(random)
            width = network.width_of(crop)
            if (stop := start + width // network.STRIDE) > STEPS:
                break
            strip[:, start * network.STRIDE : stop * network.STRIDE] = network.plane_of(crop, width)
            inside[start:stop] = 1
            spans.append(torch.arange(start, stop))
            kinds.append(kind)
            texts.append(text)
            start = stop + GAP
        characters, said = model(torch.from_numpy(strip)[None, None], inside)
        steps, lengths = nn.utils.rnn.pad_sequence(spans, padding_value=-1), torch.tensor([len(own) for own in spans])
        labels = torch.tensor([network.ALPHABET.index(character) for character in "".join(texts)])
        sizes, truth = torch.tensor([len(text) for text in texts]), torch.tensor(kinds)
        misses = functional.ctc_loss(
            characters.log_softmax(1)[steps], labels, lengths, sizes, reduction="none", zero_infinity=True
        )
        votes = (said[steps] * (steps >= 0)[..., None]).sum(0) / lengths[:, None]
        yield (misses * (truth == network.UPRIGHT)).mean(), functional.cross_entropy(votes, truth)


if __name__ == "__main__":
    train(Recognizer, losses_of, torch.zeros(1, 1, network.HEIGHT, 64), 66_000, 3e-3, network.WEIGHTS)
