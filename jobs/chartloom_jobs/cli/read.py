import sys
import warnings
from typing import Annotated, Literal

import typer

from chartloom_jobs.cli.options import PasswordEnv


def read(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A document or picture on this machine.")],
    format: Annotated[
        Literal["table", "csv", "json", "simvec", "echarts", "matplotlib", "ggplot2", "tikz"],
        typer.Option(help="How to print the charts."),
    ] = "table",
    password_env: PasswordEnv = None,
) -> None:
    """Print the charts of one file, without starting Ray."""
    import chartloom
    from chartloom.digitizing.formats import format_charts, printable
    from chartloom_jobs.runner.environment import secret_in

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", chartloom.PartialReadWarning)
        charts = chartloom.read(file, password=secret_in(password_env))
    # As bytes, since a chart's text need not fit the locale's encoding.
    typer.echo(format_charts(charts, format).encode(), nl=False)
    for warning in caught:
        if warning.category is chartloom.PartialReadWarning:
            print(printable(f"chartloom: read only in part: {warning.message}"), file=sys.stderr)
