"""Files on disk."""

from __future__ import annotations

import errno
import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from chartloom.storage.location import Entry, Location

# What a kill in the middle of a write leaves. The dot hides it from readers of a table's folder.
DRAFT_NAME = re.compile(r"\.chartloom-[0-9a-f]{16}\.tmp")


@dataclass(frozen=True, slots=True)
class LocalPath(Location):
    path: str  # absolute; text, because a million Path objects are slow to make and to send

    def __str__(self) -> str:
        return os.fsencode(self.path).decode("utf-8", "backslashreplace")

    @property
    def spelling(self) -> str:
        return self.path

    def __truediv__(self, name: str) -> LocalPath:
        return LocalPath(f"{self.path.rstrip('/')}/{name}")

    def entry(self) -> Entry | None:
        try:
            status = Path(self.path).stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return None if stat.S_ISDIR(status.st_mode) else self._entry(status)

    def _entry(self, status: os.stat_result) -> Entry:
        # The change time tells a replaced file even where a copy kept the size and the modification time.
        return Entry(self, status.st_size, f"{status.st_size}-{status.st_mtime_ns:x}-{status.st_ctime_ns:x}")

    def walk(self, enter: Callable[[Location], bool] | None = None) -> Iterator[Entry]:
        """Links to folders are followed last, so each folder is searched once and under its own name.

        What cannot be opened is listed too: reading it then gives the cause, and it is not passed over in silence.
        """
        top = Path(self.path).resolve()
        folders = [self] if top.is_dir() else []
        links: list[LocalPath] = []
        searched: set[tuple[int, int]] = set()
        while folders or links:
            folder = (folders or links).pop()
            try:
                status = Path(folder.path).stat()
                if (status.st_dev, status.st_ino) in searched:
                    continue
                searched.add((status.st_dev, status.st_ino))
                names = sorted(os.listdir(folder.path))  # noqa: PTH208
            except OSError:
                yield Entry(folder, 0, "unreadable")
                continue
            for name in names:
                child = folder / name
                try:
                    status = os.stat(child.path)  # noqa: PTH116
                except OSError:
                    if os.path.lexists(child.path):
                        yield Entry(child, 0, "unreadable")
                    continue
                if not stat.S_ISDIR(status.st_mode):
                    yield child._entry(status)
                elif enter is None or enter(child):
                    path = Path(child.path)
                    if not path.is_symlink():
                        folders.append(child)
                    elif not top.is_relative_to(path.resolve()):  # a link upward would bring in all the neighbours
                        links.append(child)

    def read_bytes(self) -> bytes:
        with self.reading() as stream:
            return stream.read()

    def reading(self) -> BinaryIO:
        path = Path(self.path)
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode) and not stat.S_ISDIR(mode):  # a pipe or a device may never end
            raise OSError(errno.EINVAL, "Not a regular file", str(self))
        return path.open("rb")

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        draft = Path(self.path).with_name(f".chartloom-{token_hex(8)}.tmp")
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        with self._draft() as draft:
            with draft.open("wb") as stream:
                yield stream
            with draft.open("rb+") as written:  # opened anew, since some writers close the stream that they are given
                os.fsync(written.fileno())
            draft.replace(self.path)

    def create(self, data: bytes) -> bool:
        path = Path(self.path)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as stream:
                stream.write(data)
        except FileExistsError:
            return False
        return True

    def create_whole(self, data: bytes) -> bool:
        with self._draft() as draft:
            LocalPath(str(draft)).write_bytes(data)
            try:
                os.link(draft, self.path)
            except FileExistsError:
                return False
        return True

    def delete(self) -> None:
        Path(self.path).unlink(missing_ok=True)
