"""Reasons not to trust a reading, each worded as what a person should look at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

# How likely a reading is to be wrong, given one doubt.
SLIGHT, REAL, GRAVE = 0.06, 0.4, 0.8


class Doubt(NamedTuple):
    weight: float
    reason: str


def quoted(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(f"“{name[:40]}”" for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")
