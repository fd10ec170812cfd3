"""Chartloom turns charts into data."""

from __future__ import annotations

import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from chartloom.errors import ChartloomError, InputError, PartialReadWarning, UnsupportedInputError

if TYPE_CHECKING:
    from chartloom.documents.limits import Limits
    from chartloom.found import FoundChart

__all__ = ["ChartloomError", "InputError", "PartialReadWarning", "read"]


def read(path: str | PathLike[str], *, password: str | None = None, limits: Limits | None = None) -> list[FoundChart]:
    """The charts in one local file, in page order.

    Raises InputError, naming the file and the cause, where nothing could be read. Where only some pages, pictures or
    archive members could not, it returns the rest and names them in a PartialReadWarning.
    """
    from chartloom.digitizing.files import ReadOptions, read_file
    from chartloom.documents.limits import Limits

    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    results = list(read_file(data, str(path), ReadOptions(limits or Limits(), password)))
    whole = results[-1]
    message = f"{path}: {whole.reason}"
    if whole.status == "skipped":
        raise UnsupportedInputError(message)
    if whole.status == "failed":
        raise InputError(message)
    if whole.status == "partial":
        warnings.warn(message, PartialReadWarning, stacklevel=2)
    return [found for result in results for found in result.charts]
