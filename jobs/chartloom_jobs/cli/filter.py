from typing import Annotated

import typer
from typer import Argument, Option

from chartloom_jobs.cli.options import ConfigFile, Out, Prune, Redo, RetryFailed, Workers


def filter(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="A render run, pictures, or a manifest with an `image` column."),
    ] = None,
    out: Out = None,
    allow: Annotated[
        list[str] | None, Option(metavar="RULE", help="Keep pictures with this flaw, such as 'clipped text'.")
    ] = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Drop blank, noisy, garbled and repeated pictures, and say why."""
    from chartloom_jobs.filter import FilterConfig, filter_job, run_filtered
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.summary import summary

    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    job = filter_job(load_config(FilterConfig, config, source=source or None, allow=allow or None, **flags))
    typer.echo(summary(job, run_filtered(job)))
