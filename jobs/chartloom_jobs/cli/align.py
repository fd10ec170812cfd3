from typing import Annotated

from typer import Argument, echo

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Prune, Redo, Repair, RetryFailed, Workers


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

    from chartloom_jobs.align import AlignConfig, align_job
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.run import run
    from chartloom_jobs.runner.summary import summary

    job = align_job(load_config(AlignConfig, config, **flags))
    echo(summary(job, run(job)))
