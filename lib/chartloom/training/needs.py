"""What a run needs of a worker's machine, checked before anything is loaded."""

from __future__ import annotations

from importlib.util import find_spec

from chartloom.errors import SetupError
from chartloom.training.backbone_settings import GrpoSettings
from chartloom.training.settings import RecipeSettings


def check_machine(settings: RecipeSettings, workers: int, needs_gpu: bool = False) -> None:
    modules = ["torch", "torchvision", "transformers", "accelerate", *["deepspeed"] * (workers > 1)]
    _require([*modules, *(["tensorboard"] if "tensorboard" in settings.report_to else [])], "train")
    if isinstance(settings, GrpoSettings) and settings.rollouts == "vllm":
        _require(["trl", "vllm"], "train,vllm", ", or set `rollouts: transformers`")
    if needs_gpu:
        import torch

        if not torch.cuda.is_available():
            raise SetupError(f"torch {torch.__version__} cannot use a GPU here; check the driver, or set `gpus: 0`")


def _require(modules: list[str], extra: str, otherwise: str = "") -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise SetupError(f"this training needs {' and '.join(missing)}; pip install '.[{extra}]'{otherwise}")
