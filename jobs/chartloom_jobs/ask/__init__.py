"""`chartloom ask`: one file and one question, without Ray. A teacher reads the code; a trained reasoner looks."""

from __future__ import annotations

from collections.abc import Callable

from chartloom.engines import check_engine, open_engine
from chartloom.engines.weights import stated
from chartloom.errors import SetupError
from chartloom.reasoning.asking import ask, picture_request, trace_of
from chartloom.reasoning.code import Code
from chartloom.reasoning.traces import Trace
from chartloom_jobs.ask.config import DEFAULT_TEACHER, AskConfig
from chartloom_jobs.ask.subjects import code_read, code_written, picture_in

__all__ = ["AskConfig", "answer"]


def answer(file: str, question: str, config: AskConfig, warn: Callable[[str], None]) -> tuple[Code | None, Trace]:
    """There is no code where the model is shown the picture."""
    if not question.strip():
        raise SetupError("the question is empty")
    for engine_config in filter(None, (config.coder, config.teacher)):
        check_engine(engine_config)
    if _looks(config):
        image = picture_in(file, config, warn)
        with open_engine(config.teacher) as engine:
            return None, trace_of(engine, picture_request(image, question))
    code = code_written(file, config.coder, config.coder_retries) if config.coder else code_read(file, config, warn)
    if not code.is_verified:
        warn(f"the answer rests on a reading that is not verified: {code.doubt}")
    if "teacher" not in config.model_fields_set:
        warn(f"reasoning with {DEFAULT_TEACHER}, a download of 8 GB the first time; --teacher chooses another")
    with open_engine(config.teacher) as engine:
        return code, ask(engine, code, question)


def _looks(config: AskConfig) -> bool:
    if config.show == "picture" and config.coder:
        raise SetupError("a model that is shown the picture needs no coder; leave out --coder or --show")
    if config.show or config.coder or config.teacher.kind == "openai":
        return config.show == "picture"
    return stated(config.teacher.model, "training.json", "recipe").startswith("reasoner")
