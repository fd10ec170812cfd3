"""Which inputs are finished, and the one way in which their rows enter and leave a run's tables.

A part is one file in each table that it has rows for, and one in the ledger, all of the same name. The ledger's file
is written last and deleted first, so a part counts only while it is whole. Parts are numbered, and an input belongs
to the highest that names it. A kill at any moment therefore leaves only broken parts, which opening removes, and
outdated rows, which `settle` removes.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from secrets import token_hex
from sys import intern
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chartloom.storage.local import DRAFT_NAME
from chartloom.storage.location import Location
from chartloom.storage.run_folder import EMPTY_PART, LEDGER, PART_NAME
from chartloom.storage.tables import open_part, table_parts, write_part

INPUT_COLUMN = "input"  # in every table: the input that a row came from

# Sizes are of the rows in memory, because a part is read and rewritten whole.
PART_BYTES = 128 * 2**20
_SMALL_PART_BYTES = PART_BYTES // 4
_MAX_SMALL_PARTS = 8
_READ_THREADS = 16
_CACHED_PARTS = 4  # inputs are listed in about the order in which they were saved


class Record(NamedTuple):
    version: str  # of the input, as it was listed
    digest: str  # of its content; "" where that was not read
    status: str
    settings: str  # a hash of the settings that it was worked with
    code: str  # the version of Chartloom
    tokens: int = 0  # that models have spent on it with these settings


@dataclass(frozen=True)
class _Part:
    inputs: int
    rows: dict[str, int]  # by table, where there are any
    size: int


class Ledger:
    """Open it only while holding the destination's lease. `guard` is called before each change, and may raise."""

    def __init__(
        self, dest: Location, schemas: Mapping[str, pa.Schema], guard: Callable[[], None] = lambda: None
    ) -> None:
        self._dest, self._schemas, self._guard = dest, schemas, guard
        self.records: dict[str, Record] = {}
        self._part_of: dict[str, str] = {}
        self._parts: dict[str, _Part] = {}
        self._number = 0
        self._read_part = lru_cache(_CACHED_PARTS)(self._tables_of)
        self._load()

    @property
    def rows(self) -> dict[str, int]:
        """The length of each table."""
        return {table: sum(part.rows.get(table, 0) for part in self._parts.values()) for table in self._schemas}

    def rows_of(self, key: str) -> dict[str, pa.Table]:
        """One input's rows, by table, where it has any."""
        tables = self._read_part(self._part_of[key]).items()
        found = {table: rows.filter(pc.equal(rows[INPUT_COLUMN], key)) for table, rows in tables}
        return {table: rows for table, rows in found.items() if len(rows)}

    def _tables_of(self, name: str) -> dict[str, pa.Table]:
        return {
            table: open_part(self._dest / table / name).read().cast(self._schemas[table])
            for table in self._parts[name].rows
        }

    def commit(self, records: Mapping[str, Record], tables: Mapping[str, Sequence[pa.Table]]) -> None:
        """Adds these inputs with all their rows, or, if interrupted, none of them."""
        self._guard()
        self._number += 1
        name = f"chartloom-{self._number:010d}-{token_hex(4)}.parquet"
        joined = {table: pa.concat_tables(pieces) for table, pieces in tables.items() if any(map(len, pieces))}
        for table, rows in joined.items():
            write_part(self._dest / table / name, rows.combine_chunks())
        lengths = {table: len(rows) for table, rows in joined.items()}
        part = _Part(len(records), lengths, sum(rows.nbytes for rows in joined.values()))
        columns = dict(zip(Record._fields, zip(*records.values(), strict=True), strict=True))
        metadata = {"part": json.dumps(vars(part))}
        write_part(self._dest / LEDGER / name, pa.table({INPUT_COLUMN: list(records)} | columns, metadata=metadata))
        self._enter(name, part, records)

    def forget(self, inputs: Iterable[str]) -> None:
        """Their rows go at the next `settle`."""
        for key in inputs:
            del self.records[key], self._part_of[key]

    def settle(self) -> None:
        """Leaves each input's rows in the tables exactly once, in few parts, and every table fit to be opened."""
        live = Counter(self._part_of.values())
        outdated = {name for name, part in self._parts.items() if live[name] < part.inputs}
        small = {name for name, part in self._parts.items() if part.size < _SMALL_PART_BYTES}
        rewritten = outdated | small if len(small) > _MAX_SMALL_PARTS else outdated
        kept: dict[str, list[str]] = defaultdict(list)
        for key, name in self._part_of.items():
            if name in rewritten:
                kept[name].append(key)
        for group in self._groups(sorted(rewritten)):
            self._rewrite({name: kept[name] for name in group})
        self._guard()
        for table, length in self.rows.items():
            if length:
                (self._dest / table / EMPTY_PART).delete()
            else:
                write_part(self._dest / table / EMPTY_PART, self._schemas[table].empty_table())

    def _groups(self, names: list[str]) -> Iterator[list[str]]:
        group: list[str] = []
        size = 0
        for name in names:
            if group and size + self._parts[name].size > PART_BYTES:
                yield group
                group, size = [], 0
            group.append(name)
            size += self._parts[name].size
        if group:
            yield group

    def _rewrite(self, kept: dict[str, list[str]]) -> None:
        """Replaces some parts by one that holds only the given inputs of each."""
        tables: dict[str, list[pa.Table]] = defaultdict(list)
        names = [name for name, keys in kept.items() if keys]
        with ThreadPoolExecutor(_READ_THREADS) as pool:
            for name, part in zip(names, pool.map(self._tables_of, names), strict=True):
                for table, rows in part.items():
                    tables[table].append(rows.filter(pc.is_in(rows[INPUT_COLUMN], pa.array(kept[name]))))
        if records := {key: self.records[key] for keys in kept.values() for key in keys}:
            self.commit(records, tables)
        self._guard()
        for name in kept:
            for folder in (LEDGER, *self._parts.pop(name).rows):
                (self._dest / folder / name).delete()

    def _load(self) -> None:
        present = {folder: self._part_names(folder) for folder in (LEDGER, *self._schemas)}
        names = sorted(present[LEDGER])
        with ThreadPoolExecutor(_READ_THREADS) as pool:
            files = pool.map(lambda name: open_part(self._dest / LEDGER / name), names)
            for name, file in zip(names, files, strict=True):
                part = _Part(**json.loads(file.schema_arrow.metadata[b"part"]))
                if all(name in present[table] for table in part.rows):
                    self._enter(name, part, _records_in(file))
        self._number = max((int(name.split("-")[1]) for name in names), default=0)
        self._guard()
        for folder, found in present.items():
            for name in found - self._parts.keys():
                (self._dest / folder / name).delete()

    def _part_names(self, folder: str) -> set[str]:
        """Also clears away the drafts of writes that were killed."""
        names = set()
        for entry in (self._dest / folder).walk(lambda _: False):
            name = entry.location.relative_to(self._dest / folder) or ""
            if DRAFT_NAME.fullmatch(name):
                entry.location.delete()
            elif PART_NAME.fullmatch(name):
                names.add(name)
        return names

    def _enter(self, name: str, part: _Part, records: Mapping[str, Record]) -> None:
        self._parts[name] = part
        self.records.update(records)
        self._part_of.update(dict.fromkeys(records, name))


def recorded_inputs(dest: Location) -> dict[str, Record]:
    """What a run has recorded. It only reads, so it needs no lease."""
    parts = (open_part(part) for part in table_parts(dest, LEDGER) if PART_NAME.fullmatch(part.name))
    return {key: record for part in parts for key, record in _records_in(part).items()}


def _records_in(file: pq.ParquetFile) -> dict[str, Record]:
    columns = file.read([INPUT_COLUMN, *Record._fields]).to_pydict().values()
    return {
        key: Record(version, digest, intern(status), intern(settings), intern(code), *tokens)  # a million share these
        for key, version, digest, status, settings, code, *tokens in zip(*columns, strict=True)
    }
