"""How like the chart a drawing looks, to DreamSim (Fu et al., 2023) and to a judge model."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from PIL import Image

from chartloom.datasets.pictures import pixels_of
from chartloom.engines import Engine, Request
from chartloom.errors import SetupError
from chartloom.evaluation.cases import Sheet
from chartloom.evaluation.prompts import prompt

_SCORE = re.compile(r"(?:^|score\W{0,6})(\d+(?:\.\d+)?)(?:\s*(?:/|out of)\s*10)?\W*$", re.IGNORECASE)


def check_dreamsim() -> None:
    if not find_spec("dreamsim"):
        raise SetupError("DreamSim needs the `dreamsim` extra: pip install '.[dreamsim]'")


class DreamSim:
    """Its makers' default ensemble, which their package downloads once. Raises SetupError where it cannot be loaded."""

    def __init__(self) -> None:
        check_dreamsim()
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chartloom", "dreamsim")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            from dreamsim import dreamsim

            with FileLock(folder.with_suffix(".lock")):
                self._model, self._prepare = dreamsim(pretrained=True, device="cpu", cache_dir=str(folder))
        except Exception as error:
            raise SetupError(f"DreamSim cannot be loaded into {folder}: {type(error).__name__}: {error}") from None

    def score(self, sheet: Sheet) -> None:
        import torch

        for attempt in sheet.open:
            pair = (self._prepare(Image.fromarray(pixels_of(file))) for file in (sheet.image, attempt.drawing))
            with torch.inference_mode():
                attempt.scores["dreamsim"] = 100 * min(max(1 - float(self._model(*pair)), 0), 1)


def judge(engine: Engine, sheets: Sequence[Sheet]) -> None:
    drawn = [(sheet, attempt) for sheet in sheets for attempt in sheet.open]
    requests = [Request.of(prompt("judge"), [sheet.image, attempt.drawing]) for sheet, attempt in drawn]
    for (sheet, attempt), reply in zip(drawn, engine.generate(requests), strict=True):
        sheet.calls += 1
        attempt.tokens += reply.tokens
        given = None if reply.failure else _SCORE.search(reply.text)
        if given and 1 <= float(given[1]) <= 10:
            attempt.scores["judge"] = float(given[1])
        else:
            attempt.fail("judge", f"the judge gave no score from 1 to 10: {reply.reason or reply.text[-200:]}")
