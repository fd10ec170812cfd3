"""Reads a picture again with the marker network, where tracing alone left markers in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from math import log
from statistics import median

from chartloom.reading.decode import decode
from chartloom.reading.doubts import GRAVE, REAL
from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.false_spots import true_spots
from chartloom.reading.pixels.marker_network import SURE, Spot, find_spots
from chartloom.reading.pixels.spot_doubts import spot_doubts
from chartloom.reading.pixels.spotted import with_spots
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Scene

_BEST_SIZE = 16  # pixels across a marker
_MOST_ZOOM, _MOST_PIXELS = 2.5, 2_500_000


def decode_picture(scene: Scene, pixels: Image) -> list[Reading]:
    """`scene` was traced from `pixels`. Of two readings of one plot, the one with less against it stands."""
    first = decode(scene)
    if not (any(map(_may_gain, first)) if first else _has_two_axes(scene)):
        return first
    spots = _spots_in(scene, pixels, [reading for reading in first if _may_gain(reading)])
    second = decode(with_spots(scene, pixels, spots))
    for reading in (*first, *second):
        if any(trace.mark == "scatter" for trace in reading.traces) and reading.kind != "bubble":
            reading.doubts += spot_doubts([spot for spot in spots if reading.plot.holds(spot.x, spot.y)], pixels)
    return [_better(reading, second) if _may_gain(reading) else reading for reading in first] or second


def _spots_in(scene: Scene, pixels: Image, readings: Sequence[Reading]) -> list[Spot]:
    em = median(text.size for text in scene.texts)
    zone = Box.around(reading.box for reading in readings).grown(2 * em) if readings else scene.box
    left, top = max(int(zone.left), 0), max(int(zone.top), 0)
    part = pixels[top : int(zone.bottom), left : int(zone.right)]

    def look(zoom: float) -> list[Spot]:
        spots = [spot._replace(x=spot.x + left, y=spot.y + top) for spot in find_spots(part, zoom)]
        return true_spots([spot for spot in spots if scene.box.grown(-1).holds(spot.x, spot.y)], scene, pixels)

    spots = look(1)
    sizes = [spot.size for spot in spots if spot.score >= SURE]
    zoom = min(_BEST_SIZE / median(sizes or [_BEST_SIZE]), _MOST_ZOOM, (_MOST_PIXELS * 3 / part.size) ** 0.5)
    return look(round(zoom, 1)) if zoom > 1.25 else spots


def _has_two_axes(scene: Scene) -> bool:
    return len({ruler.dim for ruler in find_rulers(scene.texts) if ruler.is_regular}) == 2


def _may_gain(reading: Reading) -> bool:
    marks = {trace.mark for trace in reading.traces}
    is_marked = "scatter" in marks or any(trace.marked for trace in reading.traces)
    return is_marked or (("line" in marks or not marks) and any(d.weight >= REAL for d in reading.doubts))


def _better(traced: Reading, others: Sequence[Reading]) -> Reading:
    rival = max(others, key=lambda other: other.plot.shared_area(traced.plot), default=None)
    if rival is None or rival.chart is None or rival.plot.shared_area(traced.plot) < 0.5 * traced.plot.area:
        return traced
    is_line = traced.kind == "line" and (_against(traced) < 1 or any(d.weight >= GRAVE for d in rival.doubts))
    if rival.kind == "scatter" and not is_line and not any(trace.name for trace in traced.traces):
        return rival
    return rival if _against(rival) <= _against(traced) else traced


def _against(reading: Reading) -> float:
    naming = sum(-0.5 if trace.name else 0.3 for trace in reading.traces)
    return naming - sum(log(1.001 - doubt.weight) for doubt in reading.doubts)
