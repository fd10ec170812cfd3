"""Trains the marker network and writes it into the library. Needs the `dev` extra.

python scripts/networks/train_markers.py
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np
import torch
from layers import layer, train
from patches import SIDE, draw_scene
from torch import Tensor, nn
from torch.nn import functional

from chartloom.reading.pixels import marker_network as network

BATCH = 12
CELLS = SIDE // network.STRIDE


class MarkerNetwork(nn.Module):
    """A small U-Net. The coarse levels see that a dash belongs to a grid line, or a ring to a word."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(layer(6, 32, 2, kernel=4)),
                nn.Sequential(layer(32, 48, 2), layer(48, 48)),
                nn.Sequential(layer(48, 64, 2), layer(64, 64)),
                nn.Sequential(layer(64, 64, 2), layer(64, 64, dilation=2)),
            ]
        )
        self.narrow = nn.ModuleList([nn.Conv2d(wide, narrow, 1) for wide, narrow in ((64, 64), (64, 48), (48, 32))])
        self.up = nn.ModuleList([layer(64, 64), layer(48, 48), nn.Sequential(layer(32, 32), layer(32, 32))])
        self.head = nn.Conv2d(32, network.FIRST_FORM + len(network.FORMS), 1)
        self.head.bias.data[network.CENTRE] = -4

    def forward(self, planes: Tensor) -> Tensor:
        levels = []
        for stage in self.down:
            levels.append(planes := stage(planes))
        for narrow, stage, level in zip(self.narrow, self.up, levels[-2::-1], strict=True):
            planes = stage(level + functional.interpolate(narrow(planes), scale_factor=2.0))
        return self.head(planes)


def targets_of(markers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The heat map, which is 1 in the cell of each centre, and each marker's cell."""
    cells = (markers[:, :2] / network.STRIDE).astype(int)
    spread = np.maximum(markers[:, 2] / 20, 0.7)[:, None, None]
    bells = np.exp(-((np.arange(CELLS) - cells[..., None]) ** 2) / (2 * spread**2)).astype(np.float32)
    return (bells[:, 1, :, None] * bells[:, 0, None, :]).max(axis=0, initial=0), cells


def loss_of(output: Tensor, batch: list[np.ndarray]) -> tuple[Tensor, Tensor]:
    """The loss on centres, and that on what the cells at the centres say of their markers."""
    heats, cells = zip(*map(targets_of, batch), strict=True)
    heat, markers = torch.from_numpy(np.stack(heats)), torch.from_numpy(np.concatenate(batch))
    column, row = torch.from_numpy(np.concatenate(cells)).T
    scene = torch.from_numpy(np.repeat(np.arange(len(batch)), [len(own) for own in batch]))
    logits = output[:, network.CENTRE].float()
    # A soft target, since which of two cells holds a centre is often a matter of a fraction of a pixel.
    misses = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none")
    centres = (misses * (logits.sigmoid() - heat).abs()).sum() / (20 * len(batch))
    said = output[scene, :, row, column].float()
    offsets = markers[:, :2] / network.STRIDE - torch.stack([column, row], dim=1) - 0.5
    details = (
        functional.l1_loss(said[:, network.ACROSS : network.DOWN + 1], offsets)
        + 2 * functional.l1_loss(said[:, network.LOG_SIZE], (markers[:, 2] / 10).log())
        + 0.5 * functional.binary_cross_entropy_with_logits(said[:, network.HOLLOW], markers[:, 3])
        + 0.5 * functional.cross_entropy(said[:, network.FIRST_FORM :], markers[:, 4].long())
    )
    return centres, details


def losses_of(model: nn.Module) -> Iterator[tuple[Tensor, Tensor]]:
    for first in count(BATCH, BATCH):
        batch = [draw_scene(first + index) for index in range(BATCH)]
        planes = torch.from_numpy(np.stack([network.planes_of(pixels) for pixels, _ in batch]))
        with torch.autocast("cpu", torch.bfloat16):
            output = model(planes.contiguous(memory_format=torch.channels_last))
        yield loss_of(output, [markers for _, markers in batch])


if __name__ == "__main__":
    train(MarkerNetwork, losses_of, torch.zeros(1, 6, SIDE, SIDE), 16_000, 6e-3, network.WEIGHTS)
