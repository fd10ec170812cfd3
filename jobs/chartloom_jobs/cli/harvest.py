from typing import Annotated

from typer import Argument, Option

from chartloom_jobs.cli.options import ConfigFile, Out, PasswordEnv, Redo, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job


def harvest(
    digitized: Annotated[str | None, Argument(metavar="DIGITIZED", help="The --out of a digitize run.")] = None,
    out: Out = None,
    seed: Annotated[int | None, Option(metavar="N", help="Of the choice of questions. [default: 0]")] = None,
    workers: Workers = None,
    config: ConfigFile = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
    password_env: PasswordEnv = None,
) -> None:
    """Turn a digitize run's verified charts into training pairs and questions.

    The documents must still be where they were. Run it again after digitize to take in what is new.
    """
    flags = {name: value for name, value in locals().items() if name != "config"}
    run_job("harvest", config, **flags)
