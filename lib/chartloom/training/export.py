"""The trained model as a folder that the engines load, with its card."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import yaml
from jinja2 import Template
from torch import nn

from chartloom.storage import locate
from chartloom.training.layout import ABOUT, MODEL
from chartloom.training.plan import Training
from chartloom.training.recipe import Recipe

FORMAT = 1


def export(
    recipe: Recipe[Any, Any],
    model: nn.Module,
    dtype: torch.dtype,
    training: Training,
    counts: Mapping[str, Mapping[str, int]],
    metrics_lines: Sequence[bytes],
) -> None:
    model = recipe.merged(model.eval())
    for parameter in model.parameters():
        parameter.data = parameter.data.to(dtype)
    about = {
        "format_version": FORMAT,
        "recipe": training.recipe,
        "code_version": version("chartloom"),
        "models": training.settings.models(),
        "data": [str(source) for source in training.data],
        "settings": training.settings.model_dump(mode="json"),
        "counts": counts,
    }
    with TemporaryDirectory(prefix="chartloom-") as scratch:
        folder = Path(scratch)
        recipe.export(model, folder)
        (folder / ABOUT).write_text(json.dumps(about, indent=2) + "\n")
        (folder / "README.md").write_text(_card(about, metrics_lines), "utf-8")
        for file in sorted(folder.iterdir(), key=lambda file: file.name == "config.json"):  # nothing loads without it
            training.check()
            with file.open("rb") as source, (locate(training.out) / MODEL / file.name).writing() as copy:
                shutil.copyfileobj(source, copy)


def _card(about: Mapping[str, Any], metrics_lines: Sequence[bytes]) -> str:
    first: dict[str, Any] = {}
    last: dict[str, Any] = {}
    for record in map(json.loads, metrics_lines):
        first.setdefault(record["stage"], record)
        last[record["stage"]] = record
    template = Template((files(__package__) / "card.md.jinja").read_text("utf-8"), trim_blocks=True)
    settings = yaml.safe_dump(about["settings"], sort_keys=False)
    return str(template.render(about, first=first, last=last, yaml=settings))
