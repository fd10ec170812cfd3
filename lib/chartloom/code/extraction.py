"""Takes the code out of what a model wrote round it."""

from __future__ import annotations

import re

_FENCE = re.compile(r"^[ \t]*```[\w+-]*[ \t]*\r?\n(.*?)(?:```[ \t]*\r?$|\Z)", re.MULTILINE | re.DOTALL)
_PAGE_START = re.compile(r"^[ \t]*<(?:!doctype html|html)\b", re.IGNORECASE | re.MULTILINE)


def extract_code(text: str) -> str:
    """The longest fenced block that has a series, or else the text itself. The last fence need not be closed."""
    text = text.lstrip("\ufeff").strip()
    if blocks := _FENCE.findall(text):
        return str(max(blocks, key=lambda block: ("series" in block, len(block)))).strip()
    page = _PAGE_START.search(text)
    return text[page.start() :].strip() if page else text
