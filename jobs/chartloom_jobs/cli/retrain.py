from typing import Annotated

from typer import Option, echo

from chartloom_jobs.cli.options import Out
from chartloom_jobs.cli.running import run_job


def retrain(
    config: Annotated[str, Option("--config", metavar="FILE", help="A YAML file of the steps and the gate.")],
    out: Out = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="Of this run's record. [default: its time]")
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Only say whether the settings or data changed: `due` or `up to date`.")
    ] = False,
) -> None:
    """Build data, train, evaluate, and promote the new model if it beats the current one.

    Steps whose inputs did not change are skipped.
    """
    if not check:
        return run_job("retrain", config, out=out, name=name)

    from chartloom_jobs.retrain.config import RetrainConfig
    from chartloom_jobs.retrain.inputs import receipt_for
    from chartloom_jobs.runner.config import load_config

    echo("up to date" if receipt_for(load_config(RetrainConfig, config, out=out)).entry() else "due")
