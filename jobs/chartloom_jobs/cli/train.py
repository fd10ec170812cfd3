from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from chartloom_jobs.cli.options import ConfigFile, Out
from chartloom_jobs.cli.running import run_job

_RECIPES = "chart2code, reasoner-sft, reasoner-grpo, chart2code-grpo, simvec, charluma or chartadapter."


def train(
    recipe: Annotated[str | None, Argument(metavar="RECIPE", help=_RECIPES)] = None,
    data: Annotated[
        list[str] | None, Option(metavar="PATH", help="A factory's --out, or Parquet files. May be repeated.")
    ] = None,
    out: Out = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="paper, or tiny for a trial. [default: paper]")] = None,
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="The model to start from. [default: the preset's]")
    ] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting, such as lora.rank=16.")
    ] = None,
    workers: Annotated[int | None, Option(metavar="N", help="[default: one for each GPU, or one]")] = None,
    ray: Annotated[
        bool | None, Option("--ray/--no-ray", help="With --no-ray, train in this process, with no DeepSpeed.")
    ] = None,
    config: ConfigFile = None,
    redo: Annotated[bool | None, Option("--redo", help="Replace what other settings or other data made.")] = None,
) -> None:
    """Train a model by a recipe, and export it to DEST/model.

    Run it again to go on from the last checkpoint, with any number of workers.
    """
    flags = {"recipe": recipe, "data": data or None, "out": out, "preset": preset, "model": model}
    run_job("train", config, **flags, settings=_settings(config, changes), workers=workers, ray=ray, redo=redo)


def _settings(config: str | None, changes: list[str] | None) -> Any:
    """The file's, with the changes on top."""
    import yaml

    from chartloom.training.presets import merged
    from chartloom_jobs.runner.config import read_yaml

    settings = (read_yaml(config).get("settings") if config else None) or {}
    for change in changes or ():
        key, has_value, text = change.partition("=")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            value = text
        if not (key and has_value):
            raise BadParameter(f"--set takes KEY=VALUE, not {change!r}")
        for name in reversed(key.strip().split(".")):
            value = {name: value}
        settings = merged(settings, value) if isinstance(settings, dict) else settings
    return settings
