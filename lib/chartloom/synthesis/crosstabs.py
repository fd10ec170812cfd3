"""Made-up tables of one measure over categories or periods, which most subtypes draw."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import exp, log, sqrt, tanh
from random import Random

from chartloom.chart import Axis, Chart, Series
from chartloom.chart.style import ZOOMED_ABOVE, ZOOMING
from chartloom.synthesis.catalog import Dimension, Measure, Subtype, Topic
from chartloom.synthesis.draft import Draft, series_of
from chartloom.synthesis.quantities import Quantity, quantity, shares
from chartloom.synthesis.trends import LAST_YEAR, paths, periods

Rows = list[list[float]]
_WITH_VALUE_AXIS = ("bar", "line", "area", "scatter")


@dataclass(frozen=True, slots=True)
class Crosstab:
    labels: list[str]
    names: list[str]
    logs: Rows  # for each series and label, how far it lies from the usual value, as a logarithm
    x_name: str
    by: str
    where: str
    when: str
    is_ordered: bool


def members(rng: Random, dimension: Dimension, count: int) -> list[str]:
    """An ordered dimension gives neighbours, in their order."""
    count = min(count, len(dimension.members))
    if dimension.ordered:
        start = rng.randint(0, len(dimension.members) - count)
        return list(dimension.members[start : start + count])
    return rng.sample(dimension.members, count)


def somewhere(rng: Random, topic: Topic) -> str:
    dimension = rng.choice([one for one in topic.across if not one.ordered])
    return rng.choice(dimension.members)


def some_year(rng: Random) -> int:
    return LAST_YEAR - int(rng.expovariate(0.3)) % 12


def _by_size(dimension: Dimension, names: list[str], values: list[float]) -> list[float]:
    if not dimension.by_size or len(names) == 1:
        return values
    dealt = dict(zip(sorted(names, key=dimension.members.index), sorted(values, reverse=True), strict=True))
    return [dealt[name] for name in names]


def levels(rng: Random, dimension: Dimension, names: list[str], spread: float) -> list[float]:
    count = len(names)
    if not dimension.ordered:
        return _by_size(dimension, names, [rng.gauss(0, spread) for _ in names])
    peak = rng.random()
    return [spread * (0.7 - 3 * (index / count - peak) ** 2 + rng.gauss(0, 0.2)) for index in range(count)]


def by_group(rng: Random, subtype: Subtype, topic: Topic, *, parts_only: bool = False) -> Crosstab:
    number, count = rng.randint(*subtype.series), rng.randint(*subtype.points)
    across, year = rng.choice(topic.across), some_year(rng)
    is_own = parts_only or subtype.mark == "radar" or (len(topic.by.members) >= count and rng.random() < 0.6)
    along, other = (topic.by, across) if is_own and not subtype.stacked else (across, topic.by)
    labels = members(rng, along, len(along.members) if along.ordered and subtype.points[1] > 5 else count)
    base = levels(rng, along, labels, 0.6)
    where, when, by = somewhere(rng, topic) if along is topic.by else "", str(year), along.name
    if number == 1:
        return Crosstab(labels, [""], [base], along.name, by, where, when, along.ordered)
    if subtype.mark in ("bar", "scatter") and not subtype.stacked and rng.random() < 0.4:
        step, growth = rng.choice([1, 1, 2, 5]), rng.gauss(0.08, 0.12)
        names = [str(year - step * back) for back in reversed(range(number))]
        offsets, noise, when = [growth * index for index in range(number)], 0.14, f"{names[0]}–{names[-1]}"
    else:
        names, where, by = members(rng, other, number), "", f"{along.name} and {other.name}"
        offsets, noise = levels(rng, other, names, 0.35), 0.3
    logs = [[level + offset + rng.gauss(0, noise) for level in base] for offset in offsets]
    return Crosstab(labels, names, logs, along.name, by, where, when, along.ordered)


def by_period(rng: Random, subtype: Subtype, topic: Topic) -> Crosstab:
    through = periods(rng, rng.randint(*subtype.points), topic.seasonal)
    number = rng.randint(*subtype.series)
    other = topic.by if subtype.stacked or rng.random() < 0.5 else rng.choice(topic.across)
    names = members(rng, other, number) if number > 1 else [""]
    offsets = [0.45 * (index - len(names) / 2) + rng.gauss(0, 0.15) for index in reversed(range(len(names)))]
    if not subtype.stacked and subtype.mark != "area":
        rng.shuffle(offsets)
        offsets = _by_size(other, names, offsets)
    elif other.by_size and number > 1:  # the largest area is painted first
        names.sort(key=other.members.index)
    courses = paths(rng, len(names), through, topic.seasonal)
    logs = [[offset * 0.8 + value for value in path] for offset, path in zip(offsets, courses, strict=True)]
    where = somewhere(rng, topic) if other is topic.by or number == 1 else ""
    return Crosstab(through.labels, names, logs, through.name, other.name * (number > 1), where, through.when, True)


def amounts(rng: Random, measure: Measure, logs: Rows) -> Rows:
    usual = sqrt(measure.low * measure.high) * (measure.high / measure.low) ** rng.uniform(-0.15, 0.3)
    return [[usual * exp(value) for value in row] for row in logs]


def rates(rng: Random, measure: Measure, logs: Rows) -> Rows:
    """They stay within the measure's range."""
    middle, half, shift = (measure.high + measure.low) / 2, (measure.high - measure.low) / 2, rng.gauss(0, 0.2)
    return [[middle + half * tanh(value + shift) for value in row] for row in logs]


def rounded(rng: Random, measure: Measure, raw: Rows, subtype: Subtype) -> tuple[Quantity, Rows]:
    tops = map(sum, zip(*raw, strict=True)) if subtype.stacked else (abs(value) for row in raw for value in row)
    reach, least = max(tops), min(map(min, raw))
    is_zoomed = subtype.mark in ZOOMING and least > ZOOMED_ABOVE * reach
    has_axis = subtype.mark in _WITH_VALUE_AXIS and "polar" not in subtype.features
    shown = quantity(rng, measure, reach, span=max(reach - least, reach / 20) * is_zoomed, may_abbreviate=has_axis)
    return shown, [[shown.shown(value) or shown.least for value in row] for row in raw]


def measured(rng: Random, subtype: Subtype, topic: Topic, logs: Rows) -> tuple[Quantity, Rows]:
    kind = rng.choice(["amount", "amount", "rate"]) if subtype.values == "any" else subtype.values
    name = topic.amount.name
    if kind in ("rate", "percent"):
        return rounded(rng, topic.rate, rates(rng, topic.rate, logs), subtype)
    if kind == "share":
        rows = shares(rng, amounts(rng, topic.amount, logs))
        return Quantity(f"Share of {in_sentence(name)}", "%", "%", decimals=1), rows
    if kind == "change":
        size, mean = rng.uniform(3, 12), sum(map(sum, logs)) / len(logs) / len(logs[0])
        rows = [[round(size * (value - mean + rng.gauss(0.1, 0.3)), 1) or 0.1 for value in row] for row in logs]
        return Quantity(f"Annual change in {in_sentence(name)}", "%", "%", decimals=1), rows
    if kind == "index":
        rows = [[float(round(100 * exp(value - row[0]))) for value in row] for row in logs]
        return Quantity(name, "start = 100", ""), rows
    if kind == "wide":
        growth = [rng.uniform(0.8, 2.5) * log(10) / len(row) for row in logs]
        steep = [
            [2.5 * v + g * (i - len(row)) for i, v in enumerate(row, 1)] for row, g in zip(logs, growth, strict=True)
        ]
        raw = amounts(rng, topic.amount, steep)
        shown = quantity(rng, topic.amount, max(map(min, raw)) * 30, may_abbreviate=False)
        least = 0.0 if topic.amount.unit or shown.divisor > 1 else 1.0
        return shown, [[two_digits(max(value / shown.divisor, least), bool(least)) for value in row] for row in raw]
    return rounded(rng, topic.amount, amounts(rng, topic.amount, logs), subtype)


def two_digits(value: float, is_whole: bool = False) -> float:
    """All that a logarithmic axis shows."""
    return float(f"{round(value) if is_whole else value:.2g}")


def in_sentence(name: str) -> str:
    return name[0].lower() + name[1:] if name[1:2].islower() else name


def drafted(rng: Random, subtype: Subtype, table: Crosstab, shown: Quantity, rows: Rows) -> Draft:
    order = list(range(len(table.labels)))
    if not table.is_ordered and (subtype.ranked or (subtype.mark == "bar" and rng.random() < 0.35)):
        deciding = rows[:1] if subtype.values == "share" else rows
        order.sort(key=lambda index: -sum(row[index] for row in deciding))
    labels = [table.labels[index] for index in order]
    series = [
        series_of(name, subtype.mark, labels, [row[index] for index in order], subtype.stacked)
        for name, row in zip(table.names, rows, strict=True)
    ]
    if subtype.errors:
        series = [_with_errors(rng, one, shown) for one in series]
    limits = (0.0, 100.0) if subtype.values in ("share", "percent") else None
    y_axis = Axis("log" if subtype.values == "wide" else "linear", limits=limits)
    chart = Chart(tuple(series), y_axis=y_axis, horizontal=subtype.horizontal)
    is_sequence = table.x_name in ("Year", "Quarter", "Month")
    return Draft(chart, shown, table.x_name, table.by, table.where, table.when, is_sequence)


def _with_errors(rng: Random, series: Series, shown: Quantity) -> Series:
    points = []
    for point in series.points:
        room = min(point.y, 100 - point.y) if shown.unit == "%" else point.y
        error = max(room * rng.uniform(0.06, 0.2), shown.least)
        low, high = (round(point.y + sign * error, shown.decimals) for sign in (-1, 1))
        points.append(replace(point, y_low=low, y_high=high))
    return replace(series, points=tuple(points))


def groups(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    table = by_group(rng, subtype, topic)
    return drafted(rng, subtype, table, *measured(rng, subtype, topic, table.logs))


def time(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    table = by_period(rng, subtype, topic)
    return drafted(rng, subtype, table, *measured(rng, subtype, topic, table.logs))
