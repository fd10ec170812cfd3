"""The ends of a series' error bars, which a chart stores as a rule."""

from __future__ import annotations

from math import sqrt
from statistics import fmean, stdev

from chartloom.documents.office.columns import ColumnReader
from chartloom.documents.office.markup import Node, find, find_all, number, setting
from chartloom.documents.office.number_formats import tidy

Ends = tuple[float | None, float | None]


def error_ends(series: Node, values: dict[int, float], reader: ColumnReader, along_x_too: bool) -> dict[int, Ends]:
    """Low and high by point index, in the units that the values are stored in."""
    rules = [rule for rule in find_all(series, "errBars") if not (along_x_too and setting(rule, "errDir") == "x")]
    if not rules or not values:
        return {}
    rule = rules[0]
    amount = number(setting(rule, "val")) or 0.0
    spread = stdev(values.values()) if len(values) > 1 else 0.0
    centres = values
    match setting(rule, "errValType", "fixedVal"):
        case "cust":
            below, above = (_custom(reader.read(find(rule, side)).numbers, values) for side in ("minus", "plus"))
        case "percentage":
            below = above = {index: abs(value) * amount / 100 for index, value in values.items()}
        case "stdErr":
            below = above = dict.fromkeys(values, spread / sqrt(len(values)))
        case "stdDev":  # drawn about the series' mean, not about each point
            below = above = dict.fromkeys(values, spread * (amount or 1))
            centres = dict.fromkeys(values, fmean(values.values()))
        case _:
            below = above = dict.fromkeys(values, amount)
    sides = setting(rule, "errBarType", "both")
    return {
        index: (
            tidy(centre - below[index]) if index in below and sides != "plus" else None,
            tidy(centre + above[index]) if index in above and sides != "minus" else None,
        )
        for index, centre in centres.items()
    }


def _custom(lengths: dict[int, float], values: dict[int, float]) -> dict[int, float]:
    """A single length serves every point."""
    return dict.fromkeys(values, lengths[0]) if list(lengths) == [0] else lengths
