"""Files as a job's items."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b, file_digest
from pathlib import Path

from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files
from chartloom.storage.local import LocalPath
from chartloom_jobs.runner.job import Item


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


def file_exists(key: str) -> bool:
    try:
        return locate(key).entry() is not None
    except OSError:  # in doubt, its rows stay
        return True


def _hasher(data: bytes = b"") -> blake2b:
    return blake2b(data, digest_size=16)
