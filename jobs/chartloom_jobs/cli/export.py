from typing import Annotated

import typer


def export(
    dest: Annotated[str, typer.Argument(metavar="DEST", help="The --out of a digitize run.")],
    to: Annotated[str, typer.Option(metavar="FILE", help="A .csv, .xlsx or .jsonl file, local or on s3://.")],
) -> None:
    """Write a run's points, with their charts' details, to one file."""
