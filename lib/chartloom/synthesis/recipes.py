"""How each kind of table named in data/subtypes.yaml is made up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from math import exp, floor
from random import Random
from statistics import quantiles

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.bubble import Bubble
from chartloom.chart.model import BOX_STATISTICS
from chartloom.chart.numbers import format_number
from chartloom.synthesis import crosstabs
from chartloom.synthesis.catalog import Subtype, Topic
from chartloom.synthesis.crosstabs import (
    amounts,
    by_group,
    by_period,
    drafted,
    in_sentence,
    levels,
    members,
    rates,
    rounded,
    some_year,
    somewhere,
    two_digits,
)
from chartloom.synthesis.draft import Draft, series_of
from chartloom.synthesis.quantities import Quantity, quantity, round_step, shares
from chartloom.synthesis.trends import trading_days


def _parts(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    """No axis gives the size of a part, so the values are those that are printed: amounts or percentages."""
    table = by_group(rng, subtype, topic, parts_only=rng.random() < 0.8)
    raw = amounts(rng, topic.amount, [[max(-0.9, min(value, 1.0)) for value in table.logs[0]]])
    if subtype.mark == "pie" and rng.random() < 0.65:
        shown = Quantity(f"Share of {in_sentence(topic.amount.name)}", "%", "%", decimals=1)
        rows = [[share for (share,) in shares(rng, [[value] for value in raw[0]])]]
    else:
        shown, rows = rounded(rng, topic.amount, raw, subtype)
    draft = drafted(rng, subtype, table, shown, rows)
    return replace(draft, chart=replace(draft.chart, hole=rng.choice([0.5, 0.6, 0.7]) if subtype.hole else 0.0))


def _two_measures(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    table = by_period(rng, subtype, topic)
    draft = drafted(rng, subtype, table, *rounded(rng, topic.amount, amounts(rng, topic.amount, table.logs), subtype))
    link, drift = rng.uniform(-1, 1), accumulate(rng.gauss(0, 0.15) for _ in table.labels)
    raw = rates(rng, topic.rate, [[link * value + own for value, own in zip(table.logs[0], drift, strict=True)]])
    second = quantity(rng, topic.rate, max(raw[0]), span=max(raw[0]) - min(raw[0]) * 0.9, may_abbreviate=False)
    return _with_line(draft, second, [second.shown(value) for value in raw[0]], Axis())


def _pareto(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    table = replace(by_group(rng, subtype, topic, parts_only=not topic.by.ordered), is_ordered=False)
    raw = amounts(rng, topic.amount, [[1.5 * value for value in table.logs[0]]])
    draft = drafted(rng, subtype, table, *rounded(rng, topic.amount, raw, subtype))
    sums = list(accumulate(point.y for point in draft.chart.series[0].points))
    running = [float(round(100 * part / sums[-1])) for part in sums]
    return _with_line(draft, Quantity("Cumulative share", "%", "%"), running, Axis(limits=(0, 100)))


def _with_line(draft: Draft, second: Quantity, values: list[float], axis: Axis) -> Draft:
    first = replace(draft.chart.series[0], name=draft.quantity.name)
    line = replace(series_of(second.name, "line", [point.x for point in first.points], values), secondary=True)
    return replace(draft, chart=replace(draft.chart, series=(first, line), y2_axis=axis), second=second)


def _totalled(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    draft = crosstabs.time(rng, subtype, topic)
    columns = list(zip(*(series.points for series in draft.chart.series), strict=True))
    totals = [round(sum(point.y for point in column), draft.quantity.decimals) for column in columns]
    line = series_of("Total", "line", [column[0].x for column in columns], totals)
    return replace(draft, chart=replace(draft.chart, series=(*draft.chart.series, line)))


def _bridge(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    names, year = members(rng, topic.by, rng.randint(*subtype.points)), some_year(rng)
    ((start,),) = amounts(rng, topic.amount, [[1.0]])
    shown = quantity(rng, topic.amount, 1.5 * start, may_abbreviate=False)
    steps = [shown.shown(start * rng.choice([1, 1, -0.7]) * rng.uniform(0.05, 0.2)) or shown.least for _ in names]
    values = [shown.shown(start), *steps]
    values.append(round(sum(values), shown.decimals))
    series = series_of("", "bar", [str(year - 1), *names, str(year)], values)
    return Draft(Chart((series,)), shown, "", topic.by.name, somewhere(rng, topic), f"{year - 1}–{year}")


def _pairs(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    number, is_wide = rng.randint(*subtype.series), subtype.values == "wide"
    names = members(rng, topic.by, number) if number > 1 else [""]
    link, noise = rng.choice([1, 1, -1]) * rng.uniform(0.3, 0.9), rng.uniform(0.12, 0.35)
    x_logs, y_logs = [], []
    for _ in names:
        across, up = rng.gauss(0, 0.3), rng.gauss(0, 0.35)
        row = [max(-1.6, min(rng.gauss(0, 0.5), 0.9)) for _ in range(rng.randint(*subtype.points))]
        x_logs.append([(across + value) * (3 if is_wide else 1) for value in row])
        y_logs.append([up + link * value + rng.gauss(0, noise) for value in row])
    raw_x = amounts(rng, topic.amount, x_logs)
    second = quantity(rng, topic.amount, max(map(max, raw_x)) / (10 if is_wide else 1), may_abbreviate=False)
    shown, ys = rounded(rng, topic.rate, rates(rng, topic.rate, y_logs), subtype)
    series = []
    for name, row, heights in zip(names, raw_x, ys, strict=True):
        xs = [two_digits(value / second.divisor) if is_wide else second.shown(value) for value in row]
        points = [Point(format_number(x), y, x) for x, y in sorted(set(zip(xs, heights, strict=True)))]
        if subtype.mark == "bubble":
            points = [Bubble(p.x, p.y, p.x_value, size=round(2 + 38 * rng.random() ** 2)) for p in points]
        series.append(Series(name, subtype.mark, tuple(points)))
    chart = Chart(tuple(series), x_axis=Axis("log" if is_wide else "linear"))
    return Draft(chart, shown, second.label, topic.by.name * (number > 1), "", str(some_year(rng)), second=second)


def _bins(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    number, count = rng.randint(*subtype.series), rng.randint(*subtype.points)
    names = members(rng, topic.by, number) if number > 1 else [""]
    size, centres = rng.choice([120, 200, 300, 500]), [rng.gauss(0, 0.3) for _ in names]
    raw = rates(rng, topic.rate, [[rng.gauss(centre, 0.35) for _ in range(size)] for centre in centres])
    low, high = min(map(min, raw)), max(map(max, raw))
    along = quantity(rng, topic.rate, high, may_abbreviate=False)
    width = round_step((high - low) / along.divisor / count / 1.3)
    tallies = [Counter(floor(value / along.divisor / width) for value in row) for row in raw]
    bins = range(min(map(min, tallies)), max(map(max, tallies)) + 1)
    labels = [f"{format_number(at * width)}–{format_number((at + 1) * width)}" for at in bins]
    series = (
        series_of(name, "histogram", labels, [float(tally[at]) for at in bins], subtype.stacked)
        for name, tally in zip(names, tallies, strict=True)
    )
    counted = Quantity(rng.choice(["Frequency", "Count", "Observations"]), "", "")
    by, when = topic.by.name * (number > 1), str(some_year(rng))
    return Draft(Chart(tuple(series)), counted, along.label, by, somewhere(rng, topic), when, True, along)


def _spread(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    along = rng.choice([topic.by, *topic.across])
    labels = members(rng, along, rng.randint(*subtype.points))
    widths = [(centre, rng.uniform(0.15, 0.4)) for centre in levels(rng, along, labels, 0.35)]
    raw = rates(rng, topic.rate, [[rng.gauss(centre, width) for _ in range(30)] for centre, width in widths])
    shown, rows = rounded(rng, topic.rate, [[min(row), *quantiles(row), max(row)] for row in raw], subtype)
    columns = zip(BOX_STATISTICS, zip(*rows, strict=True), strict=True)
    chart = Chart(tuple(series_of(name, "box", labels, row) for name, row in columns), horizontal=subtype.horizontal)
    return Draft(chart, shown, along.name, along.name, when=str(some_year(rng)))


def _candles(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    assert topic.price
    days = trading_days(rng, rng.randint(*subtype.points))
    close, drift, swing = rng.uniform(topic.price.low, topic.price.high), rng.gauss(0, 0.004), rng.uniform(0.008, 0.025)
    raw = []
    for _ in days.labels:
        start = close * exp(rng.gauss(0, swing / 4))
        close = start * exp(rng.gauss(drift, swing))
        above, below = (exp(abs(rng.gauss(0, swing / 2))) for _ in range(2))
        raw.append((start, max(start, close) * above, min(start, close) / below, close))
    high = max(map(max, raw))
    shown = quantity(rng, topic.price, high, span=high - min(map(min, raw)), may_abbreviate=False)
    columns = zip(("Open", "High", "Low", "Close"), zip(*raw, strict=True), strict=True)
    series = (series_of(name, "stock", days.labels, [shown.shown(value) for value in row]) for name, row in columns)
    return Draft(Chart(tuple(series)), shown, days.name, when=days.when, is_sequence=True)


def _stages(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    first = 10 ** rng.uniform(2.6, 4.6)
    counts = accumulate(topic.stages[1:], lambda before, _: before * rng.uniform(0.55, 0.88), initial=first)
    series = series_of("", "funnel", topic.stages, [float(round(count)) for count in counts])
    return Draft(
        Chart((series,)),
        Quantity(f"{topic.name} funnel", "", ""),
        "",
        "Stage",
        somewhere(rng, topic),
        str(some_year(rng)),
    )


def _reading(rng: Random, subtype: Subtype, topic: Topic) -> Draft:
    where, value = somewhere(rng, topic), round(rng.uniform(topic.rate.low, topic.rate.high), 1)
    chart = Chart((series_of("", "gauge", [where], [value]),), y_axis=Axis(limits=(0, 100 if value > 18 else 20)))
    return Draft(chart, Quantity(topic.rate.name, "%", "%", decimals=1), where=where, when=str(some_year(rng)))


RECIPES: dict[str, Callable[[Random, Subtype, Topic], Draft]] = {
    "groups": crosstabs.groups,
    "time": crosstabs.time,
    "parts": _parts,
    "two measures": _two_measures,
    "pareto": _pareto,
    "totalled": _totalled,
    "bridge": _bridge,
    "pairs": _pairs,
    "bins": _bins,
    "spread": _spread,
    "candles": _candles,
    "stages": _stages,
    "reading": _reading,
}
