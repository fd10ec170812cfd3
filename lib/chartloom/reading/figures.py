"""Finds and reads the charts in a drawing or a picture. OCR and OpenCV load only where there are pixels to read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chartloom.found import FoundChart
from chartloom.reading.decode import decode
from chartloom.reading.outlines import letter_outlines
from chartloom.reading.reading import Reading
from chartloom.reading.verify import verify
from chartloom.scene import Box, Scene

Pixels = NDArray[np.uint8]


def read_picture(pixels: Pixels) -> list[FoundChart]:
    from chartloom.reading.pictures import measure_picture

    return [_found(reading, Box(0, 0, pixels.shape[1], pixels.shape[0])) for reading in measure_picture(pixels)]


def read_page(
    scene: Scene, bitmaps: Sequence[tuple[Box, float]], render: Callable[[Box, float], Pixels]
) -> list[FoundChart]:
    """`bitmaps` are where the page holds pictures, each with its pixels per scene unit; `render` draws part of it."""
    scene = replace(letter_outlines(scene), render=render, bitmaps=tuple(box for box, _ in bitmaps))
    if not bitmaps:
        return [_found(reading, scene.box) for reading in decode(scene)]
    from chartloom.reading.bitmaps import read_bitmaps, with_bitmap_marks

    drawn = decode(with_bitmap_marks(scene, bitmaps, render))
    settled = [reading for reading in drawn if reading.chart or reading.kind == "heatmap"]  # its bitmap was looked at
    readings = [*drawn, *read_bitmaps(scene, bitmaps, render, settled)]
    traced = [reading.box for reading in readings if reading.pixel]
    return [
        _found(r, scene.box)
        for r in readings
        if r.chart or r.pixel or not any(box.shared_area(r.plot) for box in traced)
    ]


def _found(reading: Reading, page: Box) -> FoundChart:
    found = FoundChart(
        reading.chart,
        "pixels" if reading.pixel else "vector",
        "unreadable",
        0.0,
        kind=reading.kind,
        bbox=reading.box.intersection(page) or reading.box,
        caption=reading.caption,
        scene=reading.scene,
    )
    if reading.chart is None:
        return replace(found, reason=reading.doubts[0].reason)
    verdict = verify(reading.chart, reading)
    status = "verified" if verdict.answer == "agrees" else "unverified"
    return replace(found, status=status, confidence=verdict.confidence, reason=verdict.reason)  # type: ignore[arg-type]
