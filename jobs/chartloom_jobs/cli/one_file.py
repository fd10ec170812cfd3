"""For the jobs that, given one file and no --out, print their result without starting Ray."""

from pathlib import Path

from typer import echo


def is_one_file(config: str | None, source: list[str] | None, /, **job_flags: object) -> bool:
    from chartloom_jobs.runner.config import read_yaml

    is_job = any(flag is not None for flag in job_flags.values()) or (config and "out" in read_yaml(config))
    if is_job or not source or len(source) > 1:
        return False
    return not (Path(source[0]).expanduser().is_dir() or "://" in source[0] or "*" in source[0])


def warn(note: str) -> None:
    from chartloom.digitizing.formats import printable

    echo(printable(f"chartloom: {note}"), err=True)
