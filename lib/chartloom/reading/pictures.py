"""Reads the charts in a picture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

from chartloom.reading.ocr import recognizer
from chartloom.reading.ocr.detector import Image
from chartloom.reading.ocr.texts import find_text
from chartloom.reading.ocr.words import Word
from chartloom.reading.pixels.scans import prepare
from chartloom.reading.pixels.tracing import trace
from chartloom.reading.reading import Reading
from chartloom.reading.second_look import decode_picture
from chartloom.scene import Box
from chartloom.scene.elements import bounds

_READS_WELL = 0.97
_SMALLEST = 48  # pixels on the shorter side


def measure_picture(pixels: Image) -> list[Reading]:
    """`pixels` is RGB. Each reading's box and its points' `at` are in those pixels, however it had to be turned."""
    view = prepare(pixels) if min(pixels.shape[:2]) >= _SMALLEST else None
    words = find_text(view.pixels) if view else []
    if view is None or not words:
        return []
    if quarters := _quarter_turns(words) or 2 * _is_upside_down(words):
        view = view.turned(quarters)
        words = find_text(view.pixels)
    if not words:
        return []
    scene = replace(trace(view.pixels, words, view.is_scan), render=partial(_part_of, view.pixels))
    return [moved(reading, view.to_source) for reading in decode_picture(scene, view.pixels)]


def _part_of(pixels: Image, box: Box, _scale: float) -> Image:
    """A picture is only ever looked at pixel for pixel."""
    return pixels[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]


def _is_upside_down(words: Sequence[Word]) -> bool:
    level = [word for word in words if word.text.angle == 0 and len(word.text.content) > 1]
    if len(level) < 3 or median(word.text.confidence for word in level) > _READS_WELL:
        return False
    sample = level[:: 1 + len(level) // 8]
    turned = recognizer.recognise([word.strip.crop()[::-1, ::-1] for word in sample])
    return sum(
        result.confidence - word.text.confidence for result, word in zip(turned, sample, strict=True)
    ) > 0.02 * len(sample)


def _quarter_turns(words: Sequence[Word]) -> int:
    """How many turns anticlockwise set the page upright. Numbers tell best, for they are seldom set sideways."""
    votes: Counter[int] = Counter()
    for text in (word.text for word in words if len(word.text.content) > 1 and word.text.angle % 90 == 0):
        votes[round(-text.angle / 90) % 4] += 1
    quarters = max(votes, key=votes.__getitem__, default=0)
    # Upright charts may turn all the labels of one axis, but never those of both.
    return quarters if votes[quarters] >= 4 and votes[0] <= max(1, 0.12 * votes[quarters]) else 0


def moved(reading: Reading, affine: Image) -> Reading:
    """The reading with its box and points in other coordinates."""

    def place(x: float, y: float) -> tuple[float, float]:
        across, down = (affine @ (x, y, 1)).tolist()
        return across, down

    chart = reading.chart
    if chart is not None:
        series = [
            replace(s, points=tuple(replace(p, at=place(*p.at) if p.at else None) for p in s.points))
            for s in chart.series
        ]
        chart = replace(chart, series=tuple(series))
    left, top, right, bottom = reading.box
    box: Box = bounds(np.array([place(x, y) for x in (left, right) for y in (top, bottom)]))
    return replace(reading, chart=chart, box=box)
