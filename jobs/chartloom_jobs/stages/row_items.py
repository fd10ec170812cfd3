"""The inputs of render, filter and chart2code: single files, the rows of a manifest, or another run's table."""

from __future__ import annotations

import json
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from chartloom.datasets.rows import Numbered, read_rows
from chartloom.errors import InputError, SetupError
from chartloom.rendering.flaws import Flaw
from chartloom.storage import Location, locate
from chartloom.storage.listing import list_files
from chartloom.storage.provenance import load_run_info
from chartloom.storage.tables import read_batches
from chartloom_jobs.runner.file_items import digest_of, file_exists, same_content
from chartloom_jobs.runner.job import Item

Wanted = Literal["code", "image"]

_COLUMNS = {"code": ("code", "echarts", "option", "html"), "image": ("image", "png")}
_MANIFESTS = ("jsonl", "ndjson", "csv", "tsv", "parquet", "pq")
_TABLE_OF_JOB = {"digitize": "charts", "render": "images", "filter": "images", "chart2code": "code"}
_MOST_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Row:
    """One input on its way. Its content is in `file`, or else already here."""

    id: str
    file: Location | None = None
    code: str | None = None
    image: bytes | None = field(default=None, repr=False)
    simvec: str | None = field(default=None, repr=False)
    flaws: tuple[Flaw, ...] = ()  # that showed when it was drawn
    problem: str = ""  # why it has no content

    def content(self) -> bytes:
        """Raises InputError, or OSError where the file cannot be fetched."""
        if self.problem:
            raise InputError(self.problem)
        return self.file.read_bytes() if self.file else self.image or b""


class RowItems:
    def __init__(self, sources: Sequence[str], wanted: Wanted) -> None:
        self._sources, self._wanted = list(dict.fromkeys(sources)), wanted
        self._roots = [locate(source) for source in self._sources]
        self._opened: set[str] = set()

    def __call__(self, dest: Location) -> Iterator[Item]:
        runs = {source: table for source in self._sources if (table := _table_of_run(locate(source), dest))}
        for source, table in runs.items():
            yield from self._of_rows(locate(source), _run_rows(locate(source), table))
        for entry in list_files([source for source in self._sources if source not in runs], dest):
            file = entry.location
            kind = file.name.lower().rpartition(".")[2]
            if self._is_manifest(file, kind):
                yield from self._of_rows(file, self._manifest_rows(file, kind))
            else:
                problem = f"larger than the limit of {_MOST_BYTES:,} bytes" if entry.size > _MOST_BYTES else ""
                yield Item(str(file), entry.version, Row(self._short_name(file), file, problem=problem), entry.size)

    def exists(self, key: str) -> bool:
        """A row that was not listed is gone only if its table was read in this run, or is itself gone."""
        holders = [key[:at] for at, letter in enumerate(key) if letter == "#"]
        if any(holder in self._opened for holder in holders):
            return False
        return any(file_exists(path) or file_exists(f"{path}/run.json") for path in (key, *holders))

    @staticmethod
    def same_content(item: Item, digest: str) -> bool:
        return item.key == str(item.value.file) and same_content(replace(item, value=item.value.file), digest)

    def _is_manifest(self, file: Location, kind: str) -> bool:
        """In a folder of pictures, a list of those same pictures would have each worked on twice."""
        if kind == "json":
            return file in self._roots and _is_list(file)
        is_in_folder = any(map(file.relative_to, self._roots))
        return kind in _MANIFESTS and (self._wanted == "code" or kind in ("parquet", "pq") or not is_in_folder)

    def _short_name(self, file: Location) -> str:
        return next(filter(None, map(file.relative_to, self._roots)), file.name)

    def _manifest_rows(self, file: Location, kind: str) -> Iterator[Numbered]:
        columns = _COLUMNS[self._wanted]
        try:
            if self._wanted == "code" and kind in ("json", "jsonl", "ndjson"):
                yield from _code_rows(file, kind)
            else:
                yield from read_rows(file, lambda names: any(name in columns for name in names))
        except InputError as error:
            has_no_header = str(error).startswith("no header")
            yield "", InputError(f"no header names a `{columns[0]}` column") if has_no_header else error

    def _of_rows(self, holder: Location, rows: Iterator[Numbered]) -> Iterator[Item]:
        self._opened.add(str(holder))
        seen: Counter[str] = Counter()
        for place, cells in rows:
            if isinstance(cells, InputError):
                row = Row(place or holder.name, problem=str(cells))
            else:
                row = self._row(place, cells, holder)
            seen[row.id] += 1
            key = f"{holder}#{row.id}" + f"#{seen[row.id]}" * (seen[row.id] > 1)
            entry = row.file.entry() if row.file else None
            if row.file and (entry is None or entry.size > _MOST_BYTES):
                row = replace(
                    row, file=None, problem=f"{row.file}: {'too large' if entry else 'there is no such file'}"
                )
            facts = repr([row.code, row.problem, row.flaws, entry and (str(entry.location), entry.version)]).encode()
            size = entry.size if entry else len(row.image or row.code or "")
            yield Item(key, digest_of(facts + (row.image or b"")), row, size)

    def _row(self, place: str, cells: Mapping[str, Any], holder: Location) -> Row:
        code, image = (next(filter(None, map(cells.get, _COLUMNS[name])), None) for name in ("code", "image"))
        path = image.get("path") if isinstance(image, dict) else image if isinstance(image, str) else None
        is_path = self._wanted == "image" and path and not path.startswith("data:")
        names = (cells.get("id"), cells.get("chart_id"), path if is_path else None, place)
        name = storable(next(str(name) for name in names if name not in (None, "")))
        row = Row(name, code=storable(code if isinstance(code, str) else json.dumps(code)) if code else None)
        if self._wanted == "code":
            return row if code else replace(row, problem="it has no `code`")
        flaws = [Flaw.parse(flaw) for flaw in cells["flaws"]] if isinstance(cells.get("flaws"), list) else []
        simvec = cells.get("simvec")
        row = replace(
            row,
            simvec=simvec if isinstance(simvec, str) else None,
            flaws=tuple(f for f in flaws if f and f.rule != "near duplicate"),
        )
        stored = image.get("bytes") if isinstance(image, dict) else image
        if isinstance(stored, bytes):
            return replace(row, image=stored)
        if not path:
            return replace(row, problem="it has no `image`")
        try:
            return (
                replace(row, file=_beside(holder, path))
                if is_path
                else replace(row, image=b64decode(path.partition(",")[2]))
            )
        except ValueError as error:
            return replace(row, problem=f"its `image` cannot be used: {error}")


def storable(text: str) -> str:
    """Half a surrogate pair, which JSON allows, has no UTF-8 form."""
    return text.encode(errors="replace").decode()


def _beside(manifest: Location, path: str) -> Location:
    path = path.strip().replace("\\", "/")
    return locate(path if path.startswith(("/", "s3://")) else f"{manifest.spelling.rpartition('/')[0]}/{path}")


def _table_of_run(source: Location, dest: Location) -> str | None:
    if source.entry() or not (source / "run.json").entry():
        return None
    if source == dest:
        raise SetupError(f"{dest}: this run is both the source and the output; change --out")
    info = load_run_info(source)
    if info and info.state == "running":
        raise SetupError(f"{source}: its run is still going, or was killed; let it finish, or run it again")
    return _TABLE_OF_JOB.get(info.job, "samples") if info else None


def _run_rows(run: Location, table: str) -> Iterator[Numbered]:
    rows = (row for batch in read_batches(run, table, batch_size=64) for row in batch.to_pylist())
    return ((f"row {number}", row) for number, row in enumerate(rows, 1))


def _is_list(file: Location) -> bool:
    with file.reading() as stream:
        return stream.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")


def _code_rows(file: Location, kind: str) -> Iterator[Numbered]:
    """A row may be the option itself, so its keys and numbers must stay as they are."""
    try:
        with file.reading() as stream:
            if kind == "json":
                yield from ((f"entry {number}", _cells(value)) for number, value in enumerate(json.load(stream), 1))
            for number, line in enumerate(stream, 1):
                try:
                    yield from [(f"line {number}", _cells(json.loads(line)))] if line.strip() else ()
                except (ValueError, RecursionError):
                    yield f"line {number}", InputError("not valid JSON")
    except (ValueError, RecursionError):
        raise InputError("not valid JSON") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


def _cells(value: object) -> Mapping[str, Any]:
    if isinstance(value, dict) and "series" not in value:
        return {name.strip().lower(): cell for name, cell in value.items()}
    return {"code": value, "id": value.get("id") if isinstance(value, dict) else None}
