from typing import Annotated

from typer import Option, Typer

from chartloom_jobs.cli.options import ConfigFile, MaxTokensTotal, Out, Prune, Redo, Repair, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job

synthesize = Typer(no_args_is_help=True, rich_markup_mode=None, help="Make a training set of made-up charts.")

Count = Annotated[int | None, Option(metavar="N", help="How many samples to make.")]
Seed = Annotated[int | None, Option(metavar="N", help="The same seed gives the same data. [default: 0]")]
Subtypes = Annotated[
    list[str] | None, Option("--subtype", metavar="NAME", help="Make only this subtype; may be repeated.")
]


@synthesize.command()
def chart2code(
    count: Count = None,
    out: Out = None,
    seed: Seed = None,
    subtypes: Subtypes = None,
    writer: Annotated[
        str | None, Option(metavar="ENGINE", help="A model that writes the charts. [default: the sampler]")
    ] = None,
    attempts: Annotated[int | None, Option(metavar="K", help="The writer's tries for a chart. [default: 3]")] = None,
    max_tokens_total: MaxTokensTotal = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Make pairs of a picture and its ECharts code.

    Run the same command again to go on after an interruption, or with a larger count to add to what is there.
    """
    flags = {name: value for name, value in locals().items() if name != "config" and value != []}
    run_job("synthesize-chart2code", config, **flags)


@synthesize.command()
def simvec(
    count: Count = None,
    out: Out = None,
    seed: Seed = None,
    historical: Annotated[
        float | None, Option(metavar="SHARE", help="Of charts that look hand-drawn and old. [default: 0.3]")
    ] = None,
    tokenizer: Annotated[
        str | None, Option(metavar="MODEL", help="Put the tokens that SimVec saves against SVG on the data card.")
    ] = None,
    workers: Workers = None,
    config: ConfigFile = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Make charts with their SimVec, and questions with worked answers.

    Run the same command again to go on after an interruption, or with a larger count to add to what is there.
    """
    flags = {name: value for name, value in locals().items() if name != "config"}
    run_job("synthesize-simvec", config, **flags)


@synthesize.command()
def multilingual(
    count: Count = None,
    out: Out = None,
    seed: Seed = None,
    subtypes: Subtypes = None,
    repair: Repair = None,
    max_tokens_total: MaxTokensTotal = None,
    workers: Workers = None,
    config: ConfigFile = None,
    prune: Prune = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Make pictures with equivalent scripts in Python, R and LaTeX, each of them run and read back."""
    flags = {name: value for name, value in locals().items() if name != "config" and value != []}
    run_job("synthesize-multilingual", config, **flags)
