"""Finds pictures that repeat one seen before: resized, saved again, or changed in a detail."""

from __future__ import annotations

import zlib
from tempfile import TemporaryFile

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.documents.pictures import Pixels
from chartloom.rendering.quality import downsampled

_SIDE = 80  # cells
_HASH_SIDE = 16  # lowest frequencies each way, a bit each
_NEAR_BITS = 56
_CANDIDATES = 24
_DIFFERENT = 10  # grey levels in one cell
_MOST_DIFFERENT = 8  # cells: about one short word


def fingerprint(pixels: Pixels) -> bytes:
    """A perceptual hash, and then a thumbnail by which a match is confirmed."""
    thumbnail = downsampled(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8), _SIDE, _SIDE)
    frequencies = cv2.dct(thumbnail.astype(np.float32))[:_HASH_SIDE, :_HASH_SIDE]
    return np.packbits(frequencies > np.median(frequencies)).tobytes() + zlib.compress(thumbnail.tobytes(), 1)


class SeenPictures:
    """Charts from one template have all but equal hashes, so a hash only picks the thumbnails to compare.

    Only hashes and names are held in memory.
    """

    def __init__(self) -> None:
        self._words = _HASH_SIDE**2 // 64
        self._hashes = np.zeros((self._words, 1024), np.uint64)
        self._entries: list[tuple[str, int, int]] = []  # a name, and where its fingerprint lies in the file
        self._latest: dict[str, int] = {}
        self._file = TemporaryFile()  # noqa: SIM115

    def add(self, name: str, mark: bytes) -> None:
        """Takes the place of an earlier picture of that name."""
        count = len(self._entries)
        if count == self._hashes.shape[1]:
            self._hashes = np.hstack([self._hashes, np.zeros_like(self._hashes)])
        self._hashes[:, count] = self._hash(mark)
        self._entries.append((name, self._file.seek(0, 2), len(mark)))
        self._latest[name] = count
        self._file.write(mark)

    def forget(self, name: str) -> None:
        self._latest.pop(name, None)

    def original_of(self, mark: bytes) -> tuple[str, bytes] | None:
        """The name and fingerprint of a picture that this one repeats."""
        known = self._hashes[:, : len(self._entries)]
        bits = np.bitwise_count(known ^ self._hash(mark)[:, None]).sum(axis=0, dtype=np.uint16)
        near = np.flatnonzero(bits <= _NEAR_BITS)
        own = self._thumbnail(mark)
        for index in near[np.argsort(bits[near], kind="stable")][:_CANDIDATES].tolist():
            name, start, length = self._entries[index]
            self._file.seek(start)
            other = self._file.read(length)
            is_alike = np.count_nonzero(abs(own - self._thumbnail(other)) > _DIFFERENT) <= _MOST_DIFFERENT
            if is_alike and self._latest.get(name) == index:
                return name, other
        return None

    def _hash(self, mark: bytes) -> NDArray[np.uint64]:
        return np.frombuffer(mark, np.uint64, self._words)

    def _thumbnail(self, mark: bytes) -> NDArray[np.int16]:
        return np.frombuffer(zlib.decompress(mark[8 * self._words :]), np.uint8).astype(np.int16)

    def close(self) -> None:
        self._file.close()
