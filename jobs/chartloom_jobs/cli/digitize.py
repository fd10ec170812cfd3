from typing import Annotated, Literal

import typer

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, PasswordEnv, Prune, Redo, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job


def digitize(
    source: Annotated[
        list[str] | None, typer.Argument(metavar="SOURCE...", help="A file, folder, glob or s3:// prefix.")
    ] = None,
    out: Out = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
    password_env: PasswordEnv = None,
    model: Annotated[
        str | None, typer.Option(metavar="ENGINE", help="A model for the charts that cannot be verified without one.")
    ] = None,
    reader: Annotated[
        Literal["auto", "model"] | None, typer.Option(help="`model` shows it every chart. [default: auto]")
    ] = None,
    max_tokens_total: MaxTokensTotal = None,
) -> None:
    """Read every chart in an archive into tables and a review page.

    Run the same command again to go on after an interruption, or to read only the files that are new or changed.
    """
    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    own = {"password_env": password_env, "model": model, "reader": reader, "max_tokens_total": max_tokens_total}
    run_job("digitize", config, source=source or None, **flags, **own)
