from typing import Annotated

from typer import Argument, Option

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Prune, Redo, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job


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
    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    own = {"coder": coder, "retries": retries, "max_tokens_total": max_tokens_total}
    run_job("chart2code", config, source=source or None, **flags, **own)
