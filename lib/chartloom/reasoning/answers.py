"""Whether two answers are the same, apart from how they are spelled."""

from __future__ import annotations

import re
import unicodedata
from math import isclose

from chartloom.chart.numbers import Number, parse_number

_WRAPPED = re.compile(r"\\(?:boxed|text)\{(.*)\}|\$(.+)\$|\*\*(.+)\*\*|[\"'“‘`](.+)[\"'”’`]", re.DOTALL)
_SAME_SIGNS = str.maketrans("−–—‐‑’", "-----'")
_SYNONYMS = {"true": "yes", "false": "no"}
_SILENT_UNITS = re.compile(r"[%°]|percent|[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP")
_SEPARATOR = re.compile(r",(?!\d{3}(?!\d))")  # not the comma of 1,200
_YEARS = range(1800, 2101)
_ROUNDING = 1e-11  # a float that a data set computed and printed in full


def answers_match(given: str, true: str, tolerance: float = 0.0) -> bool:
    """Case, spacing, `1,200`, `12%` and `3.0` make no difference. `tolerance` is relative, and spares years."""
    given, true = _plain(given), _plain(true)
    if not given:
        return False
    if _same(given, true, tolerance):
        return True
    givens, trues = _members(given), _members(true)
    return len(givens) == len(trues) and all(_same(*pair, tolerance) for pair in zip(givens, trues, strict=True))


def _plain(answer: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", answer).translate(_SAME_SIGNS).replace("\\%", "%").split())
    for _ in range(3):
        text = text.removesuffix(".").strip()
        if wrapped := _WRAPPED.fullmatch(text):
            text = wrapped[wrapped.lastindex or 0]
    return text


def _members(answer: str) -> list[str]:
    inner = answer[1:-1] if answer.startswith("[") and answer.endswith("]") else answer
    return [_plain(member) for member in _SEPARATOR.split(inner)]


def _same(given: str, true: str, tolerance: float) -> bool:
    if _folded(given) == _folded(true):
        return True
    first, second = parse_number(given), parse_number(true)
    if first is None or second is None or not _units_agree(first, second):
        return False
    is_year = true.isdecimal() and second.value in _YEARS
    slack = 0 if is_year else tolerance * abs(second.value)
    return isclose(first.value, second.value, rel_tol=_ROUNDING * bool(second.value % 1), abs_tol=slack)


def _folded(text: str) -> str:
    """Spaces count only between digits."""
    folded = re.sub(r"(?<!\d) | (?!\d)", "", text.casefold())
    return _SYNONYMS.get(folded, folded)


def _units_agree(first: Number, second: Number) -> bool:
    """A sign such as % may be left out. A word may not, since `10 or more` is not 10."""
    one, other = sorted(number.unit.replace("percent", "%") for number in (first, second))
    return one.casefold() == other.casefold() or (not one and bool(_SILENT_UNITS.fullmatch(other)))
