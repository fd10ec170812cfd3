"""A radar's print: numbers on its rings, and a name at the end of each spoke."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from chartloom.reading.doubts import REAL, Doubt, quoted
from chartloom.reading.geometry import Floats
from chartloom.reading.grouping import cheapest_pairs
from chartloom.reading.layout.ruler import Ruler, Tick, tick_value
from chartloom.reading.layout.scales import fit_scale
from chartloom.reading.looks import MATCH, tint_distance
from chartloom.reading.radars.webs import Web, bearing, heading
from chartloom.scene import Box, Text

_NAME_REACH = 4.0  # text heights from the end of a spoke
_MOST_NUMBERS = 120


class _Fit(NamedTuple):
    labels: int
    closeness: float  # minus the labels' mean distance from their rings, in text heights
    ruler: Ruler


def find_scale(web: Web, texts: Sequence[Text], pixel: float) -> tuple[Ruler, list[Doubt]] | None:
    """Positions are distances from the centre. Labels are set beside their rings, by any corner or side."""
    numbers = {
        text: value
        for text in texts
        if text.box.distance(Box.at(*web.centre.tolist())) < web.radius + text.size
        and (value := tick_value(text)) is not None
    }
    fits = sorted(_fits(web, numbers, pixel) if 1 < len(numbers) <= _MOST_NUMBERS else (), key=lambda fit: fit[:2])
    if not fits:
        return None
    best = fits[-1]
    ruler, doubts = best.ruler, []
    values = [tick.value for tick in ruler.ticks]
    rivals = [
        fit
        for fit in fits
        if fit.labels == best.labels
        and fit.closeness > best.closeness - 0.15
        and abs(fit.ruler.scale.origin - ruler.scale.origin) > 0.02 * web.radius
    ]
    is_from_zero = abs(ruler.scale.origin) < 0.015 * web.radius
    if rivals and not is_from_zero:
        doubts.append(Doubt(REAL, "it is unclear which ring each number belongs to"))
    if len(values) < 3 and pixel and not is_from_zero:
        doubts.append(Doubt(REAL, f"only {quoted([t.text.content for t in ruler.ticks])} could be read of its scale"))
    return ruler, doubts


def _fits(web: Web, numbers: dict[Text, float], pixel: float) -> Iterator[_Fit]:
    texts, rings = list(numbers), np.array([0.0, *web.rings])
    em, slack = float(np.median([text.size for text in texts])), max(1.5 * pixel, 0.006 * web.radius)
    boxes = np.array([text.box for text in texts])
    for shares in product((0.5, 0, 1), repeat=2):
        offsets: Floats = boxes[:, :2] + (boxes[:, 2:] - boxes[:, :2]) * shares - web.centre
        # The labels stand along a ray, or just beside it, which a spoke or the outermost of them shows.
        for angle in {*web.angles.tolist(), *bearing(offsets[np.argsort(np.hypot(*offsets.T))[-3:]]).tolist()}:
            along, aside = offsets @ heading(angle), np.abs(offsets @ heading(angle + np.pi / 2))
            nearest = np.abs(along[:, None] - rings).argmin(axis=1)
            away = np.hypot(along - rings[nearest], 0.2 * aside) / em
            ticks = [
                Tick(texts[i], numbers[texts[i]], rings[nearest[i]])
                for i in np.flatnonzero((away < 0.9) & (aside < 1.2 * em))
            ]
            agreeing = max((_on_scale(pair, ticks, slack) for pair in combinations(ticks[:12], 2)), key=len, default=[])
            scale = agreeing and fit_scale("linear", [t.value for t in agreeing], [t.position for t in agreeing])
            if scale and len(agreeing) > len(ticks) / 2:
                closeness = -float(np.mean([away[texts.index(tick.text)] for tick in agreeing]))
                ruler = Ruler(0, tuple(sorted(agreeing, key=lambda tick: tick.position)), scale, snapped=len(agreeing))
                yield _Fit(len(agreeing), closeness + 0.2 * (abs(scale.origin) < 2 * slack), ruler)


def _on_scale(pair: Sequence[Tick], ticks: Sequence[Tick], slack: float) -> list[Tick]:
    scale = fit_scale("linear", [tick.value for tick in pair], [tick.position for tick in pair])
    return [tick for tick in ticks if abs(scale.position_of(tick.value) - tick.position) <= slack] if scale else []


def scale_places(web: Web, ruler: Ruler) -> list[Box]:
    """Where each ring's number stands, whether or not OCR could read it."""
    first, last = ruler.ticks[0], ruler.ticks[-1]
    way = np.subtract(last.text.box.center, first.text.box.center) / (last.position - first.position)
    middles = [last.text.box.center + way * (ring - last.position) for ring in (0, *web.rings)]
    return [Box.at(*at.tolist()).grown(last.text.box.width / 2 + 0.3 * ruler.em, 0.6 * ruler.em) for at in middles]


def find_names(web: Web, texts: Sequence[Text], em: float) -> dict[int, list[Text]]:
    """The lines of each spoke's name."""
    outer = [text for text in texts if np.hypot(*(text.box.center - web.centre)) > 0.85 * web.radius]

    def cost(angle: float, text: Text) -> float:
        tip, beyond = (Box.at(*web.at(angle, web.radius + past).tolist()) for past in (0, 1.5 * em))
        return (text.box.distance(tip) + text.box.distance(beyond)) / 2

    costs = ((cost(angle, text), i, j) for i, angle in enumerate(web.angles.tolist()) for j, text in enumerate(outer))
    names = {i: [outer[j]] for i, j in cheapest_pairs(one for one in costs if one[0] < _NAME_REACH * em)}
    rest = [text for text in outer if [text] not in names.values()]
    for lines in names.values():
        for text in sorted(rest, key=lambda text: text.box.distance(lines[0].box)):
            if any(_continues(line, text) for line in lines):
                lines.append(text)
                rest.remove(text)
        lines.sort(key=lambda text: text.box.top)
    return names


def _continues(line: Text, text: Text) -> bool:
    em, slack = line.size, 0.02 if line.confidence == 1 else 0.15
    return (
        0.6 < abs(text.box.mid(1) - line.box.mid(1)) / em < 1.35
        and abs(text.size / em - 1) < slack
        and tint_distance(text.color, line.color) < MATCH
        and min(abs(edge(text.box, 0) - edge(line.box, 0)) for edge in (Box.low, Box.mid, Box.high)) < 0.3 * em
    )
