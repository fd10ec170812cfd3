"""Whether two readers mean the same label, where either may have misread a letter or left off its end."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from chartloom.chart.dates import parse_date
from chartloom.chart.numbers import parse_number

SAME_NAME = 0.2  # normalised edit distance
_SHORTEST_STEM = 4  # letters
_LETTERS_PER_SLIP = 24  # after the first: "legal in most cases" is not "illegal in most cases"
_LOOKALIKES = str.maketrans("×1Il|0", "xllllo")


def same_name(first: str, second: str) -> bool:
    return name_distance(first, second) <= SAME_NAME


def name_distance(first: str, second: str) -> float:
    """From 0 to 1. A year or a lone letter is all that tells many labels apart, so those must be equal."""
    if first == second:
        return 0.0
    if (value := _meaning(first)) is not None and (other := _meaning(second)) is not None:
        return 0.0 if value == other else 1.0
    (one, one_marks), (two, two_marks) = _plain(first), _plain(second)
    if one == two or _plain(first.translate(_LOOKALIKES))[0] == _plain(second.translate(_LOOKALIKES))[0]:
        return 0.01
    if _is_cut_from(first, two) or _is_cut_from(second, one):
        return SAME_NAME / 2
    if _plain(_without_note(first))[0] == two or _plain(_without_note(second))[0] == one:
        return SAME_NAME
    is_slip = one_marks == two_marks and Levenshtein.distance(one, two) <= 1 + len(one) // _LETTERS_PER_SLIP
    return Levenshtein.normalized_distance(one, two) if is_slip else 1.0


@lru_cache(maxsize=8192)
def _meaning(label: str) -> object:
    number = parse_number(label)
    return parse_date(label) or (number.value if number and len(number.unit) < 2 else None)


@lru_cache(maxsize=8192)
def _plain(label: str) -> tuple[str, tuple[str, ...]]:
    """Its letters and digits, and those of its words that must be exact."""
    folded = "".join(c for c in unicodedata.normalize("NFKD", label.casefold()) if not unicodedata.combining(c))
    words = re.findall(r"[^\W\d_]+|\d+|[<>]", folded)
    return "".join(words), tuple(word for word in words if word.isdigit() or len(word) == 1)


def _is_cut_from(label: str, whole: str) -> bool:
    stem = _plain(label)[0]
    return label.endswith(("…", "..")) and len(stem) >= _SHORTEST_STEM and whole.startswith(stem)


def _without_note(label: str) -> str:
    return re.sub(r"(?<=\w)\s*\([^()]*\)$", "", label)
