"""The stages that drop bad pictures: each on its own first, and then against all that were kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chartloom.documents.file_types import identify
from chartloom.errors import InputError, UnsupportedInputError
from chartloom.rendering.contact_sheet import KEPT, ContactSheet, Sample
from chartloom.rendering.duplicates import SeenPictures, fingerprint
from chartloom.rendering.flaws import Flaw, Rule
from chartloom.rendering.quality import gravest_first, pixel_flaws, pixels_of
from chartloom.storage import Location
from chartloom.storage.tables import open_part, read_batches, table_parts
from chartloom_jobs.runner.file_items import digest_of
from chartloom_jobs.runner.isolation import Isolated
from chartloom_jobs.runner.job import Counts, Outcome, Task
from chartloom_jobs.stages.picture_tables import failure_of, outcome
from chartloom_jobs.stages.row_items import Row

CONTACT_SHEET = "contact_sheet.png"
_SECONDS, _MEMORY_GB = 120, 4  # for one picture


@dataclass(frozen=True)
class Screening:
    allowed: frozenset[Rule] = frozenset()  # flaws that are recorded, and drop nothing


@dataclass(frozen=True)
class _Passed:
    row: Row
    digest: str
    fingerprint: bytes


def with_image(row: Row) -> tuple[Row, str]:
    """The row with its picture, and the digest of its file. Raises InputError or OSError."""
    data = row.content()
    if (found := identify(data)).reader != "picture":
        is_promised = row.file is None or row.id.lower().endswith((".png", ".jpg", ".jpeg", ".webp"))
        raise (InputError if is_promised else UnsupportedInputError)(f"not a picture, but {found.name}")
    return replace(row, image=data), digest_of(data) if row.file else ""


def inspect(image: bytes) -> tuple[list[Flaw], bytes]:
    pixels = pixels_of(image)
    return pixel_flaws(pixels), fingerprint(pixels)


def screened(task: Task, row: Row, digest: str, screening: Screening, child: Isolated | None = None) -> Task | Outcome:
    """A picture that we did not draw ourselves is opened in `child`."""
    in_pixels, mark = child.call(inspect, row.image or b"") if child else inspect(row.image or b"")
    flaws = gravest_first(list(dict.fromkeys([*in_pixels, *row.flaws])))
    if fatal := [flaw for flaw in flaws if flaw.rule not in screening.allowed]:
        reason = "; ".join(map(str, fatal))
        return outcome(task, row, "rejected", digest, stage="filter", rule=fatal[0].rule, reason=reason)
    return replace(task, value=_Passed(replace(row, flaws=tuple(flaws)), digest, mark))


class ScreenRows:
    def __init__(self, screening: Screening) -> None:
        self._screening, self._child = screening, Isolated(_SECONDS, _MEMORY_GB)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Task | Outcome]:
        for task in tasks:
            try:
                yield screened(task, *with_image(task.value), self._screening, self._child)
            except (InputError, OSError) as error:
                status, reason = failure_of(error)
                failed = outcome(
                    task, replace(task.value, image=None), "rejected", "", status, stage="read", reason=reason
                )
                yield replace(failed, unreachable=isinstance(error, OSError))


class DropDuplicates:
    """The job has one of these, which starts from the pictures that earlier runs kept."""

    def __init__(self, dest: Location, screening: Screening) -> None:
        self._seen = SeenPictures()
        self._is_allowed = "near duplicate" in screening.allowed
        for key, mark in _kept(dest):
            self._seen.add(key, mark)

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        for task in tasks:
            row, digest, mark = task.value.row, task.value.digest, task.value.fingerprint
            self._seen.forget(task.item.key)
            original = self._seen.original_of(mark)
            flaws = [Flaw("near duplicate", f"it repeats {original[0].rpartition('/')[2]}")] if original else []
            if original and not self._is_allowed:
                cells = {"rule": flaws[0].rule, "reason": str(flaws[0]), "duplicate_of": original[0]}
                yield outcome(task, row, "rejected", digest, "done", stage="filter", fingerprint=original[1], **cells)
            else:
                self._seen.add(task.item.key, mark)
                yield outcome(task, row, "images", digest, flaws=list(map(str, [*row.flaws, *flaws])), fingerprint=mark)


def _kept(dest: Location) -> Iterator[tuple[str, bytes]]:
    for part in table_parts(dest, "images"):
        keys, marks = open_part(part).read(["input", "fingerprint"]).to_pydict().values()
        yield from ((key, mark) for key, mark in zip(keys, marks, strict=True) if mark)


def orphans(dest: Location) -> set[str]:
    """The inputs that were dropped for repeating a picture that has since changed or gone."""
    waiting: dict[tuple[str, int], list[str]] = {}
    for batch in read_batches(dest, "rejected", ["input", "duplicate_of", "fingerprint"]):
        for key, original, mark in zip(*batch.to_pydict().values(), strict=True):
            if original:
                waiting.setdefault((original, hash(mark)), []).append(key)
    for key, mark in _kept(dest) if waiting else ():
        waiting.pop((key, hash(mark)), None)
    return {key for keys in waiting.values() for key in keys}


def write_contact_sheet(dest: Location) -> Counts:
    sheet, unmade = ContactSheet(), 0
    for batch in read_batches(dest, "images", ["id", "image"], 256):
        for row in batch.to_pylist():
            sheet.add(KEPT, Sample(row["id"], "", row["image"]["bytes"]))
    for batch in read_batches(dest, "rejected", ["id", "image", "rule", "reason"], 256):
        for row in batch.to_pylist():
            if row["rule"]:
                sheet.add(row["rule"], Sample(row["id"], row["reason"].partition(": ")[2], row["image"]["bytes"]))
            unmade += not row["rule"]
    (dest / CONTACT_SHEET).write_bytes(sheet.png())
    dropped = {rule: count for rule, count in sheet.counts.most_common() if rule != KEPT}
    return {"rejected": dropped | ({"with no picture": unmade} if unmade else {})}
