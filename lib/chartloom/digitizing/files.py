"""One file to its charts, with an account of whatever could not be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from chartloom.digitizing.contents import Contents, ReadOptions, cause_of, read_contents
from chartloom.documents import file_types
from chartloom.documents.archives import Archive, Budget
from chartloom.documents.file_types import FileType, identify
from chartloom.errors import InputError, SetupError, UnsupportedInputError
from chartloom.found import FoundChart

__all__ = ["FileResult", "FileStatus", "ReadOptions", "Resumption", "count_pages", "merge_ranges", "read_file"]

FileStatus = Literal["done", "partial", "skipped", "failed"]
_MAX_NAMED_PROBLEMS = 5
_MORE = re.compile(r"and (\d+) more")


@dataclass(frozen=True)
class FileResult:
    source: str  # `a.zip!dir/b.pdf` for a member of an archive
    status: FileStatus
    reason: str = ""
    pages: int | None = None  # in the whole file, even where only a range was read; None where it has no pages
    charts: tuple[FoundChart, ...] = field(default=(), repr=False)
    archive: str | None = None  # the outermost archive, for a member
    data: bytes = field(default=b"", repr=False, compare=False)  # where the options ask for it

    @property
    def input(self) -> str:
        """The listed file that this came from."""
        return self.archive or self.source


@dataclass
class Resumption:
    """Where the reading of an archive broke off. What it names is not read again, and is given as it stands here."""

    finished: dict[str, FileResult] = field(default_factory=dict)  # by source
    failure: str = ""  # of the first member that is not among them


def count_pages(data: bytes, options: ReadOptions) -> int | None:
    """The length of a file that can be read by page range. None for any other, and for one that `read_file` refuses."""
    try:
        file_type = identify(data)
        if file_type in (file_types.PDF, file_types.TIFF):
            return read_contents(data, file_type, options, Budget(options.limits), range(0)).pages
    except (SetupError, MemoryError):
        raise
    except Exception:
        return None
    return None


def read_file(
    data: bytes, source: str, options: ReadOptions, pages: range | None = None, resumption: Resumption | None = None
) -> Iterator[FileResult]:
    """One result for the file, which for an archive comes after one for each member. Bad input never raises.

    `pages` holds indices from 0, and applies to the files that `count_pages` gives a length for.
    """
    for result in _read(data, source, options, Budget(options.limits), resumption or Resumption(), 0, pages):
        yield result if result.source == source else replace(result, archive=source)


def merge_ranges(results: Sequence[FileResult]) -> FileResult:
    """The results of one file's page ranges, in page order, as one."""
    statuses = {result.status for result in results}
    pieces = [reason for result in results for reason in result.reason.split("; ") if reason]
    unnamed = sum(int(more[1]) for more in map(_MORE.fullmatch, pieces) if more)
    reasons = dict.fromkeys(reason for reason in pieces if not _MORE.fullmatch(reason))
    return replace(
        results[0],
        status=statuses.pop() if len(statuses) == 1 else "partial",
        reason=_summary(list(reasons), unnamed),
        pages=next((result.pages for result in results if result.pages is not None), None),
        charts=tuple(chart for result in results for chart in result.charts),
    )


def _read(
    data: bytes,
    source: str,
    options: ReadOptions,
    budget: Budget,
    resumption: Resumption,
    depth: int,
    pages: range | None = None,
) -> Iterator[FileResult]:
    notes: list[str] = []
    try:
        if _is_bookkeeping(data, source):
            raise UnsupportedInputError("not a document: a lock or resource file that another program left")
        file_type = identify(data)
        notes = _check_name(file_type, source)
        if file_type.reader == "zip":
            yield from _read_archive(data, source, options, budget, resumption, depth + 1, notes)
        elif resumption.failure:
            failure, resumption.failure = resumption.failure, ""
            raise InputError(failure)
        else:
            result = _result(source, read_contents(data, file_type, options, budget, pages), notes)
            yield replace(result, data=data) if options.keeps_data else result
    except (SetupError, MemoryError):
        raise
    except Exception as error:
        status: FileStatus = "skipped" if isinstance(error, UnsupportedInputError) else "failed"
        yield FileResult(source, status, _summary([*notes, cause_of(error)]))


def _is_bookkeeping(data: bytes, source: str) -> bool:
    """Office's `~$a.docx` and macOS's `._a.pdf` carry a document's extension without being one."""
    is_lock = PurePosixPath(source.rpartition("!")[2]).name.startswith("~$") and len(data) < 512
    return is_lock or data.startswith(b"\x00\x05\x16\x07")


def _check_name(file_type: FileType, source: str) -> list[str]:
    """A note where a readable file has the wrong extension. Raises for a file that is not read."""
    extension = PurePosixPath(source).suffix[1:].lower()
    promised = file_types.promised_by(extension)
    if file_type.reader is None:
        if promised:
            raise InputError(f"named .{extension}, but it is {file_type.name}, not {promised.name}")
        raise UnsupportedInputError(f"unsupported type: {file_type.name}")
    misnamed = extension.isalnum() and not file_type.goes_by(extension)
    return [f"named .{extension}, but it is {file_type.name}"] if misnamed else []


def _result(source: str, contents: Contents, notes: list[str]) -> FileResult:
    status: FileStatus = "done" if not contents.problems else "partial" if contents.pieces_read else "failed"
    charts = tuple(replace(found, source=source) for found in contents.charts)
    return FileResult(source, status, _summary(notes + contents.problems), contents.pages, charts)


def _read_archive(
    data: bytes, source: str, options: ReadOptions, budget: Budget, resumption: Resumption, depth: int, notes: list[str]
) -> Iterator[FileResult]:
    if depth > options.limits.archive_depth:
        raise InputError(f"archives are nested deeper than the limit of {options.limits.archive_depth}")
    archive = Archive(data, budget, options.password)
    contents = Contents()
    for name, member in archive.members():
        inner = f"{source}!{name}"
        results: Iterable[FileResult]
        try:
            if inner in resumption.finished:
                results = [resumption.finished[inner]]
            else:
                head = archive.head(member, file_types.HEAD_BYTES)
                whole = archive.read(member) if file_types.may_be_readable(head) else head
                results = _read(whole, inner, options, budget, resumption, depth)
        except InputError as error:
            results = [FileResult(inner, "failed", str(error))]
        for result in results:
            yield result
        contents.pieces_read += result.status != "failed"
        if result.status in ("failed", "partial"):
            contents.problems.append(f"{name}: {result.reason}")
    yield _result(source, contents, notes)


def _summary(reasons: list[str], unnamed: int = 0) -> str:
    more = unnamed + max(len(reasons) - _MAX_NAMED_PROBLEMS, 0)
    return "; ".join(reasons[:_MAX_NAMED_PROBLEMS] + [f"and {more} more"] * (more > 0))
