"""A model pointer: a folder of numbered revisions, of which the highest names the current model.

To move it is one write, of the next number, on condition that nothing has that name. So of two writers who saw the same
revision one wins, and history is never rewritten. Replacing one file with If-Match would not do: some stores, MinIO
among them, let that succeed where the file is missing.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from secrets import token_hex
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from chartloom.errors import SetupError
from chartloom.storage.location import Location
from chartloom.storage.paths import locate

FORMAT = 1
MARK = "@"  # before a pointer's path, wherever a model is named
_REVISION_NAME = re.compile(r"revision-(\d{8})\.json")


class PointerMovedError(SetupError):
    """Another writer moved the pointer first. Nothing was written."""


class Revision(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True)

    format_version: int
    number: int
    action: Literal["promote", "rollback"]
    model: str
    replaced: str  # the model that was current before
    at: str
    writer: str  # random, so that a writer knows its own revision
    evidence: dict[str, JsonValue] = {}


class Pointer:
    def __init__(self, path: str | Location) -> None:
        self.folder = locate(path.removeprefix(MARK) if isinstance(path, str) else path)

    def history(self) -> list[Revision]:
        """Oldest first."""
        return [self._read(number) for number in self._numbers()]

    def current(self) -> Revision | None:
        return self._read(numbers[-1]) if (numbers := self._numbers()) else None

    def promote(self, model: str, *, over: Revision | str, evidence: Mapping[str, JsonValue] | None = None) -> Revision:
        """`over` is the revision that `model` beat or, for an empty pointer, the base model."""
        return self._append("promote", model, over, dict(evidence or {}))

    def roll_back(self, to: int | None = None) -> Revision:
        """By default it undoes the latest promotion that still stands, so each call goes one further back."""
        history = self.history()
        if not history:
            raise self.empty_error()
        latest = history[-1]
        if to is None:
            if not (earlier := _superseded(history)):
                raise SetupError(f"{self.folder}: no model came before {latest.model}")
            model = earlier[-1]
        elif not (model := next((revision.model for revision in history if revision.number == to), "")):
            raise SetupError(f"{self.folder}: there is no revision {to}; the latest is {latest.number}")
        if model == latest.model:
            raise SetupError(f"{self.folder}: {model} is the current model already")
        if model.startswith(("/", "s3://")) and not any(locate(model).walk()):
            raise SetupError(f"{model}: its files are gone, so the pointer stays where it is")
        return self._append("rollback", model, latest, {})

    def empty_error(self) -> SetupError:
        return SetupError(f"{self.folder}: no model has been promoted here; give the `pointer` of a retrain config")

    def _append(
        self, action: Literal["promote", "rollback"], model: str, over: Revision | str, evidence: dict[str, JsonValue]
    ) -> Revision:
        revision = Revision(
            format_version=FORMAT,
            number=1 if isinstance(over, str) else over.number + 1,
            action=action,
            model=model,
            replaced=over if isinstance(over, str) else over.model,
            at=datetime.now(UTC).isoformat(timespec="seconds"),
            writer=token_hex(8),
            evidence=evidence,
        )
        is_written = self._file(revision.number).create_whole(revision.model_dump_json(indent=2).encode() + b"\n")
        # A client that lost the store's answer sends the write again, and is then refused by its own first try.
        if not is_written and (winner := self._read(revision.number)).writer != revision.writer:
            raise PointerMovedError(f"{self.folder}: someone else has just moved it, to {winner.model}")
        return revision

    def _numbers(self) -> list[int]:
        names = (entry.location.relative_to(self.folder) or "" for entry in self.folder.walk(lambda folder: False))
        return sorted(int(match[1]) for name in names if (match := _REVISION_NAME.fullmatch(name)))

    def _file(self, number: int) -> Location:
        return self.folder / f"revision-{number:08}.json"

    def _read(self, number: int) -> Revision:
        file = self._file(number)
        try:
            fields = json.loads(file.read_bytes())
            if fields["format_version"] > FORMAT:
                raise SetupError(f"{file}: written by a later Chartloom (format {fields['format_version']}); upgrade")
            return Revision.model_validate(fields)
        except (ValueError, KeyError, TypeError):
            raise SetupError(f"{file}: damaged; restore it, or delete it to return to the revision before") from None


def _superseded(history: Sequence[Revision]) -> list[str]:
    """The models that a rollback may return to, the latest last."""
    models: list[str] = []
    for revision in history:
        if revision.action == "rollback" and revision.model in models:
            while models.pop() != revision.model:
                pass
        else:
            models.append(revision.replaced)
    return models


def resolve_model(model: str) -> str:
    """`@PATH` gives the model that the pointer at PATH names now. Any other name stays as it is."""
    if not model.startswith(MARK):
        return model
    pointer = Pointer(model)
    if not (current := pointer.current()):
        raise pointer.empty_error()
    return current.model
