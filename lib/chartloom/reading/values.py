"""Gives each mark its value: measured against an axis, and then replaced by the printed one where they agree."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from chartloom.chart.numbers import DecimalMark, Number, parse_number
from chartloom.reading.grouping import BoxIndex, cheapest_pairs
from chartloom.reading.layout.scales import Scale, fit_scale
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.scene import Text

_LABEL_REACH = 2.2  # text heights between a mark and its label
AGREEMENT = 3.0  # errors by which a label may differ from its mark
_MOST_LABELLED = 3000


class Printed(NamedTuple):
    """A number in the plot, and the mark that it is near."""

    datum: Datum
    text: Text
    number: Number
    distance: float  # in text heights


def measure(trace: Trace, scale: Scale, error: float, baseline: float | None, mirrored: bool = False) -> None:
    """`baseline` is given where bars rise from zero, and is then surer than the scale's own zero."""
    for datum in trace.data:
        start = datum.start if datum.start is not None else baseline
        value = scale.value_at(datum.end) - (0 if start is None else scale.value_at(start))
        datum.measured = abs(value) if mirrored else value
        datum.error = scale.worth(datum.end, error) * (1 if datum.start is None else 1.4)


def numbers_in(text: Text, decimal: DecimalMark) -> list[Number]:
    """The value that a label prints, which may come with a name, a second figure or an error."""
    if number := parse_number(text.content, decimal):
        return [number]
    tokens = re.split(r"\s*[±()\[\]:;=]\s*|,? +", text.content)
    return [number for token in tokens if (number := parse_number(token, decimal))] if len(tokens) <= 5 else []


def nearby_numbers(data: Sequence[Datum], texts: Sequence[Text], dim: int, decimal: DecimalMark) -> list[Printed]:
    numeric = [(text, numbers) for text in texts if (numbers := numbers_in(text, decimal))]
    if not numeric or len(data) > _MOST_LABELLED:
        return []
    em = median(text.size for text, _ in numeric)
    index = BoxIndex([text.box for text, _ in numeric])
    found = []
    for datum in data:
        solid = datum.box.size(1 - dim) > em or datum.box.size(dim) > 2 * em
        for text, numbers in (numeric[i] for i in index.meeting(datum.box.grown(_LABEL_REACH * em + _whisker(datum)))):
            aside = abs(text.box.mid(1 - dim) - datum.place)
            if solid and aside > max(datum.box.size(1 - dim), text.box.size(1 - dim)) / 2 + 0.1 * em:
                continue
            away = text.box.distance(datum.box)
            if away > _LABEL_REACH * em + _whisker(datum):
                continue
            # Among the segments of a stack, a label belongs to the one whose middle or end it marks.
            off = min(
                abs(text.box.mid(dim) - datum.box.mid(dim)),
                text.box.distance(datum.box.spanning(dim, datum.end, datum.end)) + 0.3 * em,
            )
            found += [
                Printed(datum, text, number, (away + 0.5 * aside + 0.2 * min(off, 3 * em)) / em) for number in numbers
            ]
    return found


def _whisker(datum: Datum) -> float:
    return max(abs(end - datum.end) for end in datum.spread) if datum.spread else 0.0


def agrees(number: Number, datum: Datum) -> bool:
    return abs(number.value - datum.measured) <= AGREEMENT * datum.error + 0.51 * number.step


def adopt_printed(candidates: Sequence[Printed]) -> list[Printed]:
    """Give marks the labels that agree with them. Returns the labels that sit on a mark but contradict it."""
    data = {datum: i for i, datum in enumerate({printed.datum: None for printed in candidates})}
    texts = {text: j for j, text in enumerate({printed.text: None for printed in candidates})}
    factor = _common_factor(candidates)
    best: dict[tuple[int, int], tuple[float, Number]] = {}
    for printed in candidates:
        for penalty, number in _readings(printed, factor):
            if agrees(number, printed.datum):
                off = abs(number.value - printed.datum.measured) / (AGREEMENT * printed.datum.error + number.step)
                key, option = (
                    (data[printed.datum], texts[printed.text]),
                    (printed.distance + penalty + 0.5 * off, number),
                )
                best[key] = min(best.get(key, option), option)
    marks, labels = list(data), list(texts)
    for i, j in cheapest_pairs((cost, i, j) for (i, j), (cost, _) in best.items()):
        marks[i].printed, marks[i].label = best[i, j][1], labels[j]
    used = {datum.label for datum in marks}
    rest = [p for p in candidates if p.datum.label is None and p.text not in used and p.distance < 1.3]
    pairs = set(cheapest_pairs((p.distance, data[p.datum], texts[p.text]) for p in rest))
    return list({p.datum: p for p in rest if (data[p.datum], texts[p.text]) in pairs}.values())


def _common_factor(candidates: Sequence[Printed]) -> float:
    """Labels may leave out the scale word that the axis prints, or be percentages of an axis from 0 to 1."""
    votes = Counter(
        factor
        for printed in candidates
        for factor in (1, 1e3, 1e6, 1e9, 1e-2)
        if printed.number.value
        and abs(printed.datum.measured) > 8 * printed.datum.error
        and agrees(_times(printed.number, factor), printed.datum)
    )
    factor, count = votes.most_common(1)[0] if votes else (1, 0)
    return factor if count > max(1, 2 * votes[1]) else 1


def _times(number: Number, factor: float) -> Number:
    return Number(float(f"{number.value * factor:.12g}"), number.unit, abs(number.step * factor))


def _readings(printed: Printed, factor: float) -> Iterator[tuple[float, Number]]:
    """The label as read, and then as it would be but for a slip that the geometry can put right."""
    number = _times(printed.number, factor)
    yield 0.0, number
    if number.value > 0 and printed.datum.measured < -2 * AGREEMENT * printed.datum.error:
        yield 0.3, _times(number, -1)
    if printed.text.confidence < 1 and abs(printed.datum.measured) > AGREEMENT * printed.datum.error:
        for power in (0.1, 0.01, 0.001) if number.step >= 1 else (1000,) if number.step == 0.001 else ():
            yield 0.6, _times(number, power)


def implied_scale(candidates: Sequence[Printed], baseline: float | None, dim: int, slack: float) -> Scale | None:
    """The scale that printed values imply where there is no axis. Bars must be in proportion to theirs."""

    def extent(datum: Datum) -> float:
        return datum.end if baseline is None else abs(datum.end - (baseline if datum.start is None else datum.start))

    samples = [(p.number.value if baseline is None else abs(p.number.value), extent(p.datum), p) for p in candidates]
    near = sorted(samples, key=lambda sample: sample[2].distance)[:24]
    guesses = [
        fit_scale("linear", [a[0], b[0]], [a[1], b[1]])
        for a, b in combinations(near, 2)
        if a[2].datum is not b[2].datum
    ]
    if baseline is not None:
        guesses = [fit_scale("linear", [0, value], [0, size]) for value, size, _ in near] + [
            g for g in guesses if g and g.slope > 0 > g.origin
        ]
    else:
        guesses = [guess for guess in guesses if guess and (guess.slope < 0) == bool(dim)]

    def inliers(scale: Scale) -> list[tuple[float, float, Printed]]:
        fitting = [
            s
            for s in samples
            if abs(scale.position_of(s[0]) - s[1]) <= slack + 0.5 * abs(scale.slope) * s[2].number.step
        ]
        return list({s[2].text: s for s in {s[2].datum: s for s in fitting}.values()}.values())

    best = max(
        (g for g in guesses if g),
        key=lambda g: len(inliers(g)) - 1.5 * (baseline is not None and abs(g.origin) > 1e-6),
        default=None,
    )
    support = inliers(best) if best else []
    through_zero = best is not None and baseline is not None and abs(best.origin) <= 1e-6
    labelled = len({printed.datum for printed in candidates})
    if len({value for value, _, _ in support}) < (2 if through_zero else 3) or len(support) < 0.5 * min(
        labelled, len({p.text for p in candidates})
    ):
        return None
    values, sizes = [s[0] for s in support], [s[1] for s in support]
    if through_zero:
        return Scale("linear", 0.0, sum(v * s for v, s in zip(values, sizes, strict=True)) / sum(v * v for v in values))
    return fit_scale("linear", values, sizes)


def measure_lengths(trace: Trace, scale: Scale, error: float, baseline: float) -> None:
    """Against an implied scale, where a bar's direction says nothing certain about its sign."""
    for datum in trace.data:
        size = abs(datum.end - (baseline if datum.start is None else datum.start))
        datum.measured, datum.error = scale.value_at(size), scale.worth(size, error)
