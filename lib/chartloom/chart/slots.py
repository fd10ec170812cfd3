"""Lines a chart's series up on shared categories, though some have gaps and a label may occur twice."""

from __future__ import annotations

from collections import Counter, defaultdict

from chartloom.chart.model import Chart, Point, Series

Slot = tuple[str, int]  # a label, and how often the series had it before


def slots_of(series: Series) -> dict[Slot, Point]:
    seen: Counter[str] = Counter()
    points = {}
    for point in series.points:
        points[point.x, seen[point.x]] = point
        seen[point.x] += 1
    return points


def category_slots(chart: Chart) -> list[Slot]:
    """Every category once, in an order that agrees with each series as far as they agree with each other."""
    order: list[Slot] = []
    for series in sorted(chart.series, key=lambda series: -len(series.points)):
        known = set(order)
        before: dict[Slot, list[Slot]] = {}
        waiting: list[Slot] = []
        for slot in slots_of(series):
            if slot in known:
                before[slot], waiting = waiting, []
            else:
                waiting.append(slot)
        order = [slot for anchor in order for slot in (*before.get(anchor, ()), anchor)] + waiting
    return order


def stack_bases(chart: Chart) -> list[list[float]]:
    """For each series and point, the value at which it starts. Bars pile up on each side of zero separately."""
    piles: defaultdict[tuple[object, ...], float] = defaultdict(float)
    bases: list[list[float]] = []
    for series in chart.series:
        bases.append([0.0] * len(series.points))
        for index, (slot, point) in enumerate(slots_of(series).items() if series.stacked else ()):
            pile = series.mark, series.secondary, slot, series.mark in ("bar", "histogram") and point.y < 0
            bases[-1][index] = piles[pile]
            piles[pile] += point.y
    return bases
