"""What is asked and scored: a case of a benchmark, an attempt at it, and one picture's sheet of attempts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from chartloom.datasets.question import Image
from chartloom.engines import Failure as ReplyFailure
from chartloom.metrics.tables import Cell

QuestionRule = Literal["chartqa", "chartqapro", "chartbench", "evochart", "plotqa", "questions"]
Protocol = Literal[QuestionRule, "code", "table", "simvec", "summaries"]
Kind = Literal["answer", "value", "simvec", "table", "code", "summary"]
Language = Literal["echarts", "python", "r", "latex"]
Failure = Literal[ReplyFailure, "load", "picture", "reader", "parse", "run", "judge"]

# Of the protocols that are no QuestionRule, whose cases are all of the kind "answer".
KINDS: dict[Protocol, tuple[Kind, ...]] = {
    "code": ("code",),
    "table": ("table",),
    "simvec": ("simvec", "value"),
    "summaries": ("summary",),
}
# These say nothing of the model, and another try may end otherwise.
PASSING_FAILURES: tuple[Failure, ...] = ("error", "judge")


@dataclass(frozen=True, slots=True)
class Case:
    """One row of the results."""

    kind: Kind
    questions: tuple[str, ...] = ()  # several count only if all are answered rightly
    truths: tuple[str, ...] = ()  # the answer to each, or the reference text
    part: str = ""  # a share of the benchmark that is reported apart; for code, the language
    exact: tuple[bool, ...] = ()
    table: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """What a benchmark lists as one thing, and a sample takes or leaves whole."""

    image: Image
    name: str
    cases: tuple[Case, ...]
    chart_type: str = ""
    table_id: str = ""  # of a factory's chart
    problem: str = ""  # why its row cannot be used


@dataclass
class Attempt:
    case: Case
    replies: Sequence[str] = ()
    prediction: str = ""  # what was taken from the replies
    scores: dict[str, float] = field(default_factory=dict)  # a figure that is missing gets its worst value
    drawing: bytes = b""  # what its code drew
    failure: Failure | None = None
    reason: str = ""
    tokens: int = 0

    def fail(self, failure: Failure, reason: str) -> None:
        self.failure, self.reason = failure, reason


@dataclass
class Sheet:
    """One picture on its way through the stages."""

    picture: str  # the digest of its file
    image: bytes
    name: str
    chart_type: str
    attempts: list[Attempt]
    table_id: str = ""
    code: str = ""  # our reader's, for a model that answers from code
    calls: int = 0

    @property
    def open(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.failure]

    def fail(self, failure: Failure, reason: str) -> None:
        for attempt in self.open:
            attempt.fail(failure, reason)
