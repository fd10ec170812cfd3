"""What GRPO rewards. Each term is from 0 to 1, or None where it cannot be judged."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from statistics import fmean, pstdev

from chartloom.chart2code.validation import Validation
from chartloom.metrics.options import cells_in_option
from chartloom.metrics.tables import Cell, table_score
from chartloom.reasoning.answers import answers_match
from chartloom.reasoning.traces import MalformedTraceError, Trace, check_reasoning

Terms = Mapping[str, float | None]

_UNTAGGED = r"((?:(?!</?(?:think|answer)>).)+)"
_FORM = re.compile(rf"\s*<think>{_UNTAGGED}</think>\s*<answer>{_UNTAGGED}</answer>\s*", re.DOTALL | re.IGNORECASE)
_MIN_WORDS = 3  # different ones, in the reasoning
_LEAST_SPREAD = 1e-4


def reasoning_terms(reply: str, tokens: int, answer: str, tolerance: float, concise: int, limit: int) -> Terms:
    """Only a well-formed reply can be right, and only a right one earns for its length, which never pays for more."""
    trace = _trace_in(reply)
    is_right = bool(trace and answers_match(trace.answer, answer, tolerance))
    brevity = 1.0 if tokens <= concise else max(0.0, (limit - tokens) / max(1, limit - concise))
    return {"accuracy": float(is_right), "format": float(bool(trace)), "length": is_right * brevity}


def _trace_in(reply: str) -> Trace | None:
    if not (parts := _FORM.fullmatch(reply)):
        return None
    trace = Trace(parts[1].strip(), parts[2].strip())
    try:
        check_reasoning(trace)
    except MalformedTraceError:
        return None
    words = set(re.findall(r"\w+", trace.reasoning.casefold()))
    return trace if trace.answer and len(words) >= _MIN_WORDS else None


def code_terms(validation: Validation, table: Sequence[Cell]) -> Terms:
    """With no table, the verdict on the picture's marks stands in for it."""
    if validation.failed not in (None, "verify"):
        return {"execution": 0.0, "agreement": 0.0}
    if table:
        options = validation.drawing.options if validation.drawing else ()
        return {"execution": 1.0, "agreement": table_score(cells_in_option(options[0]) if options else (), table)}
    return {"execution": 1.0, "agreement": {"agrees": 1.0, "disagrees": 0.0}.get(validation.verdict.answer)}


def totals(group: Sequence[Terms], weights: Mapping[str, float]) -> list[float]:
    """A term that was not judged counts as the group's mean, so that it neither rewards nor punishes."""
    sums = [0.0] * len(group)
    for name, weight in weights.items():
        values = [terms[name] for terms in group]
        neutral = fmean([value for value in values if value is not None] or [0.0])
        sums = [
            total + weight * (neutral if value is None else value) for total, value in zip(sums, values, strict=True)
        ]
    return sums


def advantages(rewards: Sequence[float]) -> list[float]:
    mean, spread = fmean(rewards), pstdev(rewards)
    return [(reward - mean) / (spread + _LEAST_SPREAD) for reward in rewards]
