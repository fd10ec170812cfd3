"""One browser for the tests that draw, and the options that they draw."""

import json
import os
from functools import cache

import pytest

from chartloom.errors import SetupError
from chartloom.rendering import Renderer, RenderOptions, check_rendering

LABELS, VALUES = ["North", "South", "East", "West"], [31, 54, 22, 73]


def need_rendering():
    try:
        check_rendering()
    except SetupError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@cache
def renderer():
    """Its browser ends with this process."""
    need_rendering()
    return Renderer(RenderOptions(timeout_seconds=60))


def bars(values=VALUES, labels=LABELS, **parts):
    axes = {"xAxis": {"type": "category", "data": labels}, "yAxis": {}}
    return axes | {"series": [{"type": "bar", "data": values}]} | parts


def fenced(option):
    return f"Here is the option:\n```json\n{json.dumps(option)}\n```"


def drawn(code):
    return renderer().render(code if isinstance(code, str) else json.dumps(code))
