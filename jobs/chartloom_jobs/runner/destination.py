"""What a run makes of the run.json that it finds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom.storage.provenance import Attempt, RunInfo, load_run_info

_KEPT_ATTEMPTS = 100


def earlier_run(dest: Location, job: str, in_the_way: Iterable[Location]) -> RunInfo | None:
    """`in_the_way` lists the files that the job would replace. It is read only where there is no run.json."""
    if dest.entry():
        raise SetupError(f"{dest}: this is a file; --out takes a folder")
    before = load_run_info(dest)
    if before is None and (foreign := next(iter(in_the_way), None)):
        raise SetupError(f"{foreign}: this is in the way, and no run.json says that it is ours; change --out")
    if before and before.job != job:
        raise SetupError(f"{dest}: this holds the output of `{before.job}`; change --out")
    return before


def changes_since(before: RunInfo, settings: Mapping[str, Any]) -> list[str]:
    """A setting that only one side knows came or went with a release, and is no choice of the user's."""
    changed = (name for name, value in settings.items() if before.settings.get(name, value) != value)
    return [f"{name} was {before.settings[name]} and is now {settings[name]}" for name in changed]


def refuse_changes(dest: Location, before: RunInfo, settings: Mapping[str, Any]) -> None:
    if changes := changes_since(before, settings):
        raise SetupError(
            f"{dest}: its results were made with other settings ({'; '.join(changes)}); "
            "pass --redo to replace them, or change --out"
        )


def attempts_after(before: RunInfo | None) -> list[Attempt]:
    """The earlier ones, and one that starts now."""
    now = Attempt(started=datetime.now(UTC).isoformat(timespec="seconds"), code_version=version("chartloom"))
    return [*(before.attempts[1 - _KEPT_ATTEMPTS :] if before else ()), now]
