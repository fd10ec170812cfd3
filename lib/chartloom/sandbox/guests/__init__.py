"""The languages, as the sandbox's server holds them. Each module has `start(home) -> Guest`, which warms it up."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Guest(NamedTuple):
    readable: Sequence[Path]  # where the language is installed
    # Runs the script in the working folder, once confined. Takes whether to describe the figure; gives the exit status.
    run: Callable[[bool], int]
