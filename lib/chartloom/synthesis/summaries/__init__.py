"""ChartAdapter's corpus: charts with summaries from several data sets, each once, and none from a test set."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from chartloom.datasets.exclusion import HeldOut
from chartloom.datasets.pictures import digest_of, for_training, pixels_of
from chartloom.datasets.question import Image, read_image
from chartloom.errors import InputError
from chartloom.synthesis.dataset import TEXT, Made, RejectedError, image_cell, picture_schema
from chartloom.synthesis.splits import text_id
from chartloom.synthesis.summaries.layouts import Entry, text_key

SAMPLES = picture_schema(dict.fromkeys(("summary", "title", "dataset", "image_id"), TEXT))
_MOST_VALIDATION = 0.1  # of a small corpus

Pictures = Sequence[tuple[str, Image]]


@dataclass(frozen=True)
class Holdings:
    """What must be known of the whole corpus before any entry can be placed."""

    test_texts: frozenset[str]
    test_pictures: Pictures
    validation: Sequence[Entry]

    @property
    def version(self) -> str:
        names = [name for name, _ in self.test_pictures] + [entry.name for entry in self.validation]
        return text_id(" ".join([*sorted(self.test_texts), *names]))


def holdings_of(entries: Iterable[Entry], validation: int, seed: int) -> Holdings:
    """The validation sample is the summaries with the least hashes, so it does not depend on the sources' order."""
    texts: set[str] = set()
    pictures: dict[Image, str] = {}
    candidates: set[str] = set()

    def fresh() -> Iterator[Entry]:
        for entry in entries:
            key = text_key(entry.summary)
            if entry.split == "test":
                texts.add(key)
                pictures.update({entry.image: entry.name} if entry.image else {})
            elif not _fault(entry) and key not in candidates:
                candidates.add(key)
                yield entry

    # More than are needed, since some may turn out to be in a test set.
    drawn = heapq.nsmallest(2 * validation + 2, fresh(), lambda entry: text_id(f"{seed} {text_key(entry.summary)}"))
    count = min(validation, int(_MOST_VALIDATION * len(candidates - texts)))
    sample = [entry for entry in drawn if text_key(entry.summary) not in texts][:count]
    return Holdings(frozenset(texts), [(name, image) for image, name in pictures.items()], sample)


def _fault(entry: Entry) -> RejectedError | None:
    if entry.split == "test":
        return RejectedError("test split", "its data set keeps it for testing")
    if entry.problem:
        return RejectedError("bad row", entry.problem)
    if entry.split == "unknown":
        return RejectedError("no split", "no *_index_mapping.csv lists it, so it may be a test chart")
    return None if entry.summary else RejectedError("no summary", "its summary is missing or empty")


def screened(entries: Iterable[Entry], holdings: Holdings) -> Iterator[tuple[Entry, RejectedError | None]]:
    """Each entry with what its text alone has against it. Of equal summaries, the first stays."""
    first: dict[str, str] = {}
    for entry in entries:
        key, fault = text_key(entry.summary), _fault(entry)
        if not fault and key in holdings.test_texts:
            fault = RejectedError("test summary", "a test chart has the same summary")
        elif not fault and first.setdefault(key, entry.name) != entry.name:
            fault = RejectedError("duplicate", f"{first[key]} has the same summary")
        yield entry, fault


class Placer:
    """Looks at an entry's picture. One that shows a validation chart joins it, so no chart is in both splits."""

    def __init__(self, holdings: Holdings, exclude: Sequence[str] = ()) -> None:
        self._tests = HeldOut(exclude, holdings.test_pictures)
        self._validation = HeldOut((), [(one.name, one.image) for one in holdings.validation if _opens(one.image)])

    def place(self, entry: Entry, fault: RejectedError | None) -> Made:
        made = Made()
        try:
            if fault:
                raise fault
            pixels = pixels_of(data := read_image(entry.image))
            if test := self._tests.match(digest := digest_of(data), pixels):
                raise RejectedError("test picture", f"it shows the same as {test}")
        except InputError as error:
            made.reject(error if isinstance(error, RejectedError) else RejectedError("picture", str(error)), entry.name)
            return made
        split = "validation" if self._validation.match(digest, pixels) else "train"
        texts = {"summary": entry.summary, "title": entry.title, "dataset": entry.dataset}
        made.samples.append(
            texts | {"image": image_cell(for_training(data, pixels)), "image_id": digest, "split": split}
        )
        return made


def _opens(image: Image) -> bool:
    try:
        pixels_of(read_image(image))
    except InputError:
        return False
    return True
