"""A chart's picture in, a paragraph out. ChartAdapter is trained on this prompt, and any engine takes it.

with open_engine("transformers:out/chartadapter/model") as engine:
    (reply,) = engine.generate([summary_request(png)])
"""

from __future__ import annotations

from functools import cache
from hashlib import sha256
from importlib.resources import files

from chartloom.engines import Request


@cache
def summary_prompt() -> str:
    return (files(__name__) / "prompt.txt").read_text("utf-8").strip()


def summary_request(image: bytes) -> Request:
    return Request.of(summary_prompt(), [image])


def prompts_version() -> str:
    """For a job's settings, so that results of different prompts never mix."""
    return sha256(summary_prompt().encode()).hexdigest()[:12]
