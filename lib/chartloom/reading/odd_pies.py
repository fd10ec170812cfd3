"""Pies that cannot be measured, such as those in perspective, are read from the shares printed on them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import atan2, dist, tau

import numpy as np

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.chart.numbers import Number, parse_number
from chartloom.reading.doubts import REAL, Doubt
from chartloom.reading.geometry import Floats
from chartloom.reading.grouping import chains, cheapest_pairs, touching
from chartloom.reading.layout.titles import wording
from chartloom.reading.looks import Look
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.naming import text_blocks
from chartloom.reading.raster import Raster, apart, runs_of
from chartloom.reading.reading import Reading
from chartloom.scene import Box, Paint, Rect, Scene, Shape, Text

_SHARE = re.compile(r"([^%]{0,40}?)[\s:;,(]*(?<![\d.,])(\d+(?:[.,]\d+)? ?%)\)?")
_MOST_SHARES = 60
_LABEL_REACH = 9.0  # text heights: half the widest gap between the labels of one pie
_ROUNDING = 2.5  # percentage points by which shares may miss 100
_DISORDER = 12.0  # levels a slice, by which colours must fit better before the legend's order is overruled
_UNMEASURED = "it is a pie whose slices could not be measured: it may be in perspective, or patterned"


@dataclass
class _Share:
    text: Text
    number: Number
    name: str


def find_odd_pies(scene: Scene, taken: Collection[Text | Shape]) -> Iterator[Reading]:
    free = [text for text in scene.texts if text not in taken]
    shares = [
        _Share(text, number, match[1].strip())
        for text in free
        if (match := _SHARE.fullmatch(text.content)) and (number := parse_number(match[2]))
    ]
    shares = shares if len(shares) <= _MOST_SHARES else []
    for group in touching(shares, [share.text.box.grown(_LABEL_REACH * share.text.size) for share in shares]):
        box, em = Box.around(share.text.box for share in group), min(share.text.size for share in group)
        in_a_table = box.height < 1.5 * em or box.width < 1.3 * max(share.text.box.width for share in group)
        if len(group) < 2 or in_a_table or abs(sum(share.number.value for share in group) - 100) > _ROUNDING:
            continue
        curved = [
            s.box
            for s in scene.shapes
            if s not in taken
            and not isinstance(s, Rect)
            and len(s.points) > 12
            and s.box.area > 12 * em**2
            and s.box.shared_area(box)
        ]
        if curved:
            yield _read(scene, group, Box.around(curved), free, em)


def _read(scene: Scene, shares: list[_Share], body: Box, free: Sequence[Text], em: float) -> Reading:
    figures = [share.text for share in shares]
    whole = Box.around([body, *(text.box for text in figures)])
    reading = Reading("pie", whole, whole, em, scene.pixel, parts=set(figures))
    raster = Raster.of(scene, whole.grown(whole.width), em)
    body = (raster and _extent(raster, body, em)) or body
    shares.sort(key=lambda share: _bearing(share.text.box, body))
    legend = _legend(raster, [text for text in free if text not in figures], body, len(shares)) if raster else {}
    if raster and legend and not all(share.name for share in shares):
        _name_from_legend(shares, legend, raster, body)
        reading.parts.update(legend)
    else:
        reading.parts.update(_name_from_labels(shares, free, body, em))
    reading.box = Box.around([whole, body, *(part.box for part in reading.parts)])
    if not all(share.name for share in shares):
        reading.doubts.append(Doubt(1.0, _UNMEASURED))
        return reading
    data = [Datum(0, 0, s.text.box, x=s.name, measured=s.number.value, printed=s.number, label=s.text) for s in shares]
    points = [Point(s.name, s.number.value, position_of(s.name), printed=True, at=s.text.box.center) for s in shares]
    reading.chart = Chart((Series("", "pie", tuple(points)),), y_axis=Axis(unit="%"))
    reading.traces = [Trace("pie", Look(Paint()), data)]
    reading.doubts.append(Doubt(REAL, f"{_UNMEASURED}. Its printed shares sum to 100: check which name each has"))
    return reading


def _extent(raster: Raster, body: Box, em: float) -> Box | None:
    """A pattern is traced as scraps, but it is one patch of ink."""
    from scipy import ndimage

    ground = raster.color_in(body.grown(body.width / 2, 0).spanning(1, body.top - em / 2, body.top))
    ink = ndimage.uniform_filter((apart(raster.pixels, ground) > 12).astype(np.float32), 2 + int(em * raster.scale))
    patches, _ = ndimage.label(ink > 0.55)
    counts = np.bincount(patches[raster.window(body)].ravel())[1:]
    if not counts.any():
        return None
    rows, columns = ndimage.find_objects(patches)[counts.argmax()]
    corners = (columns.start, 0), (rows.start, 1), (columns.stop, 0), (rows.stop, 1)
    found = Box(*(raster.place(*corner) for corner in corners))
    return found if 0.5 < found.area / body.area < 3 else None


def _unit_offset(label: Box, body: Box) -> Floats:
    """From the middle of the pie, as it would be if the pie were round and of radius 1."""
    return np.asarray(2 * np.subtract(label.center, body.center) / (body.width, body.height), float)


def _bearing(label: Box, body: Box) -> float:
    across, down = _unit_offset(label, body)
    return atan2(across, -down) % tau


def _legend(raster: Raster, texts: Sequence[Text], body: Box, count: int) -> dict[Text, Box]:
    """A row or column of `count` names, with their keys."""
    names: list[Text] = []
    for text in sorted(texts, key=lambda text: -len(text.content)):  # OCR may also read a key with half its name
        if raster.box.holds(*text.box.center) and all(text.box.shared_area(o.box) < 0.3 * text.box.area for o in names):
            names.append(text)
    keys = {text: key for text in names if (key := _key_of(text, raster)) and not body.holds(*key.center)}
    for dim in (0, 1):
        for line in chains(keys, lambda text, dim=dim: keys[text].mid(dim), lambda text: text.size / 2):  # type: ignore[misc]
            if len(line) == count:
                return {text: keys[text] for text in sorted(line, key=lambda text: keys[text].mid(1 - dim))}
    return {}


def _key_of(name: Text, raster: Raster) -> Box | None:
    """The solid patch before a name. A patterned one is not traced, and OCR may take it into the name's box."""
    from scipy import ndimage

    em = name.size
    zone = name.box.grown(0, 0.4 * em).spanning(0, name.box.left - 3.5 * em, name.box.left + 1.2 * em)
    rows, columns = raster.window(zone)
    ink = ndimage.binary_fill_holes(apart(raster.pixels[rows, columns], raster.color_in(zone.grown(em))) > 12)
    middle, reach = len(ink) // 2, round(0.18 * em * raster.scale)
    for start, stop in runs_of(ink[middle - reach : middle + reach + 1].all(axis=0)):
        if start and 0.45 * em <= (stop - start) / raster.scale <= 3 * em:
            key = Box.at(0, name.box.mid(1)).grown(0.35 * em)
            return key.spanning(0, raster.place(columns.start + start, 0), raster.place(columns.start + stop, 0))
    return None


def _name_from_legend(shares: Sequence[_Share], legend: dict[Text, Box], raster: Raster, body: Box) -> None:
    """A legend lists the slices as they go round, so colours need only tell where it starts and which way it runs."""
    keys = [key.grown(-0.2 * key.width, -0.2 * key.height) for key in legend.values()]
    key_colors = np.array([raster.pixels[raster.window(key)].mean(axis=(0, 1)) for key in keys])
    slice_colors = np.array([_color_under(share, shares, raster, body) for share in shares])
    costs, count = apart(slice_colors[:, None], key_colors), len(shares)
    orders = [(start + way * np.arange(count)) % count for way in (1, -1) for start in range(count)]
    by_color = dict(cheapest_pairs((costs[i, j], i, j) for i in range(count) for j in range(count)))
    orders.append(np.array([by_color[i] for i in range(count)]))
    misfits = [costs[np.arange(count), order].mean() + _DISORDER * (order is orders[-1]) for order in orders]
    for share, index in zip(shares, orders[int(np.argmin(misfits))].tolist(), strict=True):
        share.name = list(legend)[index].content


def _color_under(share: _Share, shares: Sequence[_Share], raster: Raster, body: Box) -> Floats:
    """The mean colour of the slice on the way from the middle to its label, clear of all print."""
    spread = min(0.2 * tau * share.number.value / 100, 0.3)
    angles = _bearing(share.text.box, body) + np.linspace(-spread, spread, 15)[:, None]
    radii = np.linspace(0.3, 0.75, 25)
    x = body.mid(0) + body.width / 2 * radii * np.sin(angles)
    y = body.mid(1) - body.height / 2 * radii * np.cos(angles)
    clear = np.ones(x.shape, bool)
    for left, top, right, bottom in (other.text.box.grown(0.3 * other.text.size) for other in shares):
        clear &= (x < left) | (x > right) | (y < top) | (y > bottom)
    return np.asarray(raster.at(x, y)[clear if clear.any() else ~clear].mean(axis=0))


def _name_from_labels(shares: Sequence[_Share], free: Sequence[Text], body: Box, em: float) -> list[Text]:
    """A name is set with its share, or else outside the pie in the share's direction."""
    owners = {share.text: share for share in shares}
    used: list[Text] = []
    loose = []
    for block in text_blocks([text for text in free if text.box.distance(body) < 5 * em or text in owners], True):
        own, words = [owners[text] for text in block if text in owners], [text for text in block if text not in owners]
        if len(own) == 1:
            own[0].name = f"{wording(words)} {own[0].name}".strip()
            used += words
        elif not own:
            loose.append(block)
    unnamed = [share for share in shares if not share.name]

    def direction(box: Box) -> Floats:
        offset = _unit_offset(box, body)
        return np.asarray(offset / (np.hypot(*offset) or 1), float)

    costs = (
        (dist(direction(share.text.box), direction(Box.around(text.box for text in block))), i, j)
        for i, share in enumerate(unnamed)
        for j, block in enumerate(loose)
    )
    for i, j in cheapest_pairs(cost for cost in costs if cost[0] < 0.35):
        unnamed[i].name = wording(loose[j])
        used += loose[j]
    return used
