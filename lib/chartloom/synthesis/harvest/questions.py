"""Questions about a chart that was read from a document, with answers computed from its table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from random import Random
from typing import NamedTuple

from chartloom.chart import Chart, Point, Series
from chartloom.chart.numbers import format_number
from chartloom.datasets.question import ReasoningType
from chartloom.synthesis.phrasing import at, phrased

_HIGHEST, _LOWEST = ("where highest", "highest"), ("where lowest", "lowest")
_CLEAR = 0.03  # of the largest value: measured values that are closer cannot be ranked
_DISTINCT = 0.2  # of the largest value: a smaller difference of measured values is mostly their error
_MOST_LABELLED = 31  # points: a longer series has positions that were computed, and that no label names


class Asked(NamedTuple):
    kind: str  # retrieval, extremes, comparison or arithmetic
    reasoning_type: ReasoningType
    question: str
    answer: str
    exact: bool  # whether it rests on printed values alone, or is a name


def questions_about(rng: Random, chart: Chart, printed_labels: frozenset[str] | None = None) -> list[Asked]:
    """Asks only what has one answer: never about a repeated label, an unnamed series, a tie or a near tie.

    `printed_labels` are the texts that the picture shows, where they are known.
    """
    names = Counter(series.name for series in chart.series)
    named = (one for one in chart.series if len(chart.series) == 1 or (one.name and names[one.name] == 1))
    # A bar that was measured as 0 may as well be absent, as where colours only sort the bars into classes.
    askable = [one for one in named if one.mark != "bar" or all(point.y or point.printed for point in one.points)]
    asked: dict[str, Asked] = {}
    for series in rng.sample(askable, min(2, len(askable))):
        for question in _about_series(rng, chart, series, printed_labels):
            asked.setdefault(question.question, question)
    if len(askable) == len(chart.series) > 1 and not chart.y2_axis and chart.kind != "pie":
        asked |= {question.question: question for question in _across_series(rng, chart, printed_labels)}
    return list(asked.values())


def _named_points(chart: Chart, series: Series, printed: frozenset[str] | None) -> list[Point]:
    counts = Counter(point.x for point in series.points)
    is_category = chart.x_axis.scale == "category" and len(series.points) <= _MOST_LABELLED
    return [p for p in series.points if p.x and counts[p.x] == 1 and (is_category or p.x in (printed or ()))]


def _is_ranked(first: Point, second: Point, reach: float) -> bool:
    return abs(first.y - second.y) > (0 if first.printed and second.printed else _CLEAR * reach)


def _total(*terms: float) -> str:
    return format_number(float(sum(Decimal(format_number(term)) for term in terms)))


def _about_series(rng: Random, chart: Chart, series: Series, printed: frozenset[str] | None) -> Iterator[Asked]:
    if len(series.points) < 2:
        return
    name, named = series.name if len(chart.series) > 1 else "", _named_points(chart, series, printed)
    reach = max(abs(point.y) for one in chart.series if one.secondary == series.secondary for point in one.points)

    ask = partial(phrased, rng, series=name)
    if named:
        point = rng.choice(named)
        question = ask("point", at=at(point.x, is_series_named=bool(name)))
        yield Asked("retrieval", "retrieval", question, format_number(point.y), point.printed)
    ranked = sorted(series.points, key=lambda point: point.y)
    for extreme, rival, words in ((ranked[-1], ranked[-2], _HIGHEST), (ranked[0], ranked[1], _LOWEST)):
        if extreme in named and _is_ranked(extreme, rival, reach) and rng.random() < 0.6:
            yield Asked("extremes", "comparison", ask(words[0]), extreme.x, True)
        else:
            yield Asked("extremes", "comparison", ask(words[1]), format_number(extreme.y), extreme.printed)
    if len(named) >= 2:
        yield from _about_pairs(rng, named, reach, ask)
    if _is_distinct(ranked[-1], ranked[0], reach):
        exact = ranked[0].printed and ranked[-1].printed
        yield Asked("arithmetic", "multi_step", ask("range"), _total(ranked[-1].y, -ranked[0].y), exact)


def _is_distinct(first: Point, second: Point, reach: float) -> bool:
    return (first.printed and second.printed) or abs(first.y - second.y) > _DISTINCT * reach


def _about_pairs(rng: Random, named: Sequence[Point], reach: float, ask: Callable[..., str]) -> Iterator[Asked]:
    a, b = rng.sample(named, 2)
    if _is_ranked(a, b, reach):
        yield Asked("comparison", "comparison", ask("larger", a=a.x, b=b.x), (a if a.y > b.y else b).x, True)
    a, b = rng.sample(named, 2)
    if _is_distinct(a, b, reach) and rng.random() < 0.6:
        wording, answer = "difference", _total(max(a.y, b.y), -min(a.y, b.y))
    else:
        wording, answer = "sum", _total(a.y, b.y)
    yield Asked("arithmetic", "arithmetic", ask(wording, a=a.x, b=b.x), answer, a.printed and b.printed)


def _across_series(rng: Random, chart: Chart, printed: frozenset[str] | None) -> Iterator[Asked]:
    columns = [{point.x: point for point in _named_points(chart, series, printed)} for series in chart.series]
    if shared := [label for label in columns[0] if all(label in column for column in columns)]:
        label, reach = rng.choice(shared), max(abs(point.y) for series in chart.series for point in series.points)
        *_, second, first = sorted(range(len(columns)), key=lambda index: columns[index][label].y)
        if _is_ranked(columns[first][label], columns[second][label], reach):
            question = phrased(rng, "leading series", at=at(label))
            yield Asked("comparison", "comparison", question, chart.series[first].name, True)
