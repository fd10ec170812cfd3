"""One streaming pass over a run's tables: the totals, the reasons, and which charts to show."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom.storage.tables import open_part, table_parts

EXAMPLES = 3  # sources named for each reason
MOST_REASONS = 5000  # kept while counting; rarer ones are only counted in the totals
READERS = 8  # parts fetched at once, which hides the latency of a bucket
ROWS_AT_ONCE = 50_000
_PARTICULARS = re.compile(r"\d[\d.,]*|“[^”]*”|\"[^\"]*\"|(?<!\w)'[^']*'")
_LEAST_SURE_FIRST = [("confidence", "ascending"), ("chart_id", "ascending")]


@dataclass
class Reason:
    """Reasons that differ only in their numbers and quoted names."""

    status: str
    text: str  # the first that was met
    count: int = 0
    varies: bool = False
    sources: list[str] = field(default_factory=list)


class Reasons:
    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], Reason] = {}

    def add(self, rows: pa.Table) -> None:
        grouped = (
            rows.filter(pc.not_equal(rows["reason"], ""))
            .group_by(["status", "reason"], use_threads=False)
            .aggregate([("source", "count"), ("source", "first"), ("source", "last")])
        )
        for row in grouped.to_pylist():
            key = row["status"], _PARTICULARS.sub("", row["reason"])
            reason = self._groups.get(key) or self._groups.setdefault(key, Reason(row["status"], row["reason"]))
            reason.count += row["source_count"]
            reason.varies |= reason.text != row["reason"]
            if len(reason.sources) < EXAMPLES:
                reason.sources = [*dict.fromkeys([*reason.sources, row["source_first"], row["source_last"]])][:EXAMPLES]
        if len(self._groups) > 2 * MOST_REASONS:
            self._groups = dict(sorted(self._groups.items(), key=lambda entry: -entry[1].count)[:MOST_REASONS])

    def commonest(self) -> list[Reason]:
        return sorted(self._groups.values(), key=lambda reason: (-reason.count, reason.status, reason.text))


@dataclass
class Survey:
    files: Counter[str] = field(default_factory=Counter)  # by status
    charts: Counter[str] = field(default_factory=Counter)
    methods: Counter[str] = field(default_factory=Counter)
    pages: int = 0
    points: int = 0
    file_reasons: Reasons = field(default_factory=Reasons)
    chart_reasons: Reasons = field(default_factory=Reasons)
    sample: dict[str, list[str]] = field(default_factory=dict)  # chart ids by the name of their part


def survey_run(dest: Location, sample_size: int) -> Survey:
    survey = Survey()
    for rows in _rows(dest, "files", ["source", "status", "reason", "pages"]):
        survey.files += _counts(rows["status"])
        survey.pages += pc.sum(rows["pages"]).as_py() or 0
        survey.file_reasons.add(rows)
    least_sure: dict[str, pa.Table] = {}
    for rows in _rows(dest, "charts", ["chart_id", "source", "method", "status", "confidence", "reason", "points"]):
        statuses = _counts(rows["status"])
        survey.charts += statuses
        survey.methods += _counts(rows["method"])
        survey.points += pc.sum(rows["points"]).as_py() or 0
        survey.chart_reasons.add(rows)
        for status in statuses:
            rivals = rows.filter(pc.equal(rows["status"], status)).select(["chart_id", "confidence", "file"])
            if status in least_sure:
                rivals = pa.concat_tables([least_sure[status], rivals])
            least_sure[status] = rivals.take(pc.select_k_unstable(rivals, sample_size, _LEAST_SURE_FIRST))
    # The statuses share the sample equally, and one with few charts leaves its room to the others.
    room = sample_size
    for served, rows in enumerate(sorted(least_sure.values(), key=len)):
        chosen = rows.sort_by(_LEAST_SURE_FIRST).slice(0, max(room // (len(least_sure) - served), 1))
        room -= len(chosen)
        for row in chosen.to_pylist():
            survey.sample.setdefault(row["file"], []).append(row["chart_id"])
    return survey


def _counts(column: pa.ChunkedArray) -> Counter[str]:
    return Counter({entry["values"]: entry["counts"] for entry in pc.value_counts(column).to_pylist()})


def _rows(dest: Location, table: str, columns: Sequence[str]) -> Iterator[pa.Table]:
    """Many parts at a time, with the name of each row's part in the column `file`."""

    def read(part: Location) -> pa.Table:
        rows = open_part(part).read(columns, use_threads=False)
        return rows.append_column("file", pa.repeat(part.name, len(rows)))

    parts = table_parts(dest, table)
    if not parts:
        raise SetupError(f"{dest}: there is no {table} table here; give the --out of a run")
    held: list[pa.Table] = []
    count = 0
    with ThreadPoolExecutor(READERS) as pool:
        for start in range(0, len(parts), READERS):
            for rows in pool.map(read, parts[start : start + READERS]):
                held.append(rows)
                count += len(rows)
            if count >= ROWS_AT_ONCE or start + READERS >= len(parts):
                yield pa.concat_tables(held).combine_chunks()
                held, count = [], 0
