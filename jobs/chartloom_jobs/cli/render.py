from typing import Annotated

import typer
from typer import Argument, Option

from chartloom_jobs.cli.options import ConfigFile, Out, Prune, Redo, RetryFailed, Workers


def render(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Files of code, a manifest with a `code` column, or another run."),
    ] = None,
    out: Out = None,
    filter: Annotated[bool | None, Option("--filter", help="Drop bad pictures in the same pass.")] = None,
    width: Annotated[int | None, Option(metavar="PIXELS", help="Where the code sets none. [default: 800]")] = None,
    height: Annotated[int | None, Option(metavar="PIXELS", help="Where the code sets none. [default: 600]")] = None,
    scale: Annotated[float | None, Option(metavar="N", help="2 gives twice the pixels each way. [default: 1]")] = None,
    timeout_seconds: Annotated[float | None, Option(metavar="N", help="For one row. [default: 10]")] = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Draw ECharts code (JSON, JavaScript or HTML) as PNG and SimVec, offline."""
    from chartloom_jobs.filter import run_filtered
    from chartloom_jobs.render import RenderConfig, render_job
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.summary import summary

    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    own = {"filter": filter, "width": width, "height": height, "scale": scale, "timeout_seconds": timeout_seconds}
    job = render_job(load_config(RenderConfig, config, source=source or None, **flags, **own))
    typer.echo(summary(job, run_filtered(job)))
