from typing import Annotated

import typer


def export(
    dest: Annotated[str, typer.Argument(metavar="DEST", help="The --out of a digitize run.")],
    to: Annotated[str, typer.Option(metavar="FILE", help="A .csv, .xlsx or .jsonl file, local or on s3://.")],
) -> None:
    """Write a run's points, with their charts' details, to one file."""
    from chartloom.digitizing.export import export as export_points
    from chartloom.errors import SetupError
    from chartloom.storage import locate
    from chartloom.storage.provenance import load_run_info

    info = load_run_info(locate(dest))
    if info and info.state == "running":  # its tables may hold the old and the new rows of a replaced file
        raise SetupError(f"{dest}: its run is still going, or was killed; let it finish, or run it again")
    if info and info.state == "stopped":
        typer.echo(f"chartloom: {dest} is from a run that stopped early, so some inputs may be missing", err=True)
    typer.echo(f"Wrote {export_points(locate(dest), locate(to)):,} rows to {to}")
