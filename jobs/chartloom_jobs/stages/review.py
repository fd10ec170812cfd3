"""The last step of digitize: the totals and the review page."""

from __future__ import annotations

from collections import Counter

from chartloom.digitizing.files import ReadOptions
from chartloom.storage import Location
from chartloom.storage.tables import read_batches
from chartloom_jobs.runner.job import Counts


def review(dest: Location, options: ReadOptions, memory_gb: float) -> Counts:
    return {table: _statuses(dest, table) for table in ("files", "charts")}


def _statuses(dest: Location, table: str) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for batch in read_batches(dest, table, ["status"]):
        counts.update(batch["status"].to_pylist())
    return dict(counts.most_common())
