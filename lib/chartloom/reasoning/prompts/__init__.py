"""The teacher's prompts. The code comes before the question, so one chart's prompts share a long prefix."""

from __future__ import annotations

from functools import cache
from hashlib import sha256
from importlib.resources import files


def question_prompt(code: str, question: str) -> str:
    return _template("question").format(code=code, question=question)


def rewrite_prompt(question: str, reasoning: str, answer: str) -> str:
    return _template("rewrite").format(question=question, reasoning=reasoning, answer=answer)


def fingerprint() -> str:
    """Changes whenever a prompt does."""
    return sha256((_template("question") + _template("rewrite")).encode()).hexdigest()[:12]


@cache
def _template(name: str) -> str:
    return files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip()
