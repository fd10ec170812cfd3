"""One question about a file's charts, through the same code and prompt as a distillation."""

from __future__ import annotations

from chartloom.engines import Engine, Request
from chartloom.errors import InputError
from chartloom.reasoning.code import Code
from chartloom.reasoning.prompts import question_prompt
from chartloom.reasoning.traces import ANSWER_TAGS, MalformedTraceError, Trace, parse_trace


def ask(engine: Engine, code: Code, question: str) -> Trace:
    """Raises InputError where the model gives no answer."""
    (reply,) = engine.generate([Request.of(question_prompt(code.text, question), final_tags=ANSWER_TAGS)])
    if reply.failure:
        raise InputError(f"{engine.config} gave no answer: {reply.reason}")
    try:
        return parse_trace(reply)
    except MalformedTraceError as error:
        raise InputError(f"{engine.config} gave no clear answer ({error}). It wrote:\n{reply.text}") from None
