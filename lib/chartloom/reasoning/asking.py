"""One question: about a file's code, as a distillation asks its teacher, or about a picture, as its student learns."""

from __future__ import annotations

from chartloom.engines import Engine, Request
from chartloom.errors import InputError
from chartloom.reasoning.code import Code
from chartloom.reasoning.prompts import question_prompt
from chartloom.reasoning.traces import ANSWER_TAGS, MalformedTraceError, Trace, parse_trace


def picture_request(image: bytes, question: str) -> Request:
    """A reasoner is trained on the bare question."""
    return Request.of(question, [image], final_tags=ANSWER_TAGS)


def ask(engine: Engine, code: Code, question: str) -> Trace:
    """Raises InputError where the model gives no answer."""
    return trace_of(engine, Request.of(question_prompt(code.text, question), final_tags=ANSWER_TAGS))


def trace_of(engine: Engine, request: Request) -> Trace:
    """Raises InputError where the model gives no answer."""
    (reply,) = engine.generate([request])
    if reply.failure:
        raise InputError(f"{engine.config} gave no answer: {reply.reason}")
    try:
        return parse_trace(reply)
    except MalformedTraceError as error:
        raise InputError(f"{engine.config} gave no clear answer ({error}). It wrote:\n{reply.text}") from None
