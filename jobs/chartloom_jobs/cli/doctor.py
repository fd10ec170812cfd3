from typing import Annotated

from typer import BadParameter, Exit, Option, echo


def doctor(
    config: Annotated[
        str | None, Option(metavar="FILE", help="A job's YAML file. [default: check this machine]")
    ] = None,
    job: Annotated[
        str | None, Option(metavar="NAME", help="Whose file it is, such as synthesize-simvec. [default: by its keys]")
    ] = None,
) -> None:
    """Check what would otherwise fail an hour in: storage, browser, sandbox, models and GPUs."""
    if job and not config:
        raise BadParameter("--job needs --config")

    from chartloom.digitizing.formats import printable
    from chartloom_jobs.doctor.examination import examine

    if not examine(config, job, lambda line: echo(printable(line))):
        raise Exit(1)
