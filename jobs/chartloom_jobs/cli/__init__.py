"""The command line. Each command has its own module, and imports what it needs only when it runs."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from chartloom.errors import ChartloomError
from chartloom_jobs.cli.align import align
from chartloom_jobs.cli.ask import ask
from chartloom_jobs.cli.chart2code import chart2code
from chartloom_jobs.cli.corpus import corpus
from chartloom_jobs.cli.digitize import digitize
from chartloom_jobs.cli.distill import distill
from chartloom_jobs.cli.doctor import doctor
from chartloom_jobs.cli.evaluate import compare, evaluate
from chartloom_jobs.cli.export import export
from chartloom_jobs.cli.filter import filter
from chartloom_jobs.cli.harvest import harvest
from chartloom_jobs.cli.models import models
from chartloom_jobs.cli.read import read
from chartloom_jobs.cli.render import render
from chartloom_jobs.cli.retrain import retrain
from chartloom_jobs.cli.summarize import summarize
from chartloom_jobs.cli.synthesize import synthesize
from chartloom_jobs.cli.train import train

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich would take most of the time that --help has
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(digitize, read, export, render, filter, chart2code, distill, ask, summarize, harvest, align),
    *(train, evaluate, compare, retrain, doctor),
):
    app.command()(command)
app.add_typer(synthesize, name="synthesize")
app.add_typer(corpus, name="corpus")
app.add_typer(models, name="models")


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"chartloom {version('chartloom')}")
        raise typer.Exit


@app.callback()
def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Turns the charts in documents and pictures into tables, and says which to trust."""


def main() -> None:
    try:
        app(prog_name="chartloom")
    except (ChartloomError, OSError) as error:
        from chartloom.digitizing.formats import printable

        message = str(error)
        if isinstance(error, OSError) and error.strerror:
            message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        print(printable(f"chartloom: {message}"), file=sys.stderr)
        sys.exit(getattr(error, "exit_status", 1))
