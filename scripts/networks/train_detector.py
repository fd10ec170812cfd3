"""Trains the network that finds text and writes it into the library. Needs the `dev` extra.

python scripts/networks/train_detector.py
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from math import cos, log, radians, sin

import cv2
import numpy as np
import torch
from layers import layer, train
from pages import Line, draw_page
from patches import SIDE
from torch import Tensor, nn
from torch.nn import functional

from chartloom.reading.ocr import text_network as network

BATCH = 6
SPLIT = network.DETAIL_STRIDE // network.CORE_STRIDE


class Detector(nn.Module):
    """A small U-Net. The coarse levels see that a ring belongs to a word, or to a row of markers."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(layer(3, 16, 2, kernel=4), layer(16, 32, 2), layer(32, 32)),
                nn.Sequential(layer(32, 64, 2), layer(64, 64)),
                nn.Sequential(layer(64, 64, 2), layer(64, 64), layer(64, 64, dilation=2)),
            ]
        )
        self.narrow = nn.ModuleList([nn.Conv2d(64, 64, 1), nn.Conv2d(48, 32, 1)])
        self.up = nn.ModuleList([layer(64, 48), layer(32, 32)])
        self.head = nn.Conv2d(32, SPLIT**2 + 3, 1)
        self.head.bias.data[: SPLIT**2] = -3

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the cores, and the planes of details."""
        levels = []
        for stage in self.down:
            levels.append(planes := stage(planes))
        for narrow, stage, level in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            planes = stage(level + functional.interpolate(narrow(planes), scale_factor=2.0))
        cores, details = self.head(planes).split(SPLIT**2, dim=1)
        return functional.pixel_shuffle(cores, SPLIT), details


def targets_of(lines: list[Line]) -> tuple[np.ndarray, ...]:
    """The cores, how much each of their cells counts, the details, and where those count."""
    cells, coarse = (SIDE // network.CORE_STRIDE,) * 2, (SIDE // network.DETAIL_STRIDE,) * 2
    cores, weights = np.zeros((SIDE, SIDE), np.float32), np.ones((SIDE, SIDE), np.float32)
    details = np.zeros((3, *coarse), np.float32)
    for line in lines:
        core, doubled = line.core(), radians(2 * line.angle)
        cores[core > 0] = 1
        # A lone digit matters as much as a sentence, and the ends of a line more than its middle.
        weights[line.mask(0.6, 0.7) > line.mask(-min(0.6, line.length / line.size / 2), 0.7)] = 3
        own = cv2.resize(255 * core, coarse, interpolation=cv2.INTER_AREA) > 0
        details[:, own] = np.array([[log(line.size / network.USUAL_SIZE)], [cos(doubled)], [sin(doubled)]])
    return (
        cv2.resize(cores, cells, interpolation=cv2.INTER_AREA)[None],
        weights[None, :: network.CORE_STRIDE, :: network.CORE_STRIDE],
        details,
        cv2.resize(cores * weights, coarse, interpolation=cv2.INTER_AREA)[None],
    )


def losses_of(model: nn.Module) -> Iterator[tuple[Tensor, Tensor]]:
    for first in count(0, BATCH):
        pages = [draw_page(first + index) for index in range(BATCH)]
        rows = [(network.planes_of(pixels), *targets_of(lines)) for pixels, lines in pages]
        planes, cores, weights, details, counted = (torch.from_numpy(np.stack(own)) for own in zip(*rows, strict=True))
        said_cores, said_details = model(planes.contiguous(memory_format=torch.channels_last))
        yield (
            10 * functional.binary_cross_entropy_with_logits(said_cores, cores, weights),
            12 * (functional.smooth_l1_loss(said_details, details, reduction="none", beta=0.05) * counted).mean(),
        )


if __name__ == "__main__":
    train(Detector, losses_of, torch.zeros(1, 3, SIDE, SIDE), 41_000, 5e-3, network.WEIGHTS)
