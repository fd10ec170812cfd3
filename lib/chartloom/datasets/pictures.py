"""Opening a corpus' pictures, many at a time."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from hashlib import blake2b
from io import BytesIO
from typing import TypeVar

import numpy as np
from PIL import Image

from chartloom.documents.limits import Limits
from chartloom.documents.pictures import Picture, Pixels

Given = TypeVar("Given")
Made = TypeVar("Made")

PICTURE_NAME = re.compile(r"[^.].*\.(png|jpe?g|webp|gif|bmp|tiff?)", re.IGNORECASE)
LIMITS = Limits(pixels=40_000_000)  # several pictures are open at once
_THREADS = 8  # they wait for the store, or decode outside the interpreter's lock


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def pixels_of(data: bytes) -> Pixels:
    return Picture(data, LIMITS).pixels()


def for_training(data: bytes, pixels: Pixels) -> bytes:
    """The file as it is where a trainer, which only converts to RGB, sees what we saw; otherwise a PNG of that."""
    with Image.open(BytesIO(data)) as image:
        if image.format in ("PNG", "JPEG") and np.array_equal(np.asarray(image.convert("RGB")), pixels):
            return data
    Image.fromarray(pixels).save(file := BytesIO(), "PNG")
    return file.getvalue()


def in_parallel(work: Callable[[Given], Made], inputs: Iterable[Given]) -> Iterator[Made]:
    """In order, and never far ahead of the reader."""
    with ThreadPoolExecutor(_THREADS) as pool:
        started: deque[Future[Made]] = deque()
        for given in inputs:
            started.append(pool.submit(work, given))
            if len(started) > 2 * _THREADS:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
