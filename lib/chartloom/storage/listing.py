"""The files that a file, folder, glob or S3 prefix names, as a stream."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from hashlib import sha256

from chartloom.errors import SetupError
from chartloom.storage.location import Entry, Location
from chartloom.storage.paths import locate
from chartloom.storage.run_folder import is_run_file

_WILDCARD = re.compile(r"[*?[]")


def files_version(places: Iterable[Location]) -> str:
    """Changes whenever one of these files, or a file in one of these folders, may have."""
    entries = (entry for place in places for entry in filter(None, (place.entry(), *place.walk())))
    return sha256(ascii(sorted((str(entry.location), entry.version) for entry in entries)).encode()).hexdigest()[:16]


def list_files(sources: Sequence[str], dest: Location | None = None) -> Iterator[Entry]:
    """Each file once, without the output of the run in `dest`. A source that names no file is a SetupError."""
    seen: set[Location] = set()
    for source in sources:
        found = False
        for entry in _list_source(source, dest):
            found = True
            if entry.location not in seen:
                yield entry
            if len(sources) > 1:  # one source never repeats itself, so it needs no memory
                seen.add(entry.location)
        if not found:
            raise SetupError(f"{source}: there is no such file, and no file in or matching it")


def _list_source(source: str, dest: Location | None) -> Iterator[Entry]:
    """A name is taken as it stands where it exists, so that `report [final].pdf` is no pattern."""
    root = locate(source)
    if entry := root.entry():
        yield entry
        return
    found = False
    for entry in _walk(root, ["**"], dest):
        found = True
        yield entry
    if not found and (wildcard := _WILDCARD.search(source)):
        cut = source.rfind("/", 0, wildcard.start()) + 1
        pattern = [segment for segment in source[cut:].split("/") if segment]
        yield from _walk(locate(source[:cut] or "."), pattern, dest)


def _walk(root: Location, pattern: list[str], dest: Location | None) -> Iterator[Entry]:
    dest_is_inside = dest is not None and dest.relative_to(root) is not None

    def matches(location: Location, is_folder: bool) -> bool:
        return pattern == ["**"] or _matches((location.relative_to(root) or "").split("/"), pattern, is_folder)

    def enter(folder: Location) -> bool:
        return matches(folder, is_folder=True) and locate(folder.spelling) != dest

    for entry in root.walk(enter):
        in_dest = dest and entry.location.relative_to(dest)
        if in_dest and (dest_is_inside or is_run_file(in_dest)):
            continue
        if matches(entry.location, is_folder=False):
            yield entry


def _matches(path: list[str], pattern: list[str], is_folder: bool) -> bool:
    """As in a shell, with `**` for any depth. All that is in a matching folder matches."""
    if not pattern:
        return True
    if not path:
        return is_folder
    if pattern[0] == "**":
        return _matches(path, pattern[1:], is_folder) or _matches(path[1:], pattern, is_folder)
    return fnmatchcase(path[0], pattern[0]) and _matches(path[1:], pattern[1:], is_folder)
