"""From a benchmark's entries to one sheet for each picture."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from chartloom.datasets.pictures import digest_of, in_parallel
from chartloom.datasets.question import read_image
from chartloom.datasets.sampling import lot
from chartloom.errors import InputError, SetupError
from chartloom.evaluation.cases import Attempt, Entry, Sheet

_ENTRIES_PER_SHEET = 256
_PICTURES_TO_TELL = 200  # where so many in a row cannot be fetched, none can


def sheets_of(entries: Iterable[Entry], sample: int | None = None, seed: int = 0) -> Iterator[Sheet]:
    """The sample is uniform, so its figures estimate the whole benchmark's. Raises SetupError if no picture opens."""
    sheets = in_parallel(_sheet, _by_picture(_sampled(entries, sample, seed) if sample else entries))
    failed: list[Sheet] = []
    for sheet in islice(sheets, _PICTURES_TO_TELL):
        if sheet.open:
            return chain(failed, [sheet], sheets)
        failed.append(sheet)
    raise SetupError(f"none of the first {len(failed):,} pictures can be used; {failed[0].attempts[0].reason}")


def _sampled(entries: Iterable[Entry], count: int, seed: int) -> list[Entry]:
    def place(numbered: tuple[int, Entry]) -> int:
        entry = numbered[1]
        picture = digest_of(entry.image) if isinstance(entry.image, bytes) else entry.name
        return lot(seed, picture, *(case.questions for case in entry.cases[:1]))

    return [entry for _, entry in sorted(heapq.nsmallest(count, enumerate(entries), place))]


def _by_picture(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    for _, same in groupby(entries, lambda entry: (entry.image, entry.name, entry.chart_type, entry.problem)):
        while group := list(islice(same, _ENTRIES_PER_SHEET)):
            yield group


def _sheet(entries: list[Entry]) -> Sheet:
    first, attempts = entries[0], [Attempt(case) for entry in entries for case in entry.cases]
    sheet = Sheet(digest_of(first.name.encode(errors="replace")), b"", first.name, first.chart_type, attempts)
    sheet.table_id = first.table_id
    try:
        if first.problem:
            raise InputError(first.problem)
        sheet.image = read_image(first.image)
        sheet.picture = digest_of(sheet.image)
    except InputError as error:
        sheet.fail("load" if first.problem else "picture", str(error))
    return sheet
