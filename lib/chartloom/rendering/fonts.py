"""The fonts of this machine, as the browser sees them."""

from __future__ import annotations

import subprocess
from functools import cache

from chartloom.errors import SetupError


@cache
def font_files() -> dict[tuple[str, str], str]:
    """By family and style, such as `("Lato", "Italic")`."""
    try:
        command = ["fc-list", "--format", "%{family[0]}\t%{style[0]}\t%{file}\n"]
        listed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", errors="replace")
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetupError(f"the fonts cannot be listed ({error}); install fontconfig") from None
    rows = sorted(line.split("\t", 2) for line in listed.stdout.splitlines())
    return {(family, style): file for family, style, file in rows}


def has_font(family: str) -> bool:
    return any(name == family for name, _ in font_files())
