from typing import Annotated, Literal

from typer import Argument, Option, echo

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Redo, Workers


def distill(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="A benchmark, or a manifest of image, question and answer."),
    ] = None,
    out: Out = None,
    teacher: Annotated[
        str | None, Option(metavar="ENGINE", help="vllm:MODEL, transformers:MODEL or openai:MODEL.")
    ] = None,
    coder: Annotated[
        str | None, Option(metavar="geometry|ENGINE", help="What writes the code. [default: geometry]")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Take N questions, evenly over both types.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Of the sample and the teacher. [default: 0]")] = None,
    split: Annotated[
        list[str] | None, Option(metavar="NAME", help="train, val, test or all. [default: a benchmark's train split]")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="TEST_SET", help="Drop the pictures that are in this benchmark or folder.")
    ] = None,
    attempts: Annotated[
        int | None, Option(metavar="K", help="Tries for each question; one for yes/no and multiple choice.")
    ] = None,
    code_talk: Annotated[
        Literal["rewrite", "drop", "keep"] | None,
        Option(help="For traces that talk about the code. [default: rewrite]"),
    ] = None,
    verified_only: Annotated[
        bool | None, Option("--verified-only", help="Use only code that was verified against its picture.")
    ] = None,
    max_tokens_total: MaxTokensTotal = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Annotated[bool | None, Option("--prune", help="Delete samples that this run no longer selects.")] = None,
    retry_failed: Annotated[
        bool | None, Option("--retry-failed", help="Try again where there was no code, or no reply from the teacher.")
    ] = None,
    redo: Redo = None,
) -> None:
    """Turn questions about charts into a training set of reasoning traces.

    Each picture becomes ECharts code, a teacher reasons over the code, and traces that end in the true answer are kept.
    Run the same command again to go on after an interruption.
    """
    flags = {name: value for name, value in locals().items() if name != "config" and value != []}

    from chartloom_jobs.distill import DistillConfig, distill_job
    from chartloom_jobs.runner.config import load_config
    from chartloom_jobs.runner.run import run
    from chartloom_jobs.runner.summary import summary

    job = distill_job(load_config(DistillConfig, config, **flags))
    info = run(job)
    echo(summary(job, info))
    if not_sampled := info.counts["questions"]["not_sampled"]:
        echo(f"Not sampled: {not_sampled:,} of {info.counts['questions']['loaded']:,} questions")
