from typing import Annotated

import typer
from typer import Argument, Option

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Prune, Redo, RetryFailed, Workers


def chart2code(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Pictures, a manifest with an `image` column, or a render run."),
    ] = None,
    out: Out = None,
    coder: Annotated[
        str | None, Option(metavar="ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL.")
    ] = None,
    retries: Annotated[
        int | None, Option(metavar="N", help="Further tries, each shown the error. [default: 0]")
    ] = None,
    max_tokens_total: MaxTokensTotal = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Have a model write each picture's ECharts code, and check it against the picture."""
    from chartloom_jobs.chart2code import Chart2CodeConfig, chart2code_job
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.run import run
    from chartloom_jobs.runner.summary import summary

    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    own = {"coder": coder, "retries": retries, "max_tokens_total": max_tokens_total}
    job = chart2code_job(load_config(Chart2CodeConfig, config, source=source or None, **flags, **own))
    typer.echo(summary(job, run(job)))
