"""Numbers, strings and lists, as all three languages write them."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence

from chartloom.scene import Color

_WIDTH = 100  # characters in a line of a script
_MOST_DECIMALS = 4
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff-\uffff]")
_FULL_WIDTH = range(0xFF00, 0xFFF0)


def shown(text: str) -> str:
    """On one line, and without the controls that no font draws and that could reorder a script on screen."""
    visible = _INVISIBLE.sub(lambda sign: sign[0] if ord(sign[0]) in _FULL_WIDTH else " ", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """Repeats get trailing spaces, since matplotlib and R would draw equal labels as one."""
    seen: dict[str, int] = {}
    result = []
    for label in map(shown, labels):
        seen[label] = seen.get(label, -1) + 1
        result.append(label + " " * seen[label])
    return tuple(result)


def quoted(text: str) -> str:
    """A string in Python and in R."""
    return json.dumps(text, ensure_ascii=False)


def number(value: float | None, missing: str = "nan") -> str:
    return missing if value is None else f"{value + 0.0:.12g}"


def decimals_of(values: Iterable[float | None], most: int = _MOST_DECIMALS) -> int:
    return max((len(f"{value:.{most}f}".rstrip("0").partition(".")[2]) for value in values if value), default=0)


def hex_color(color: Color) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


def listed(opening: str, items: Sequence[str], closing: str, indent: str = "    ", between: str = ", ") -> str:
    """On one line where that fits, else filled into lines between the brackets."""
    if len(single := opening + between.join(items) + closing) <= _WIDTH and "\n" not in single:
        return single
    margin = " " * (len(opening) - len(opening.lstrip(" ")))
    lines = [""]
    for item in items:
        if lines[-1] and len(margin + indent + lines[-1] + item) >= _WIDTH:
            lines.append("")
        lines[-1] += item + between
    body = "\n".join(margin + indent + line.rstrip() for line in lines).removesuffix(between.strip())
    return f"{opening}\n{body}\n{margin}{closing}"
