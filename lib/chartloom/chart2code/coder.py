"""Asks a model for a picture's code, and asks again with the error where that is allowed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template

from chartloom.chart2code.validation import Validation
from chartloom.engines import Engine, Message, Reply, Request
from chartloom.reading.reading import Reading

_NO_CHART = "NO CHART"
WORTH_ANOTHER_TRY = (None, "cut_off", "looping", "empty")
RETRY_TEMPERATURE = 0.5  # a model that takes the likeliest token tends to repeat its mistake


@cache
def prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text("utf-8").strip()


def prompts_version() -> str:
    """For a job's settings, so that results of different prompts never mix."""
    return sha256((prompt("transcribe") + prompt("repair")).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Subject:
    """A picture file, and the charts that were measured in it."""

    image: bytes
    readings: Sequence[Reading] = ()

    @classmethod
    def of(cls, image: bytes) -> Subject:
        """Measures the picture on the CPU. Raises InputError where it cannot be opened."""
        from chartloom.reading.pictures import measure_picture
        from chartloom.rendering.quality import pixels_of

        return cls(image, measure_picture(pixels_of(image)))


@dataclass(frozen=True)
class Transcript:
    validation: Validation  # of the attempt that got furthest
    replies: Sequence[Reply]  # one for each attempt

    @property
    def prompt_tokens(self) -> int:
        return sum(reply.prompt_tokens for reply in self.replies)

    @property
    def completion_tokens(self) -> int:
        return sum(reply.completion_tokens for reply in self.replies)

    @property
    def may_pass(self) -> bool:
        """Whether the server was at fault, so that the same picture may succeed later."""
        return not self.validation.passed and self.replies[-1].may_pass


class Coder:
    def __init__(self, engine: Engine, check: Callable[[str, Sequence[Reading]], Validation], retries: int = 0) -> None:
        self._engine, self._check, self._retries = engine, check, retries

    def transcribe(self, subjects: Sequence[Subject]) -> list[Transcript]:
        """One for each subject, in order. Replies are checked, and retries sent, while the others are generated."""
        first = [Request.of(prompt("transcribe"), [subject.image]) for subject in subjects]
        waiting = {future: index for index, future in enumerate(self._engine.submit(first))}
        done: dict[int, Transcript] = {}
        while waiting:
            for future in wait(waiting, return_when=FIRST_COMPLETED).done:
                index, reply = waiting.pop(future), future.result()
                latest, before = self._validation(reply, subjects[index]), done.get(index)
                best = max(latest, before.validation, key=_progress) if before else latest
                replies = [*(before.replies if before else ()), reply]
                done[index] = Transcript(best, replies)
                may_improve = reply.failure in WORTH_ANOTHER_TRY and not _finds_no_chart(reply)
                if not latest.passed and may_improve and len(replies) <= self._retries:
                    (again,) = self._engine.submit([self._retry(first[index], latest, len(replies))])
                    waiting[again] = index
        return [done[index] for index in range(len(subjects))]

    def _validation(self, reply: Reply, subject: Subject) -> Validation:
        if reply.failure or _finds_no_chart(reply):
            return Validation("", "model", reply.reason or "the model saw no chart in the picture")
        return self._check(reply.text, subject.readings)

    def _retry(self, first: Request, failed: Validation, attempt: int) -> Request:
        """Only the latest mistake is shown, so the prompt does not grow with each try."""
        repair = Template(prompt("repair")).substitute(problem=failed.reason)
        messages = [*first.messages, Message("assistant", failed.code or "…"), Message("user", repair)]
        temperature = RETRY_TEMPERATURE if attempt > 1 or failed.failed == "model" else None
        return replace(first, messages=messages, seed=attempt, temperature=temperature)


def _finds_no_chart(reply: Reply) -> bool:
    return reply.text.strip(" \n.*`").upper() == _NO_CHART


def _progress(validation: Validation) -> int:
    return ("model", "parse", "render", "blank", "verify", None).index(validation.failed)
