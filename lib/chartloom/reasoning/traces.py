"""A teacher's reply as reasoning and a final answer."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from chartloom.engines import Reply
from chartloom.errors import InputError
from chartloom.reasoning.answers import answers_match

ANSWER_TAGS = _OPEN, _CLOSE = "<answer>", "</answer>"
_TAG = re.compile(r"</?(?:answer|think)>", re.IGNORECASE)
_ANSWER = re.compile(r"<answer>((?:(?!</?answer>).)*)</answer>", re.IGNORECASE | re.DOTALL)
_LEAD_IN = re.compile(r"(?:^|\n)[\s*#]*(?:final )?answer[\s*]*:?[\s*]*$", re.IGNORECASE)
_LABEL = re.compile(r"^(?:final )?answer:\s*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_MIN_WORDS = 4
_MAX_REPEATS = 4  # of one sentence; careful reasoning does check a step twice


class MalformedTraceError(InputError):
    """The reply cannot be used as a trace."""


@dataclass(frozen=True, slots=True)
class Trace:
    reasoning: str  # holds no tags
    answer: str

    @property
    def completion(self) -> str:
        """What the student learns to write."""
        return f"<think>\n{self.reasoning}\n</think>\n{_OPEN}{self.answer}{_CLOSE}"


def parse_trace(reply: Reply) -> Trace:
    """A reasoning model's thoughts and its visible explanation both belong to the trace."""
    answers = list(_ANSWER.finditer(reply.text))
    if not answers or not answers[-1][1].strip():
        raise MalformedTraceError(f"malformed: the reply has no {_OPEN}…{_CLOSE}")
    last = answers[-1]
    if re.search(r"\w", reply.text[last.end() :]):
        raise MalformedTraceError("malformed: the reply goes on after its answer")
    if len({answer[1].strip().casefold() for answer in answers} - {""}) > 1:
        raise MalformedTraceError("malformed: the reply gives several answers")
    before = reply.text[: last.start()]
    explanation = (before[:-40] + _LEAD_IN.sub("", before[-40:])).rstrip()
    if explanation.endswith((":", " is")):  # the answer ended a sentence
        explanation += f" {last[1].strip()}."
    parts = (_TAG.sub("", part).strip() for part in (reply.reasoning, explanation))
    return Trace("\n\n".join(filter(None, parts)), last[1].strip())


def check_reasoning(trace: Trace) -> None:
    """Raises where the reasoning would teach a student nothing, or the wrong thing."""
    said = _LABEL.sub("", trace.reasoning)
    is_bare = said != trace.reasoning and len(said.split()) == 1
    if is_bare or not re.search(r"\w", said) or answers_match(said, trace.answer):
        raise MalformedTraceError("malformed: the reply has an answer and no reasoning")
    sentences = Counter(each for each in _SENTENCE_END.split(trace.reasoning) if len(each.split()) >= _MIN_WORDS)
    if max(sentences.values(), default=0) > _MAX_REPEATS:
        raise MalformedTraceError("the reply is looping: it repeats a sentence")
