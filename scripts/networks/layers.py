"""What the networks and their training have in common."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

Losses = Callable[[nn.Module], Iterator[tuple[Tensor, ...]]]  # of each batch in turn
_REPORT_EVERY = 500


def layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1, kernel: int = 3) -> nn.Module:
    padding = dilation * ((kernel - 1) // 2)
    return normed(nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False))


def normed(convolution: nn.Conv2d) -> nn.Module:
    return nn.Sequential(convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU(inplace=True))


def train(network: type[nn.Module], losses_of: Losses, example: Tensor, steps: int, rate: float, out: Path) -> None:
    """From the command line, which may change `steps` and `out`. `example` is an input, (1, planes, rows, columns)."""
    parser = argparse.ArgumentParser(description=network.__doc__)
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--out", type=Path, default=out)
    arguments = parser.parse_args()

    torch.manual_seed(0)
    model = network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=arguments.steps, pct_start=0.06)
    history, axes = [], {"planes": {2: "rows", 3: "columns"}}
    for step, losses in zip(range(1, arguments.steps + 1), losses_of(model), strict=False):
        optimiser.zero_grad()
        sum(losses).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        schedule.step()
        history.append([loss.item() for loss in losses])
        if step % _REPORT_EVERY == 0 or step == arguments.steps:
            print(step, *np.mean(history[-_REPORT_EVERY:], axis=0).round(3), flush=True)
            torch.onnx.export(
                model.eval(), (example,), arguments.out, input_names=["planes"], dynamic_axes=axes, dynamo=False
            )
            model.train()
