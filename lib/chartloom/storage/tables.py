"""Tables as folders of Parquet parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from chartloom.errors import SetupError
from chartloom.storage.location import Location


def table_parts(dest: Location, table: str) -> list[Location]:
    """The Parquet files of `dest/table`, in a fixed order."""
    found = (entry.location for entry in (dest / table).walk())
    return sorted((part for part in found if part.name.endswith(".parquet") and part.name[0] != "."), key=str)


def read_batches(
    dest: Location, table: str, columns: Sequence[str] | None = None, batch_size: int = 16_384
) -> Iterator[pa.RecordBatch]:
    """The rows of `dest/table`, holding one part in memory at a time.

    All rows of one input lie together, in parts of the same file name in every table.
    """
    parts = table_parts(dest, table)
    if not parts:
        raise SetupError(f"{dest}: there is no {table} table here; give the --out of a run")
    for part in parts:
        yield from open_part(part).iter_batches(batch_size, columns=columns, use_threads=False)


def open_part(part: Location) -> pq.ParquetFile:
    try:
        return pq.ParquetFile(pa.BufferReader(part.read_bytes()))
    except pa.ArrowInvalid as error:
        raise SetupError(f"{part}: damaged ({error}); delete it and run the job again") from None


def write_part(part: Location, rows: pa.Table) -> None:
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, rows.schema, compression="zstd") as writer:
        if len(rows):  # Hugging Face's `datasets` cannot read a row group of no rows
            writer.write_table(rows)
    part.write_bytes(sink.getvalue().to_pybytes())
