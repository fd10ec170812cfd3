"""Files as a job's items."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b, file_digest
from pathlib import Path

from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files
from chartloom.storage.local import LocalPath
from chartloom_jobs.runner.job import Item

_SPELLED_BYTE = re.compile(rb"\\x([89a-f][0-9a-f])")


def file_items(sources: Sequence[str], dest: Location) -> Iterator[Item]:
    """Each item's value is its Location, and its key the absolute path or URL."""
    for entry in list_files(sources, dest):
        yield Item(str(entry.location), entry.version, entry.location, entry.size)


def digest_of(data: bytes) -> str:
    return f"{len(data)}-{_hasher(data).hexdigest()}"


def same_content(item: Item, digest: str) -> bool:
    """A touch, a chmod or a restore changes a local file's version, and hashing is far cheaper than the work."""
    if not isinstance(item.value, LocalPath) or not digest.startswith(f"{item.size}-"):
        return False
    path = Path(item.value.path)
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return digest == f"{item.size}-{file_digest(stream, _hasher).hexdigest()}"
    except OSError:
        return False


def file_of(key: str) -> Location:
    """The file that an item's key names. In a key, the bytes of a local name that are not UTF-8 are spelled out."""
    if key.startswith("s3://") or os.path.lexists(key):
        return locate(key)
    return LocalPath(os.fsdecode(_SPELLED_BYTE.sub(lambda match: bytes([int(match[1], 16)]), key.encode())))


def file_exists(key: str) -> bool:
    try:
        file = file_of(key)
        return file.entry() is not None or (isinstance(file, LocalPath) and Path(file.path).is_symlink())
    except OSError:  # in doubt, its rows stay
        return True


def _hasher(data: bytes = b"") -> blake2b:
    return blake2b(data, digest_size=16)
