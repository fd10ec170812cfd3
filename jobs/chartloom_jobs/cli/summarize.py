from typing import Annotated, Literal

from typer import Argument, Exit, Option, echo

from chartloom_jobs.cli.one_file import is_one_file, warn
from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, PasswordEnv, Prune, Redo, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job


def summarize(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Pictures, documents, or a manifest or run with an `image` column."),
    ] = None,
    out: Out = None,
    model: Annotated[
        str | None, Option(metavar="ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL.")
    ] = None,
    format: Annotated[Literal["text", "json"], Option(help="How to print one file's summaries.")] = "text",
    max_tokens_total: MaxTokensTotal = None,
    workers: Workers = None,
    config: ConfigFile = None,
    password_env: PasswordEnv = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Have a model write a paragraph on each chart. Without --out, print those of one file."""
    own = {"source": source or None, "model": model, "password_env": password_env}
    flags = {"out": out, "workers": workers, "prune": prune, "retry_failed": retry_failed, "redo": redo}
    if not is_one_file(config, source, max_tokens_total=max_tokens_total, **flags):
        return run_job("summarize", config, max_tokens_total=max_tokens_total, **flags, **own)

    import json

    from chartloom.digitizing.formats import printable
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.summarize import SummaryConfig, summarize_file

    written = summarize_file(load_config(SummaryConfig, config, **own), warn)
    rows, texts = [], []
    for number, (picture, reply) in enumerate(written, 1):
        name = f"Chart {number}" + f", page {picture.page}" * bool(picture.page) + f": {picture.title}".rstrip(": ")
        if reply.failure:
            warn(f"{name}: the model gave no summary: {reply.reason}")
        else:
            rows.append({"chart": number, "page": picture.page, "title": picture.title, "summary": reply.text.strip()})
            texts.append(f"{name}\n" * (len(written) > 1) + reply.text.strip())
    echo(json.dumps(rows) if format == "json" else printable("\n\n".join(texts)).encode())
    raise Exit(int(len(rows) < len(written)))
