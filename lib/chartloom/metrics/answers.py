"""Each benchmark's rule for one answer. They differ in small ways, and scores compare only under the same rule."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import cycle
from math import isfinite

from rapidfuzz.distance import Levenshtein

from chartloom.chart.numbers import parse_number
from chartloom.reasoning.answers import answers_match

TOLERANCE = 0.05
_ANLS_LIMIT = 0.5
_ROUNDING = 1e-12  # 1.05 - 1 is a little more than 0.05
_TAGGED = re.compile(r"<answer>((?:(?!</?answer>).)*)</answer>", re.IGNORECASE | re.DOTALL)
_LABELLED = re.compile(r"(?:^|\n|\. )[ *#]*(?:(?:the |final )*answer(?: is:?|\**:))[\s*]*([^\n]+)", re.IGNORECASE)
_VERDICT = re.compile(r"\W*(?:(yes|true)|no|false)\b", re.IGNORECASE)
_LIST_MEMBER = re.compile(r"""\s*('[^']*'(?=\s*(?:,|$))|"[^"]*"|(?:[^,]|(?<=\d),(?=\d{3}(?!\d)))+)""")


def final_answer(reply: str) -> str:
    """The last one in answer tags, or else after "Answer:", or else the whole reply."""
    found = _TAGGED.findall(reply) or _LABELLED.findall(reply) or [reply]
    return str(found[-1]).strip().removesuffix(".").strip("* ")


def is_within(given: float | None, true: float | None, tolerance: float = TOLERANCE) -> bool:
    return given is not None and true is not None and abs(given - true) <= (tolerance + _ROUNDING) * abs(true)


def number_in(answer: str) -> float | None:
    """With whatever unit or separators."""
    return number.value if (number := parse_number(answer)) else None


def chartqa(given: str, true: str) -> bool:
    """Relaxed accuracy. As in the official scorer, `62%` is 0.62, and `1,200` is no number."""

    def value(text: str) -> float | None:
        number = _plain_number(text.removesuffix("%"))
        return number / 100 if number is not None and text.endswith("%") else number

    return is_within(value(given), value(true)) or given.lower() == true.lower().removesuffix(".")


def chartqapro(given: str, true: str, exact: Sequence[bool] = ()) -> float:
    """From 0 to 1. Lists are compared by position, and `exact` marks the years among their members."""
    givens, trues = _members(given), _members(true.removesuffix("."))
    scores = map(_chartqapro_member, givens, trues, cycle(exact or [False]))
    return sum(scores) / max(len(givens), len(trues))


def chartbench(given: str, true: str) -> bool:
    if _VERDICT.fullmatch(true):
        said, meant = _VERDICT.match(given), _VERDICT.match(true)
        return bool(said and meant and bool(said[1]) == bool(meant[1]))
    return plotqa(given, true)


def evochart(given: str, true: str, is_clear: bool) -> bool:
    return answers_match(given, true) if is_clear else plotqa(given, true)


def plotqa(given: str, true: str) -> bool:
    """Any number may be 5% off, even a year."""
    return answers_match(given, true, TOLERANCE) or is_within(_plain_number(given), _plain_number(true))


def _plain_number(text: str) -> float | None:
    try:
        return number if isfinite(number := float(text)) else None
    except ValueError:
        return None


def _members(answer: str) -> list[str]:
    is_list = answer.startswith("[") and answer.endswith("]")
    members = _LIST_MEMBER.findall(answer[1:-1]) if is_list else []
    return [member.strip("'\" ").lower() for member in members] or [answer.lower()]


def _chartqapro_member(given: str, true: str, is_exact: bool) -> float:
    if is_exact:
        return float(given == true)
    given, true = given.strip("% "), true.strip("% ")
    if None not in (numbers := (_plain_number(given), _plain_number(true))):
        return float(is_within(*numbers))
    distance = Levenshtein.normalized_distance(given, true)
    return 1 - distance if distance < _ANLS_LIMIT else 0.0
