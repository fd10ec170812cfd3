from typing import Annotated, Literal

from typer import Argument, Option, echo

from chartloom_jobs.cli.one_file import is_one_file, warn
from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Prune, Redo, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job


def chart2code(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Pictures, a manifest with an `image` column, or a render run."),
    ] = None,
    out: Out = None,
    coder: Annotated[
        str | None,
        Option("--coder", "--model", metavar="ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL."),
    ] = None,
    language: Annotated[
        Literal["echarts", "python", "r", "latex"] | None,
        Option(case_sensitive=False, help="What to write. [default: echarts]"),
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
    """Have a model write each picture's code, and check it against the picture. Without --out, print one's."""
    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    own = {"source": source or None, "coder": coder, "language": language, "retries": retries}
    if not is_one_file(config, source, max_tokens_total=max_tokens_total, **flags):
        return run_job("chart2code", config, max_tokens_total=max_tokens_total, **flags, **own)

    from chartloom.digitizing.formats import printable
    from chartloom_jobs.chart2code import CodeConfig, code_of_file
    from chartloom_jobs.runner.config import load_config

    echo(printable(code_of_file(load_config(CodeConfig, config, **own), warn).rstrip()).encode())
