"""Reasoning types and chart types, from a data set's own field where it has one, and otherwise by rule."""

from __future__ import annotations

import re
from functools import lru_cache

from chartloom.datasets.question import ChartType, ReasoningType

_TASKS: dict[ReasoningType, tuple[str, ...]] = {
    "retrieval": ("retrieval", "data_retrieval", "direct_retrieval", "ve", "cr"),
    "comparison": ("comparison", "min_max", "vc", "gc"),
    "arithmetic": ("arithmetic",),
    "multi_step": ("multi_step", "visual", "compound", "structural", "complex_retrieval", "hypothetical"),
}
_TYPE_OF_TASK = {task: kind for kind, tasks in _TASKS.items() for task in tasks}
_CHARTS: dict[ChartType, str] = {
    "other": "combination|combo",
    "box": "box",
    "scatter": "scatter|dot|bubble",
    "area": "area",
    "pie": "pie|do(?:ugh)?nut",
    "bar": "bar|column|histogram",
    "line": "line",
}


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_ARITHMETIC = _words(
    r"sum|add(?:ing|ed)?|total of|(?:the|its|their) total (?:value|percentage)s? of (?:all|the)|combined|together"
    r"|difference|subtract\w*|deduct\w*|minus|plus|ratio (?:of|between)|product of|multipl(?:y|ied|ication)"
    r"|divid(?:e|ed|ing)|(?:average|mean) (?:of|value|between|across)|median (?:of|value)"
    r"|how many times|by how|how (?:much|many) (?:more|less|fewer|higher|lower|larger|greater)"
)
_COMPARISON = _words(
    r"(?:high|low|larg|small|great|bigg|long|short|tall|few)(?:er|est)|most|least|(?:more|less) \w* ?th[ae]n"
    r"|max(?:imum)?|min(?:imum)?|peak\w*|top|leading|rank\w*|above|below|exceed\w*|equal|same|best|worst|compared?"
)
_VISUAL = _words(
    r"colou?r\w*|red|green|blue|yellow|orange|purple|pink|brown|gr[ae]y|navy|(?:left|right|top|bottom) ?most"
    r"|from the (?:left|right|top|bottom)|legends?|intersect\w*|cross(?:es)?|how many (?:bars|lines|segments|slices)"
)
_YES_OR_NO = re.compile(r"(?:yes|no|true|false|y|n)\W*")
_LETTERED = re.compile(r"(?:^|\s|\()a[).:]\s?\S.*[\s(]b[).:]\s?\S|\b(?:options|choices):", re.DOTALL)
_ALTERNATIVES = _words("or|vs|versus|between|among|of these|of the following")


def reasoning_type_of(question: str, task: str = "") -> ReasoningType:
    if named := _TYPE_OF_TASK.get(re.sub(r"[\s-]+", "_", task.lower())):
        return named
    text = question.lower()
    computes, compares = _ARITHMETIC.search(text), _COMPARISON.search(_ARITHMETIC.sub("", text))
    if _VISUAL.search(text) or (computes and compares):
        return "multi_step"
    return "arithmetic" if computes else "comparison" if compares else "retrieval"


@lru_cache(maxsize=256)
def chart_type_named(name: str) -> ChartType | None:
    if not name:
        return None
    return next((kind for kind, pattern in _CHARTS.items() if re.search(pattern, name.lower())), "other")


def is_choice(question: str, answer: str, task: str = "") -> bool:
    """Whether the answer is yes or no, or one of the options that the question offers."""
    question, answer = question.lower(), answer.lower()
    if _YES_OR_NO.fullmatch(answer) or re.search("choice|mcq|fact.?check", task.lower()) or _LETTERED.search(question):
        return True
    is_named = answer in question and re.search(rf"(?<!\w){re.escape(answer)}(?!\w)", question)
    return bool(is_named and _ALTERNATIVES.search(question))
