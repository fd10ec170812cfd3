"""Periods, and the ways in which real numbers move through them."""

from __future__ import annotations

from datetime import date, timedelta
from math import cos, exp, pi
from random import Random
from typing import NamedTuple

from chartloom.chart.dates import MONTHS

LAST_YEAR = 2025


class Periods(NamedTuple):
    name: str
    labels: list[str]
    when: str  # all of them in a few words
    per_year: int = 1


def periods(rng: Random, count: int, seasonal: bool) -> Periods:
    last = LAST_YEAR - int(rng.expovariate(0.3)) % 15
    per_year = 1 if count < 5 else rng.choices([1, 4, 12], [3, 2, 6] if seasonal else [8, 1.5, 0.7])[0]
    if per_year == 1:
        step = rng.choice([5, 10]) if count == 2 else rng.choice([1, 1, 1, 2, 5]) if count <= 8 else 1
        years = [last // step * step - step * back for back in reversed(range(count))]
        return Periods("Year", [str(year) for year in years], f"{years[0]}–{years[-1]}")
    first = last - (count - 1) // per_year
    places = [(first + index // per_year, index % per_year) for index in range(count)]
    when = str(last) if first == last else f"{first}–{last}"
    if per_year == 4:
        form = rng.choice(["Q{1} {0}", "{0} Q{1}"])
        return Periods("Quarter", [form.format(year, quarter + 1) for year, quarter in places], when, 4)
    form = "{1}" if first == last else rng.choice(["{1} {0}", "{0}-{2:02}"])
    return Periods("Month", [form.format(year, MONTHS[month][:3], month + 1) for year, month in places], when, 12)


def trading_days(rng: Random, count: int) -> Periods:
    start = date(rng.randint(LAST_YEAR - 8, LAST_YEAR), rng.randint(1, 10), rng.randint(1, 28))
    days = [day for ahead in range(2 * count) if (day := start + timedelta(ahead)).weekday() < 5][:count]
    return Periods("Date", [f"{day.day} {MONTHS[day.month - 1][:3]}" for day in days], str(start.year))


def paths(rng: Random, number: int, through: Periods, seasonal: bool) -> list[list[float]]:
    """Logarithms that average 0. Each has a course of its own, and all share the seasons and any shock."""
    count = len(through.labels)
    swing = rng.uniform(0.1, 0.3) if seasonal and through.per_year > 1 else 0.0
    peak = rng.choice([0.0, 0.5, 0.55, 0.9])
    shock_at, shock = rng.randrange(count), rng.choice([0, 0, 0, -0.35, -0.2, 0.2])
    roughness = rng.uniform(0.015, 0.07)
    made = []
    for _ in range(number):
        rise = rng.gauss(0.3, 0.5) * min(1, 0.3 + count / through.per_year / 12)
        hump, middle, is_s_curve = rng.gauss(0, 0.18), rng.uniform(0.3, 0.7), rng.random() < 0.25
        wander, path = 0.0, []
        for index in range(count):
            time = index / (count - 1)
            wander = 0.75 * wander + rng.gauss(0, roughness)
            course = 1 / (1 + exp(-10 * (time - middle))) if is_s_curve else time
            season = swing * cos(2 * pi * (index / through.per_year - peak))
            hit = shock * 0.5 ** (index - shock_at) if index >= shock_at else 0.0
            path.append(rise * course + hump * 4 * time * (1 - time) + wander + season + hit)
        mean = sum(path) / count
        made.append([value - mean for value in path])
    return made
