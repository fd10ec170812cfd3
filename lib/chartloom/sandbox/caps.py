"""What one script may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caps:
    seconds: float = 60.0  # by the clock
    memory_gb: float = 2.0  # of address space, the interpreter's own included
    output_mb: float = 32.0  # all that it prints and all the files in its folder
