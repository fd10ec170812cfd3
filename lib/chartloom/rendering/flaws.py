"""Reasons to keep a picture out of a training set."""

from __future__ import annotations

from typing import Literal, NamedTuple, cast, get_args

# The gravest first: a picture with several flaws is filed under the earliest.
Rule = Literal[
    "blank",
    "empty series",
    "nan label",
    "sparse",
    "noisy",
    "missing picture",
    "clipped text",
    "overlapping text",
    "near duplicate",
]


class Flaw(NamedTuple):
    rule: Rule
    detail: str

    def __str__(self) -> str:
        return f"{self.rule}: {self.detail}"

    @classmethod
    def parse(cls, text: object) -> Flaw | None:
        """The inverse of `str`."""
        rule, _, detail = str(text).partition(": ")
        return cls(cast(Rule, rule), detail) if rule in get_args(Rule) else None
