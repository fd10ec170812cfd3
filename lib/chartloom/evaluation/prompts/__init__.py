"""What is asked of a model that was not trained for the task, and of a judge."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from string import Template


def prompt(name: str, question: str = "") -> str:
    return _template(name).substitute(question=question)


@cache
def _template(name: str) -> Template:
    return Template((files(__name__) / f"{name}.txt").read_text("utf-8").strip())
