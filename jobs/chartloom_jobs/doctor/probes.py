"""Each probe uses one thing as a job would, and raises SetupError where that fails."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

from chartloom.engines import EngineConfig, Request, check_engine, open_engine
from chartloom.errors import SetupError
from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files
from chartloom.storage.local import LocalPath
from chartloom.storage.run_folder import STATE

_LISTED = 100
_ENDPOINT_SECONDS = 60
_SCRIPTS = {
    "python": "import matplotlib.pyplot as plt\nplt.bar(['a'], [1])\nplt.show()",
    "r": "library(ggplot2)\nprint(ggplot(data.frame(x = 'a', y = 1), aes(x, y)) + geom_col())",
    "latex": r"\documentclass{standalone}\usepackage{pgfplots}\begin{document}\begin{tikzpicture}"
    r"\begin{axis}\addplot coordinates {(0,1) (1,2)};\end{axis}\end{tikzpicture}\end{document}",
}


def read_source(source: str) -> None:
    """A policy may allow listing but not reading."""
    smallest = min(islice(list_files([source]), _LISTED), key=lambda entry: entry.size)
    with smallest.location.reading() as stream:
        stream.read(1)


def write_destination(dest: Location) -> None:
    """Leaves nothing behind."""
    if isinstance(dest, LocalPath):
        folder = Path(dest.path)
        TemporaryFile(dir=next(each for each in (folder, *folder.parents) if each.exists())).close()
        return
    file = dest / STATE / f"doctor-{token_hex(8)}"
    file.create(b"first")
    try:
        if file.create(b"second") or file.read_bytes() != b"first":
            raise SetupError(f"{dest}: this store ignores If-None-Match, which keeps two runs from writing at once")
    finally:
        file.delete()


def use_reader() -> None:
    import cv2
    import numpy as np

    from chartloom.reading.pictures import measure_picture

    page = np.full((120, 320, 3), 255, np.uint8)
    measure_picture(np.asarray(cv2.putText(page, "Sales 120", (20, 70), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)))


def use_browser() -> None:
    from chartloom.rendering import Renderer

    with Renderer() as renderer:
        renderer.render('{"series": [{"type": "pie", "data": [1, 2]}]}')


def use_sandbox(languages: Sequence[str] = tuple(_SCRIPTS)) -> None:
    from chartloom.sandbox import LANGUAGES, Sandbox

    for language in LANGUAGES:
        if language in languages:
            with Sandbox(language) as sandbox:
                if failure := sandbox.run(_SCRIPTS[language]).failure:
                    raise SetupError(f"a plain {language} chart could not be drawn: {failure}")


def use_gpus(count: float = 1) -> None:
    """Ray only counts GPUs. This finds a driver that is missing, or too old for torch."""
    if find_spec("torch") is None:
        raise SetupError("GPUs need torch; install the `models` extra, or use the cuda image")
    import torch

    try:
        if torch.cuda.device_count() < count:
            raise SetupError(f"torch {torch.__version__} sees {torch.cuda.device_count()} of {count:g} GPUs")
        torch.ones(1, device="cuda").add(1).item()
    except RuntimeError as error:
        raise SetupError(f"torch cannot use the GPU: {str(error).splitlines()[0]}") from None


def reach_model(config: EngineConfig) -> None:
    """Asks an endpoint for one token. Of a model to be loaded, it fetches only the description."""
    check_engine(config)
    if config.kind != "openai":
        find_file(config.model, "config.json")
        if config.lora:
            find_file(config.lora, "adapter_config.json")
        return
    with open_engine(config.model_copy(update={"retries": 0, "timeout_seconds": _ENDPOINT_SECONDS})) as engine:
        (reply,) = engine.generate([Request.of("Say yes.", max_tokens=1)])
    if reply.failure and not reply.tokens:  # being cut off after one token is no fault
        raise SetupError(f"{config}: {reply.reason}")


def find_file(model: str, name: str) -> None:
    if "://" in model or model.startswith(("/", ".", "~")) or Path(model).is_dir():
        if not (locate(model if "://" in model else Path(model).expanduser()) / name).entry():
            raise SetupError(f"{model}: there is no {name} here")
        return
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(model, name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise SetupError(f"{model}: check its name, HF_TOKEN and the way to the hub ({cause})") from None
