"""Secrets, which come only from the environment."""

from __future__ import annotations

import os

from chartloom.errors import SetupError


def secret_in(variable: str | None) -> str | None:
    if variable is None:
        return None
    if not os.environ.get(variable):
        # The name is not repeated, since what was given may be the secret itself.
        raise SetupError(
            "the environment variable that should hold the secret is not set; give its name, not its value"
        )
    return os.environ[variable]
