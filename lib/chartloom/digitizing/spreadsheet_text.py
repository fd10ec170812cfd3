"""Keeps a document's text from being run as a formula when a CSV file is opened in a spreadsheet."""

import re

_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-](\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?%?")


def as_csv_text(text: str) -> str:
    """The text, behind an apostrophe where a spreadsheet would evaluate it. A plain `-3` stays as it is."""
    return f"'{text}" if _FORMULA_START.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
