"""run.json: what made a run's tables, with which settings, and how far it got."""

from __future__ import annotations

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from chartloom.errors import SetupError
from chartloom.storage.location import Location
from chartloom.storage.run_folder import RUN_FILE

FORMAT = 1  # of the whole folder: run.json, the ledger and the tables


class Attempt(BaseModel):
    """One start of the command."""

    started: str
    code_version: str
    seconds: float | None = None  # None where it was killed, or is still going
    workers: int = 0
    worked: int = 0
    unchanged: int = 0
    removed: int = 0


class RunInfo(BaseModel):
    model_config = ConfigDict(extra="allow")

    format_version: int
    job: str
    state: Literal["running", "stopped", "finished"]  # a killed run stays "running"
    code_version: str
    config: dict[str, Any]
    settings: dict[str, Any]  # the part of the config that results depend on
    models: dict[str, str] = {}
    counts: dict[str, dict[str, int]] = {}  # of everything in the folder, not only of the last attempt
    attempts: list[Attempt] = []

    def save(self, dest: Location) -> None:
        (dest / RUN_FILE).write_bytes(json.dumps(self.model_dump(), indent=2).encode() + b"\n")


def load_run_info(dest: Location) -> RunInfo | None:
    path = dest / RUN_FILE
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT:
            raise SetupError(f"{path}: written by a later Chartloom (format {fields['format_version']}); upgrade")
        return RunInfo.model_validate(fields)
    except FileNotFoundError:
        return None
    except (ValueError, ValidationError, KeyError, TypeError):
        raise SetupError(f"{path}: this is not Chartloom's run.json; choose another folder") from None
