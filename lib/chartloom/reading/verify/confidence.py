"""Turns doubts into the probability that a chart is right in every value."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, prod

from chartloom.reading.doubts import Doubt

_UNDOUBTED = 0.97
# Added to the log odds. Lower than would fit the public sets, on which the rules were developed.
_DRAWINGS, _PICTURES = 0.8, 0.4


def chance_of_right(doubts: Sequence[Doubt], conflicts: Sequence[Doubt], is_picture: bool) -> float:
    """`doubts` are about the reading of the source, and `conflicts` are where the chart differs from that reading."""
    plain = _UNDOUBTED * prod(1 - doubt.weight for doubt in doubts)
    odds = plain / (1 - plain) * exp(_PICTURES if is_picture else _DRAWINGS)
    calibrated = odds / (1 + odds)
    return round(calibrated * prod(1 - conflict.weight for conflict in conflicts), 3)
