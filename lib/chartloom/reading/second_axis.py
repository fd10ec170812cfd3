"""Decides which of two value axes each series is read against."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from chartloom.reading.doubts import REAL, Doubt, quoted
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.titles import wording
from chartloom.reading.looks import MATCH, is_grey, tint_distance
from chartloom.reading.marks.traces import Trace
from chartloom.reading.precision import position_error
from chartloom.reading.values import agrees, measure, nearby_numbers
from chartloom.scene import Text

_SIDE_WORDS = (
    re.compile(r"\b(left|lhs|lh scale|primary)\b|\(l\)", re.IGNORECASE),
    re.compile(r"\b(right|rhs|rh scale|secondary)\b|\(r\)", re.IGNORECASE),
)
_CONVINCING = 1.0


def assign_rulers(
    traces: Sequence[Trace],
    rulers: Sequence[Ruler],
    titles: dict[Ruler, list[Text]],
    texts: Sequence[Text],
    dim: int,
    em: float,
    pixel: float,
) -> list[Doubt]:
    if len(rulers) < 2 or all(
        abs(rulers[1].scale.position_of(t.value) - t.position) < 0.5 * em for t in rulers[0].ticks
    ):
        return []
    leanings = []
    for trace in traces:
        first, second = (
            _evidence(trace, side, rulers[side], titles.get(rulers[side], []), texts, dim, em, pixel) for side in (0, 1)
        )
        leanings.append(second - first)
    sure = [abs(leaning) >= _CONVINCING for leaning in leanings]
    sides = [int(leaning > 0) if known else None for leaning, known in zip(leanings, sure, strict=True)]
    open_ = [i for i, side in enumerate(sides) if side is None]
    taken = {side for side in sides if side is not None}
    if len(taken) == 1 and (
        len(open_) == 1 or any(pattern.search(trace.name) for trace in traces for pattern in _SIDE_WORDS)
    ):
        sides, open_ = [1 - min(taken) if side is None else side for side in sides], []  # each axis measures something
    for i in open_:  # by custom, bars and the first series take the first axis
        mixed = len({trace.mark for trace in traces}) > 1
        sides[i] = int(traces[i].mark != traces[0].mark if mixed else i > 0 and i == len(traces) - 1)
    for trace, side in zip(traces, sides, strict=True):
        trace.ruler = rulers[side or 0]
    names = [traces[i].name or f"series {i + 1}" for i in open_]
    return [Doubt(REAL, f"nothing shows which of the two value axes {quoted(names)} is read against")] if open_ else []


def _evidence(
    trace: Trace, side: int, ruler: Ruler, title: list[Text], texts: Sequence[Text], dim: int, em: float, pixel: float
) -> float:
    colors = [text.color for text in (ruler.ticks[0].text, *title) if not is_grey(text.color)]
    total = 2.0 * any(tint_distance(color, trace.look.paint.color) < MATCH / 2 for color in colors)
    total += 3.0 * bool(_SIDE_WORDS[side].search(trace.name))
    if trace.name and title:
        total += 3 * max(fuzz.token_set_ratio(trace.name.lower(), wording(title).lower()) / 100 - 0.4, 0)
    total += bool(ruler.unit) and ruler.unit in trace.name
    measure(trace, ruler.scale, position_error(ruler, em, pixel), None)
    agreeing = {
        p.datum
        for p in nearby_numbers(trace.data, texts, dim, ruler.decimal)
        if p.number.value and agrees(p.number, p.datum)
    }
    return total + 4 * len(agreeing) / len(trace.data)
