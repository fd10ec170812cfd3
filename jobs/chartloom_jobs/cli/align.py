from typing import Annotated

from typer import Argument

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Prune, Redo, Repair, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job


def align(
    source: Annotated[
        list[str] | None, Argument(metavar="SOURCE...", help="A script, folder, glob or s3:// prefix.")
    ] = None,
    out: Out = None,
    repair: Repair = None,
    max_tokens_total: MaxTokensTotal = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Give each matplotlib, ggplot2 or pgfplots script its picture and its equivalents in the other two."""
    flags = {name: value for name, value in locals().items() if name != "config" and value != []}
    run_job("align", config, **flags)
