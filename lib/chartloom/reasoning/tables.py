"""The tables of a distillation, and one picture's rows in them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa

from chartloom.datasets.corpus import Group, Sampled
from chartloom.datasets.labels import chart_type_named
from chartloom.datasets.question import BadRow, ChartType
from chartloom.engines import Reply
from chartloom.reasoning.code import Code
from chartloom.reasoning.teaching import Lesson, LessonStage, Rejection
from chartloom.reasoning.traces import Trace

if TYPE_CHECKING:
    from chartloom.reading.reading import Reading

Stage = Literal["load", "duplicate", "image", "exclude", "code"] | LessonStage
Role = Literal["coder", "teacher"]
Row = dict[str, Any]

COSTS = tuple(f"{role}_{cost}" for role in ("coder", "teacher") for cost in ("calls", "tokens_in", "tokens_out"))

_TEXT, _FLAG = pa.string(), pa.bool_()
_LABELS = dict.fromkeys(("reasoning_type", "chart_type", "split"), _TEXT)
_ORIGIN = dict.fromkeys(("source", "image_name", "id", "input"), _TEXT)
_TURNS = pa.list_(pa.struct({"role": _TEXT, "content": _TEXT}))
_IMAGE_FEATURE = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}
SCHEMAS = {
    "samples": pa.schema(
        {"image": pa.struct({"bytes": pa.binary(), "path": _TEXT})}
        | dict.fromkeys(("question", "reasoning", "answer", "code"), _TEXT)
        | _LABELS
        | {"code_verified": _FLAG, "attempts": pa.int32(), "rewritten": _FLAG, "prompt": _TURNS, "completion": _TURNS}
        | _ORIGIN,
        _IMAGE_FEATURE,
    ),
    "rejected": pa.schema(
        dict.fromkeys(("question", "stage", "reason", "answer", "reply"), _TEXT)
        | _LABELS
        | {"attempts": pa.int32()}
        | _ORIGIN
    ),
    # Light enough to read whole, which `samples` is not.
    "pictures": pa.schema(
        {"input": _TEXT, "code": _TEXT, "kind": _TEXT, "code_verified": _FLAG, "doubt": _TEXT}
        | {"kept": pa.list_(pa.struct({"id": _TEXT, "rewritten": _FLAG} | _LABELS))}
        | dict.fromkeys(COSTS, pa.int64())
    ),
}

_SETTLED = ("trace", "answer", "code_talk")  # rejections for which the teacher has been heard
_REPLY_END = 2000  # characters


@dataclass
class Worksheet:
    """One picture on its way through the stages. Each of its questions ends in `samples` or in `rejected`, once."""

    key: str
    open: list[Sampled]
    image: bytes = b""
    seen_type: ChartType | None = None
    readings: Sequence[Reading] = ()  # against which a coder model is checked
    code: Code | None = None
    samples: list[Row] = field(default_factory=list)
    rejected: list[Row] = field(default_factory=list)
    costs: Counter[str] = field(default_factory=Counter)  # of every run
    calls: int = 0  # of this run
    tokens: int = 0

    @classmethod
    def of(cls, group: Group) -> Worksheet:
        sheet, first = cls(group.digest, []), dict[str, Sampled]()
        for question in group.questions:
            if first.setdefault(question.id, question) is question:
                sheet.open.append(question)
            else:
                sheet._reject(question, "duplicate", "the same picture, question and answer are listed earlier")
        return sheet

    def take_over(self, earlier: Mapping[str, pa.Table]) -> None:
        """Keeps the code and the verdicts that an earlier run paid for."""
        rows: dict[str, list[Row]] = {
            table: earlier[table].to_pylist() if table in earlier else [] for table in SCHEMAS
        }
        for picture in rows["pictures"]:
            self.costs.update({cost: picture[cost] for cost in COSTS})
            if picture["code"]:
                self.code = Code(picture["code"], picture["kind"], picture["code_verified"], picture["doubt"])
        heard = [row for row in rows["rejected"] if row["stage"] in _SETTLED]
        for found, table in ((rows["samples"], self.samples), (heard, self.rejected)):
            by_id = {row["id"]: row for row in found}
            table += (by_id[each.id] | self._identity(each) for each in self.open if each.id in by_id)
            self.open = [each for each in self.open if each.id not in by_id]

    def pay(self, role: Role, replies: Iterable[Reply]) -> None:
        for reply in replies:
            self.calls, self.tokens = self.calls + 1, self.tokens + reply.tokens
            self.costs[f"{role}_calls"] += 1
            self.costs[f"{role}_tokens_in"] += reply.prompt_tokens
            self.costs[f"{role}_tokens_out"] += reply.completion_tokens

    def reject_open(self, stage: Stage, reason: str) -> None:
        for question in self.open:
            self._reject(question, stage, reason)
        self.open = []

    def enter(self, lessons: Iterable[Lesson]) -> None:
        """One for each open question."""
        for question, lesson in zip(self.open, lessons, strict=True):
            self.pay("teacher", lesson.replies)
            if isinstance(lesson.result, Rejection):
                reply = (lesson.replies[-1].text or lesson.replies[-1].reasoning)[-_REPLY_END:]
                self._reject(question, lesson.result.stage, lesson.result.reason, reply=reply, attempts=lesson.attempts)
            else:
                self._keep(question, Trace(lesson.result.reasoning, question.answer), lesson)
        self.open = []

    def tables(self) -> dict[str, pa.Table]:
        picture = {"input": self.key, "kept": self.samples} | {cost: self.costs[cost] for cost in COSTS}
        if code := self.code:
            picture |= {"code": code.text, "kind": code.kind, "code_verified": code.is_verified, "doubt": code.doubt}
        rows = {"samples": self.samples, "rejected": self.rejected, "pictures": [picture]}
        return {table: pa.Table.from_pylist(rows[table], SCHEMAS[table]) for table in SCHEMAS if rows[table]}

    def _keep(self, question: Sampled, trace: Trace, lesson: Lesson) -> None:
        assert self.code
        row = {
            "image": {"bytes": self.image, "path": None},
            "reasoning": trace.reasoning,
            "code": self.code.text,
            "code_verified": self.code.is_verified,
            "attempts": lesson.attempts,
            "rewritten": lesson.is_rewritten,
            "prompt": [{"role": "user", "content": question.text}],
            "completion": [{"role": "assistant", "content": trace.completion}],
        }
        self.samples.append(row | self._identity(question))

    def _reject(self, question: Sampled, stage: Stage, reason: str, reply: str = "", attempts: int = 0) -> None:
        row = {"stage": stage, "reason": reason, "reply": reply, "attempts": attempts}
        self.rejected.append(row | self._identity(question))

    def _identity(self, question: Sampled) -> Row:
        return {
            "question": question.text,
            "answer": question.answer,
            "reasoning_type": question.reasoning_type,
            "chart_type": question.chart_type or (self.code and chart_type_named(self.code.kind)) or self.seen_type,
            "split": question.split,
            "source": question.source,
            "image_name": question.image_name,
            "id": question.id,
            "input": self.key,
        }


def bad_row_table(key: str, rows: Iterable[BadRow]) -> pa.Table:
    same = {"stage": "load", "attempts": 0, "input": key}
    rejected = [same | {"question": row.text, "reason": row.reason, "source": row.source} for row in rows]
    return pa.Table.from_pylist(rejected, SCHEMAS["rejected"])
