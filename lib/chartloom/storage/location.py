"""One face for a path on disk and a key in a bucket."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import BinaryIO


class Location(ABC):
    """A file or folder, which need not exist. `str()` gives its absolute path or URL, always as valid Unicode.

    A missing or forbidden file raises the usual `OSError`. A store that cannot be used at all raises `SetupError`.
    """

    @abstractmethod
    def __truediv__(self, name: str) -> Location: ...

    @property
    def spelling(self) -> str:
        """What `locate` takes to find this again. Unlike `str()`, it keeps the bytes of a name that is not UTF-8."""
        return str(self)

    @property
    def name(self) -> str:
        return str(self).rpartition("/")[2]

    def relative_to(self, folder: Location) -> str | None:
        """The path from `folder` down to here, or None where this is not inside it."""
        prefix, text = str(folder).rstrip("/") + "/", str(self)
        return text.removeprefix(prefix) if text.startswith(prefix) else None

    @abstractmethod
    def entry(self) -> Entry | None:
        """The file that is here, or None where there is a folder or nothing."""

    @abstractmethod
    def walk(self, enter: Callable[[Location], bool] | None = None) -> Iterator[Entry]:
        """Every file below this folder, as it is found. `enter` may spare the search of a subfolder."""

    @abstractmethod
    def read_bytes(self) -> bytes: ...

    @abstractmethod
    def reading(self) -> AbstractContextManager[BinaryIO]:
        """A stream that can seek, for a file that need not fit in memory."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[BinaryIO]:
        """A stream whose content appears here whole when the block ends, or not at all."""

    def write_bytes(self, data: bytes) -> None:
        with self.writing() as stream:
            stream.write(data)

    @abstractmethod
    def create(self, data: bytes) -> bool:
        """Write only where nothing is. Of several writers at once, exactly one gets True."""

    def create_whole(self, data: bytes) -> bool:
        """As `create`, and no reader or kill ever finds a part of it. On disk, this needs hard links."""
        return self.create(data)

    @abstractmethod
    def delete(self) -> None:
        """Remove the file, if there is one."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A listed file. `version` changes whenever the content may have."""

    location: Location
    size: int
    version: str
