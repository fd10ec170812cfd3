"""One warm sandbox for each language, shared by the tests."""

import atexit
import os
from functools import cache

import pytest

from chartloom.errors import SetupError
from chartloom.sandbox import Sandbox, check_sandbox


@cache
def sandbox(language):
    try:
        check_sandbox(language)
    except SetupError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    shared = Sandbox(language)
    atexit.register(shared.close)
    return shared
