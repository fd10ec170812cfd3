"""Trains the marker network and writes it into the library. Needs the `dev` extra.

python scripts/marker_network/train.py
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import torch
from scenes import SIDE, draw_scene
from torch import Tensor, nn
from torch.nn import functional

from chartloom.reading.pixels import marker_network as network

BATCH = 12
CELLS = SIDE // network.STRIDE


def layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, kernel: int = 3) -> nn.Module:
    padding = dilation * ((kernel - 1) // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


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


def export(model: nn.Module, path: Path) -> None:
    axes = {"planes": {2: "rows", 3: "columns"}}
    example = (torch.zeros(1, 6, SIDE, SIDE),)
    torch.onnx.export(model.eval(), example, path, input_names=["planes"], dynamic_axes=axes, dynamo=False)
    model.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=16000)
    parser.add_argument("--out", type=Path, default=network.WEIGHTS)
    arguments = parser.parse_args()

    torch.manual_seed(0)
    model = MarkerNetwork().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=arguments.steps, pct_start=0.06)
    losses = []
    for step in range(1, arguments.steps + 1):
        batch = [draw_scene(step * BATCH + index) for index in range(BATCH)]
        planes = torch.from_numpy(np.stack([network.planes_of(pixels) for pixels, _ in batch]))
        with torch.autocast("cpu", torch.bfloat16):
            output = model(planes.contiguous(memory_format=torch.channels_last))
        centres, details = loss_of(output, [markers for _, markers in batch])
        optimiser.zero_grad()
        (centres + details).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        schedule.step()
        losses.append((centres.item(), details.item()))
        if step % 500 == 0 or step == arguments.steps:
            print(step, *np.mean(losses[-500:], axis=0).round(3), flush=True)
            export(model, arguments.out)


if __name__ == "__main__":
    main()
