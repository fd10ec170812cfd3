"""Finds and reads the charts in a drawing or a picture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chartloom.found import FoundChart
from chartloom.reading.decode import decode
from chartloom.reading.reading import Reading
from chartloom.reading.verify import verify
from chartloom.scene import Box, Scene

Pixels = NDArray[np.uint8]


def read_picture(pixels: Pixels) -> list[FoundChart]:
    from chartloom.reading.ocr.texts import find_text
    from chartloom.reading.pixels.tracing import trace

    words = find_text(pixels)
    if not words:
        return []
    scene = trace(pixels, words)
    return [_found(reading, scene) for reading in decode(scene)]


def read_page(scene: Scene, bitmaps: Sequence[tuple[Box, float]], render: Callable[[Box, float], Pixels]) -> list[FoundChart]:
    return [_found(reading, scene) for reading in decode(scene)]


def _found(reading: Reading, scene: Scene) -> FoundChart:
    box = reading.box.grown(0.6 * reading.em).intersection(scene.box) or reading.box
    found = FoundChart(reading.chart, "pixels" if scene.pixel else "vector", "unreadable", 0.0, "", reading.kind, None, box, reading.caption, scene.within(box.grown(0.01)))
    if reading.chart is None:
        return replace(found, reason=reading.doubts[0].reason)
    verdict = verify(reading.chart, reading)
    return replace(found, status="verified" if verdict.answer == "agrees" else "unverified", confidence=verdict.confidence, reason=verdict.reason)
