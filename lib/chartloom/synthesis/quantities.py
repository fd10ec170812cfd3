"""Turns raw numbers into those that a chart would show: scaled, rounded and given a unit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from random import Random
from typing import Literal

from chartloom.synthesis.catalog import Measure

CURRENCIES = ("$", "€", "£")
_LEVELS = 400  # the most that can be told apart along an axis, at about a pixel each
_SCALES: tuple[tuple[int, str, Literal["k", "M", "bn"]], ...] = (
    (10**9, "billion", "bn"),
    (10**6, "million", "M"),
    (10**3, "thousand", "k"),
)


@dataclass(frozen=True, slots=True)
class Quantity:
    name: str
    unit: str  # in words, with any scale word: "$ million", "TWh"
    symbol: str  # what may be printed on each value: "%", "$"
    divisor: int = 1  # that the scale word stands for
    abbreviation: Literal["", "k", "M", "bn"] = ""  # on the axis, in place of a scale word
    decimals: int = 0  # negative for tens and hundreds

    def shown(self, raw: float) -> float:
        return round(raw / self.divisor, self.decimals) + 0.0

    @property
    def least(self) -> float:
        """The smallest value above 0 that it can show."""
        return float(f"1e{-self.decimals}")

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


def quantity(rng: Random, measure: Measure, reach: float, *, span: float = 0, may_abbreviate: bool = True) -> Quantity:
    """For values of up to `reach`, along an axis that covers `span`."""
    unit = measure.unit
    symbol = unit if unit in ("%", *CURRENCIES) else ""
    divisor, word, letters = next((scale for scale in _SCALES if reach >= 3 * scale[0]), _SCALES[-1])
    decimals = -ceil(log10((span or reach) / _LEVELS))
    if not unit and "index" not in measure.name:  # a count
        decimals = min(decimals, 0)
    if reach < rng.choice([2e4, 1e5]):
        return Quantity(measure.name, unit, symbol, decimals=decimals)
    if may_abbreviate and rng.random() < 0.4:
        return Quantity(measure.name, unit, symbol, abbreviation=letters, decimals=decimals)
    unit = f"{unit} {word}" if symbol else f"{word} {unit}" if unit else f"{word}s"
    return Quantity(measure.name, unit, "", divisor, decimals=decimals + round(log10(divisor)))


def shares(rng: Random, rows: Sequence[Sequence[float]]) -> list[list[float]]:
    """Percentages that add up to exactly 100 down each column, by the largest remainders."""
    whole = rng.choice([100, 100, 1000])
    columns = []
    for column in zip(*rows, strict=True):
        exact = [1 + value / sum(column) * (whole - len(column)) for value in column]
        short = sorted(range(len(exact)), key=lambda index: -(exact[index] % 1))[: whole - sum(map(floor, exact))]
        columns.append([(floor(value) + (index in short)) * 100 / whole for index, value in enumerate(exact)])
    return [list(row) for row in zip(*columns, strict=True)]


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10 and so on that is at least `least`."""
    power = floor(log10(least))
    return next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{power}")) >= least)
