"""The items and the stage of the summary corpus."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from chartloom.datasets.pictures import digest_of, in_parallel
from chartloom.datasets.question import Image
from chartloom.storage import Location
from chartloom.synthesis.dataset import REJECTED, RejectedError
from chartloom.synthesis.splits import text_id
from chartloom.synthesis.summaries import SAMPLES, Holdings, Placer, screened
from chartloom.synthesis.summaries.layouts import Entry, entries_of
from chartloom_jobs.runner.job import Item, Outcome, Task
from chartloom_jobs.stages.synthesizing import outcome_of

SCHEMAS = {"samples": SAMPLES, "rejected": REJECTED}


def summary_items(sources: Sequence[str], holdings: Holdings, dest: Location) -> Iterator[Item]:
    """Every entry is placed again when the test or validation charts change."""
    held = holdings.version

    def item(judged: tuple[Entry, RejectedError | None]) -> Item:
        entry, fault = judged
        version = text_id(repr((held, entry.summary, entry.title, str(fault), fault or _version(entry.image))))
        return Item(entry.name, version, judged, len(entry.image) if isinstance(entry.image, bytes) else 0)

    return in_parallel(item, screened(entries_of(sources, dest), holdings))


def _version(image: Image) -> str:
    if isinstance(image, bytes):
        return digest_of(image)
    return next((f"{place} {entry.version}" for place in image if (entry := place.entry())), "")


class PlaceEntries:
    def __init__(self, holdings: Holdings, exclude: Sequence[str]) -> None:
        self._placer = Placer(holdings, exclude)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        for task in tasks:
            made = self._placer.place(*task.item.value)
            is_meant = made.rejected and made.rejected[0]["rule"] not in ("picture", "bad row")
            yield outcome_of(task, made, SCHEMAS, "skipped" if is_meant else None)
