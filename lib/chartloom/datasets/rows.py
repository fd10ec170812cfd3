"""The rows of a CSV, JSON, JSON Lines or Parquet file, one at a time."""

from __future__ import annotations

import csv
import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any, BinaryIO

import ijson
import pyarrow as pa
import pyarrow.parquet as pq
from charset_normalizer import from_bytes

from chartloom.errors import InputError
from chartloom.storage import Location

Row = Mapping[str, Any]
Numbered = tuple[str, Row | InputError]  # its place, such as "line 7", and the row or what is wrong with it
IsHeader = Callable[[list[str]], bool]

_DELIMITERS = ",;\t|"
_HEADER_LINES = 50  # room for a title and notes above the header
_MAX_SAVED_BYTES = 32 * 2**20  # a larger file was written by a program, and is taken to be UTF-8
_PARQUET_BATCH = 64  # rows may hold pictures


def read_rows(file: Location, is_header: IsHeader) -> Generator[Numbered]:
    """Keys are in lower case, with `_` for spaces. Raises InputError where the file cannot be read on."""
    try:
        with file.reading() as stream:
            match file.name.lower().rpartition(".")[2]:
                case "parquet" | "pq":
                    yield from _parquet(stream)
                case "jsonl" | "ndjson":
                    yield from _json_lines(stream)
                case "json":
                    yield from _json(stream)
                case "csv" | "tsv" | "txt":
                    yield from _delimited(stream, is_header)
                case _:
                    raise InputError("not a .csv, .tsv, .json, .jsonl or .parquet file")
    except UnicodeError:
        raise InputError("its text is not UTF-8; save it as UTF-8") from None
    except (ijson.JSONError, pa.ArrowException) as error:
        raise InputError(f"damaged or cut short ({str(error).strip().splitlines()[0]})") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


@lru_cache(maxsize=256)
def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def _keyed(row: object) -> Row | InputError:
    return {_key(name): value for name, value in row.items()} if isinstance(row, dict) else InputError("not an object")


def _text(stream: BinaryIO) -> io.TextIOWrapper:
    head = stream.read(_MAX_SAVED_BYTES)
    stream.seek(0)
    saved = from_bytes(head, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    encodings = {name for match in saved for name in match.could_be_from_charset}
    is_utf8 = len(head) == _MAX_SAVED_BYTES or not encodings or "utf_8" in encodings
    return io.TextIOWrapper(
        stream, "utf-8-sig" if is_utf8 else "cp1252" if "cp1252" in encodings else "utf-16", newline=""
    )


def _parquet(stream: BinaryIO) -> Iterator[Numbered]:
    batches = pq.ParquetFile(stream, pre_buffer=False, buffer_size=2**20).iter_batches(
        _PARQUET_BATCH, use_threads=False
    )
    for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
        yield f"row {number}", _keyed(row)


def _json_lines(stream: BinaryIO) -> Iterator[Numbered]:
    with _text(stream) as text:
        for number, line in enumerate(text, 1):
            if line.strip():
                try:
                    yield f"line {number}", _keyed(json.loads(line, parse_float=str, parse_constant=lambda _: None))
                except (ValueError, RecursionError):
                    yield f"line {number}", InputError("not valid JSON")


def _json(stream: BinaryIO) -> Iterator[Numbered]:
    """A list of rows, which may be the first list in an object, as PlotQA's is. Its files hold gigabytes."""
    start = stream.seek(len(BOM_UTF8) if stream.read(len(BOM_UTF8)) == BOM_UTF8 else 0)
    lists = (prefix for prefix, event, _ in ijson.parse(stream) if event == "start_array" and "." not in prefix)
    if (prefix := next(lists, None)) is None:
        raise InputError("it holds no list of questions; a file with one object to a line must be named .jsonl")
    stream.seek(start)
    for number, row in enumerate(ijson.items(stream, f"{prefix}.item".lstrip(".")), 1):
        yield f"entry {number}", _keyed(row)


def _delimited(stream: BinaryIO, is_header: IsHeader) -> Iterator[Numbered]:
    with _text(stream) as text:
        skipped, delimiter, names = _header(list(islice(text, _HEADER_LINES)), is_header)
        text.seek(0)
        reader = csv.reader(islice(text, skipped, None), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = skipped + 1
        try:
            for cells in reader:
                place, line = f"line {line}", skipped + reader.line_num + 1
                if any(map(str.strip, cells[len(names) :])):
                    yield place, InputError(f"more cells than the header; put quotes around text with {delimiter!r}")
                elif any(map(str.strip, cells)) and not is_header(list(map(_key, cells))):
                    yield place, dict(zip_longest(names, cells[: len(names)], fillvalue=""))
        except csv.Error as error:
            raise InputError(f"line {line}: {error}; a quote may be left open") from None


def _header(lines: list[str], is_header: IsHeader) -> tuple[int, str, list[str]]:
    """The number of its line, the delimiter and the names."""
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            names = list(map(_key, cells))
            if is_header(names):
                while not names[-1]:
                    names.pop()
                if twice := next((name for name in names if name and names.count(name) > 1), None):
                    raise InputError(f"line {number}: two columns are named `{twice}`")
                return number, delimiter, names
    raise InputError("no header names the columns `image`, `question` and `answer`")
