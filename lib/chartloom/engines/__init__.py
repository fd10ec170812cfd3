"""One way to generate text from text and pictures, whatever serves the model.

    with open_engine("openai:my-model") as engine:
        (reply,) = engine.generate([Request.of("Describe this chart.", images=[png])])

Importing this package loads no model library.
"""

from chartloom.engines.config import EngineConfig
from chartloom.engines.interface import Engine, Failure, Message, Reply, Request
from chartloom.engines.opening import check_engine, open_engine

__all__ = ["Engine", "EngineConfig", "Failure", "Message", "Reply", "Request", "check_engine", "open_engine"]
