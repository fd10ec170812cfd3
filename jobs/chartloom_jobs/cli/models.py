from typing import Annotated

from typer import Argument, Option, Typer, echo

models = Typer(no_args_is_help=True, help="See which model a pointer names, and roll it back.")

PointerPath = Annotated[str, Argument(metavar="POINTER", help="The `pointer` of a retrain config.")]


@models.command("list")
def list_models(
    pointer: PointerPath,
    as_json: Annotated[bool, Option("--json", help="One revision to a line, with all its evidence.")] = False,
) -> None:
    """Show every promotion and rollback, oldest first. A star marks the current model."""
    from chartloom.digitizing.formats import printable
    from chartloom.storage.pointer import Pointer

    opened = Pointer(pointer)
    if not (history := opened.history()):
        raise opened.empty_error()
    for revision in history:
        star, why = "*" if revision is history[-1] else " ", revision.evidence.get("reason")
        line = f"{star} {revision.number:3}  {revision.at}  {revision.action:8}  {revision.model}"
        echo(revision.model_dump_json() if as_json else printable(line + f"  ({why})" * bool(why)))


@models.command()
def rollback(
    pointer: PointerPath,
    to: Annotated[int | None, Option(metavar="N", help="The revision whose model to return to.")] = None,
) -> None:
    """Point at the model that the current one replaced. History is kept."""
    from chartloom.digitizing.formats import printable
    from chartloom.storage.pointer import Pointer

    revision = Pointer(pointer).roll_back(to)
    echo(printable(f"Revision {revision.number}: the current model is {revision.model}, and was {revision.replaced}"))
