"""The picture of each chart on the page: the original where it can be had, else its stored SimVec."""

from __future__ import annotations

import base64
import io
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from PIL import Image

from chartloom.digitizing.originals import Original
from chartloom.documents.pictures import Pixels
from chartloom.errors import InputError
from chartloom.scene import Box

LONGER_SIDE = 800  # pixels
ORIGINALS_SECONDS = 120  # after this no more sources are opened, so that huge ones cannot hold up the end of a run

Row = Mapping[str, Any]


class Place(NamedTuple):
    """Where a chart is: the columns of these names in the charts table."""

    input: str
    source: str
    page: int | None
    part: str
    bbox: Box


# Given places in one input, does what `originals.originals` does with its bytes. It may raise InputError or OSError.
Originals = Callable[[Sequence[Place]], Sequence[Original | None]]


@dataclass(frozen=True)
class Picture:
    address: str  # a data: URL
    width: int
    height: int
    box: Box | None  # what it shows, in the coordinates of the points; None where they cannot be placed on it
    note: str = ""  # why it is not the original


def pictures_of(charts: Sequence[Row], originals: Originals | None) -> dict[str, Picture]:
    """By chart id. A chart with neither an original nor a stored drawing has none."""
    by_input = defaultdict(list)
    for chart in charts:
        if chart["method"] != "office" and chart["bbox"]:
            by_input[chart["input"]].append(chart)
    pictures = {}
    unopened = set(by_input)
    deadline = time.monotonic() + ORIGINALS_SECONDS
    for name, group in by_input.items():
        if originals is None or time.monotonic() > deadline:
            break
        unopened.remove(name)
        places = [Place(name, chart["source"], chart["page"], chart["part"], Box(*chart["bbox"])) for chart in group]
        try:
            crops = originals(places)
        except (InputError, OSError):
            continue
        for chart, crop in zip(group, crops, strict=True):
            if crop is not None:
                pictures[chart["chart_id"]] = _picture(crop.pixels, crop.box)
    for chart in charts:
        if chart["chart_id"] not in pictures and chart["simvec"]:
            pictures[chart["chart_id"]] = _redrawn(chart, chart["input"] in unopened)
    return pictures


def _redrawn(chart: Row, unopened: bool) -> Picture:
    from chartloom.scene.render import render
    from chartloom.scene.simvec import SIDE, parse_simvec

    scene = parse_simvec(chart["simvec"])
    bbox = Box(*chart["bbox"]) if chart["bbox"] and chart["method"] != "office" else None
    if bbox and bbox.area:
        scale = SIDE / max(bbox.width, bbox.height)
        shown = Box(0, 0, bbox.width * scale, bbox.height * scale)
    else:
        shown = Box.around(element.box for element in scene.elements).grown(SIDE / 100)
    if chart["method"] == "office":
        note = "Drawn from the stored values: a native Office chart has no picture."
    else:
        cause = "was not opened again" if unopened else "could not be opened again"
        note = f"Redrawn from the stored SimVec: the source {cause}."
    pixels = render(replace(scene, box=shown), LONGER_SIDE / max(shown.width, shown.height))
    return _picture(pixels, bbox, note)


def _picture(pixels: Pixels, box: Box | None, note: str = "") -> Picture:
    image, encoded = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((LONGER_SIDE, LONGER_SIDE))
    image.save(encoded, "WEBP", quality=80, method=0)
    address = f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"
    return Picture(address, image.width, image.height, box if box and box.area else None, note)
