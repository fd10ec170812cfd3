"""Training rows, streamed from Parquet files on disk or in S3."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from io import SEEK_END
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from chartloom.errors import SetupError
from chartloom.storage import Entry, Location, locate
from chartloom.storage.local import LocalPath
from chartloom.storage.provenance import load_run_info

_TABLES = ("samples", "questions")  # of a job's output, in the order of preference
_SPLIT_IN_NAME = re.compile(r"(?<![a-z])(train|validation|valid|val|dev|test)(?![a-z])")
_VALIDATION = ("validation", "valid", "val", "dev")
_ROWS_AT_ONCE = 128
_MAX_ROW_GROUP_BYTES = 2**31  # a group is read from its start for any row in it
_TAIL_BYTES = 2**16


@dataclass(frozen=True)
class Part:
    file: Location
    split: str  # of its rows that name none


def tables_in(source: str) -> list[list[Entry]]:
    """The files of each table that the source might mean: a job's output, a folder of Parquet files, or one file."""
    place = locate(source)
    if entry := place.entry():
        return [[entry]]
    info = load_run_info(place)
    if info and info.state == "running":
        raise SetupError(f"{place}: its `{info.job}` run is still going, or was killed; let that finish first")
    tables = [_parquet_files(place / table) for table in _TABLES]
    tables = list(filter(None, tables if info or any(tables) else [_parquet_files(place)]))
    if not tables:
        raise SetupError(f"{place}: there is no training data here; give a factory's --out, or Parquet files")
    return tables


def _parquet_files(folder: Location) -> list[Entry]:
    found = (entry for entry in folder.walk() if entry.location.name.lower().endswith(".parquet"))
    return sorted((entry for entry in found if entry.location.name[0] != "."), key=lambda entry: str(entry.location))


def fingerprint(files: Iterable[Entry]) -> str:
    """Stays the same when the files are moved or copied. A Parquet file ends in the sizes and ranges of its columns."""
    digest = sha256()
    for entry in files:
        digest.update(f"{entry.location.name} {entry.size}".encode())
        if isinstance(entry.location, LocalPath):
            with entry.location.reading() as stream:
                stream.seek(-min(entry.size, _TAIL_BYTES), SEEK_END)
                digest.update(stream.read())
        else:
            digest.update(entry.version.encode())
    return digest.hexdigest()[:16]


def data_fingerprint(sources: Sequence[str]) -> str:
    return fingerprint(entry for source in sources for table in tables_in(source) for entry in table)


def find_parts(sources: Sequence[str], columns: Sequence[str]) -> list[Part]:
    """From each source, the first table that has the columns."""
    parts: dict[str, Part] = {}
    for source in sources:
        tables, lacks = tables_in(source), []
        for table in tables:
            with _opened(table[0].location) as file:
                lacks.append(_lack(file, columns))
            if not lacks[-1]:
                top = locate(source)
                parts |= {str(e.location): Part(e.location, _split_by_name(e.location, top)) for e in table}
                break
        else:
            raise SetupError(f"{source}: {lacks[0]}")
    return list(parts.values())


def _split_by_name(file: Location, top: Location) -> str:
    """Hub data sets name their files by split, and have no such column."""
    names = _SPLIT_IN_NAME.findall((file.relative_to(top) or file.name).lower())
    return str(names[-1]) if names else "train"


def _lack(file: pq.ParquetFile, columns: Sequence[str]) -> str:
    present = file.schema_arrow.names
    needed = [wanted.split("|") for wanted in columns if not wanted.endswith("?")]
    missing = [f"`{'` or `'.join(choices)}`" for choices in needed if not {*choices} & {*present}]
    return f"this recipe needs the column {' and '.join(missing)}; there are {', '.join(present)}" if missing else ""


def read_rows(
    part: Part, columns: Sequence[str], wanted: NDArray[np.int64] | slice
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The rows with these ascending numbers. Each `image` is bytes or None, and each `split` is filled in."""
    with _opened(part.file) as file:
        if lack := _lack(file, columns):
            raise SetupError(f"{part.file}: {lack}")
        names = sorted({"split", *"|".join(columns).replace("?", "").split("|")} & {*file.schema_arrow.names})
        numbers = np.arange(file.metadata.num_rows)[wanted]
        end = 0
        for group in range(file.num_row_groups):
            about = file.metadata.row_group(group)
            start, end = end, end + about.num_rows
            if about.total_byte_size > _MAX_ROW_GROUP_BYTES:
                raise SetupError(f"{part.file}: a row group is over 2 GiB; write it with a smaller row_group_size")
            if not len(_between(numbers, start, end)):
                continue
            for batch in file.iter_batches(_ROWS_AT_ONCE, [group], names, use_threads=False):
                here = _between(numbers, start, start + len(batch))
                for number, row in zip(here.tolist(), batch.take(here - start).to_pylist(), strict=True):
                    yield number, _plain(row, part)
                start += len(batch)
                if start > numbers[-1]:
                    return


def _between(numbers: NDArray[np.int64], start: int, end: int) -> NDArray[np.int64]:
    return numbers[np.searchsorted(numbers, start) : np.searchsorted(numbers, end)]


def _plain(row: dict[str, Any], part: Part) -> dict[str, Any]:
    if isinstance(row.get("image"), dict):
        row["image"] = row["image"].get("bytes")
    split = str(row.get("split") or "").strip().lower() or part.split
    return row | {"split": "validation" if split in _VALIDATION else split}


@contextmanager
def _opened(file: Location) -> Iterator[pq.ParquetFile]:
    with file.reading() as stream:
        try:
            yield pq.ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
        except (pa.ArrowException, OSError) as error:
            raise SetupError(f"{file}: damaged, or not Parquet ({str(error).splitlines()[0]})") from None
