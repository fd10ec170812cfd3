"""Asks a model for a picture's script in Python, R or LaTeX, and has each script run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from string import Template
from typing import Literal

from chartloom.chart2code.coder import RETRY_TEMPERATURE, WORTH_ANOTHER_TRY, prompt
from chartloom.code.extraction import extract_code
from chartloom.engines import Engine, Message, Reply, Request
from chartloom.reading.verify import Verdict
from chartloom.sandbox import LANGUAGES, Language

# CharLuMA's processor routes a prompt by the first of these names that it holds.
_WORDING: dict[Language, dict[str, str]] = {
    "python": {"language": "Python", "form": "Use matplotlib."},
    "r": {"language": "R", "form": "Use ggplot2."},
    "latex": {"language": "LaTeX", "form": "Use pgfplots in a standalone document."},
}


def script_prompt(language: Language) -> str:
    return Template(prompt("script")).substitute(_WORDING[language])


def script_request(image: bytes, language: Language) -> Request:
    return Request.of(script_prompt(language), [image])


def script_answer(script: str, language: Language) -> str:
    """What a model learns to reply."""
    return f"```{language}\n{script.strip()}\n```"


def script_of(reply: str) -> str:
    return extract_code(reply) + "\n"


def prompts_version() -> str:
    return sha256("".join([*map(script_prompt, LANGUAGES), prompt("repair_script")]).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Checked:
    """What became of one script."""

    failed: Literal["model", "run", "blank", "verify"] | None = None
    reason: str = ""  # why it failed, or else why it could not be judged
    verdict: Verdict = field(default=Verdict("cannot judge", 0.0))


@dataclass(frozen=True)
class Script:
    code: str  # of the attempt that got furthest
    checked: Checked
    replies: Sequence[Reply]  # one for each attempt


def write_script(
    engine: Engine, image: bytes, language: Language, check: Callable[[str], Checked], retries: int = 0
) -> Script:
    """A further try is shown only the latest mistake, so that the prompt does not grow."""
    first = request = script_request(image, language)
    replies: list[Reply] = []
    tried: list[tuple[str, Checked]] = []
    for attempt in range(1, retries + 2):
        (reply,) = engine.generate([request])
        code = script_of(reply.text) if reply.text.strip() else ""
        checked = Checked("model", reply.reason) if reply.failure else check(code)
        replies.append(reply)
        tried.append((code, checked))
        if not checked.failed or reply.failure not in WORTH_ANOTHER_TRY:
            break
        request = replace(first, seed=attempt, temperature=RETRY_TEMPERATURE)
        if not reply.failure:
            repair = Message("user", Template(prompt("repair_script")).substitute(problem=checked.reason))
            request = replace(request, messages=[*first.messages, Message("assistant", reply.text), repair])
    code, checked = max(tried, key=lambda each: ("model", "run", "blank", "verify", None).index(each[1].failed))
    return Script(code, checked, replies)
