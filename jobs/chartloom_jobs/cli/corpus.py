from typing import Annotated

from typer import Argument, Option, Typer

from chartloom_jobs.cli.options import ConfigFile, Out, Redo, RetryFailed, Workers
from chartloom_jobs.cli.running import run_job

corpus = Typer(no_args_is_help=True, rich_markup_mode=None, help="Merge public data sets into one training set.")


@corpus.command()
def summaries(
    source: Annotated[
        list[str] | None,
        Argument(metavar="SOURCE...", help="Chart-to-Text, ChartSumm, OpenCQA, VisText, or a manifest."),
    ] = None,
    out: Out = None,
    validation: Annotated[
        int | None, Option(metavar="N", help="Samples to hold out; at most a tenth. [default: 1000]")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="TEST_SET", help="Also drop the pictures in this benchmark or folder.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Of the validation sample. [default: 0]")] = None,
    workers: Workers = None,
    config: ConfigFile = None,
    retry_failed: RetryFailed = None,
    redo: Redo = None,
) -> None:
    """Merge charts with summaries into one table, without repeats or test charts.

    Run the same command again to go on after an interruption.
    """
    flags = {name: value for name, value in locals().items() if name != "config" and value != []}
    run_job("corpus-summaries", config, **flags)
