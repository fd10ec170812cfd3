"""The pictures of test sets, to keep out of a training set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from chartloom.datasets.layouts import Listing
from chartloom.datasets.likeness import NEAR, THUMBNAIL_SIDE, shows_the_same, thumbnail
from chartloom.datasets.loading import NoQuestionsError, questions_of
from chartloom.datasets.pictures import PICTURE_NAME, digest_of, in_parallel, pixels_of
from chartloom.datasets.question import Image, Question, read_image
from chartloom.documents.pictures import Pixels
from chartloom.errors import InputError, SetupError
from chartloom.storage.listing import list_files

_CANDIDATES = 8  # a copy's thumbnail is nearer than that of a chart that differs from it, bar a few ties


@dataclass(frozen=True, slots=True)
class _Held:
    name: str
    start: int
    size: int


class HeldOut:
    """Holds a thumbnail of each picture in memory, and the picture itself in a temporary file."""

    def __init__(self, sources: Sequence[str], pictures: Sequence[tuple[str, Image]] = ()) -> None:
        """`pictures` are further ones, each with its name."""
        self._spool, self._lock = TemporaryFile(), Lock()  # noqa: SIM115
        self._by_digest: dict[str, _Held] = {}
        thumbnails = []
        for source in (*sources, *[""] * bool(pictures)):
            count = 0
            for name, data, small in in_parallel(_opened, _pictures_in(source) if source else pictures):
                count += 1
                if (digest := digest_of(data)) not in self._by_digest:
                    self._by_digest[digest] = _Held(name, self._spool.tell(), self._spool.write(data))
                    thumbnails.append(small)
            if not count:
                raise SetupError(f"{source}: there are no pictures to exclude here")
        self._held = list(self._by_digest.values())
        self._thumbnails = np.array(thumbnails, np.float32).reshape(-1, THUMBNAIL_SIDE**2)
        self._squares = np.square(self._thumbnails, dtype=np.float64).sum(axis=1)

    def match(self, digest: str, pixels: Pixels) -> str:
        """The name of the test picture that this one shows, or ""."""
        if same := self._by_digest.get(digest):
            return same.name
        own = thumbnail(pixels)
        distances = (self._squares - 2 * (self._thumbnails @ own) + float(own @ own)) / len(own)
        for index in np.argsort(distances)[:_CANDIDATES].tolist():
            held: _Held = self._held[index]
            if distances[index] <= NEAR**2 and shows_the_same(pixels, pixels_of(self._read(held))):
                return held.name
        return ""

    def close(self) -> None:
        self._spool.close()

    def _read(self, held: _Held) -> bytes:
        with self._lock:
            self._spool.seek(held.start)
            return self._spool.read(held.size)


def _pictures_in(source: str) -> Iterator[tuple[str, Image]]:
    """Of a benchmark all but the train split, of a manifest every row, and otherwise the picture files."""

    def is_wanted(listing: Listing, split: str) -> bool:
        return not listing.is_benchmark or split != "train"

    seen: set[object] = set()
    with suppress(NoQuestionsError):
        for question in questions_of(source, is_wanted, None, set(), set()):
            if isinstance(question, Question):
                image = question.image
                if (key := digest_of(image) if isinstance(image, bytes) else image) not in seen:
                    seen.add(key)
                    yield f"{question.image_name or 'a picture'} of {question.source}", image
    for entry in () if seen else list_files([source]):
        if PICTURE_NAME.fullmatch(entry.location.name):
            yield str(entry.location), (entry.location,)


def _opened(picture: tuple[str, Image]) -> tuple[str, bytes, NDArray[np.float32]]:
    name, image = picture
    try:
        return name, (data := read_image(image)), thumbnail(pixels_of(data))
    except InputError as error:  # to pass over it would let it into the training set
        raise SetupError(f"{name} cannot be held out: {error}") from None
