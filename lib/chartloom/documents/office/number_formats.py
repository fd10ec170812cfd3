"""What a spreadsheet number format says about its numbers: percent, date, time of day, unit."""

from __future__ import annotations

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

GENERAL = "General"

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_CURRENCY_SIGNS = "$€£¥₹₩₽"
_FALSE_LEAP_DAY = 60  # the 1900 system counts a 29 February 1900


class NumberFormat(NamedTuple):
    percent: bool  # shows a hundred times the stored number
    date: bool
    time: bool
    unit: str

    def shown(self, stored: float) -> float:
        return tidy(stored * 100) if self.percent else stored


@lru_cache(maxsize=1024)
def parse_format(code: str) -> NumberFormat:
    """Reads the section for positive numbers."""
    tokens = re.findall(rf"{_LITERAL}|(?i:general)|.", code)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    symbols = "".join(token for token in tokens if len(token) == 1).lower()
    time = bool(re.search("[hs]", symbols)) or any(re.fullmatch(r"\[h+\]", token) for token in tokens)
    dated = bool(re.search("[dy]", symbols)) or ("m" in symbols and not time)
    if "%" in symbols:
        return NumberFormat(True, False, False, "%")
    words = "".join(map(_printed, tokens)).strip(" ()+-")
    if re.search(r"[0#],+(?![0#,])", symbols):  # `0,"k"` shows thousands, and the stored number needs no such word
        words = "".join(sign for sign in words if sign in _CURRENCY_SIGNS)
    return NumberFormat(False, dated, time, "" if dated or time else words.strip())


def _printed(token: str) -> str:
    if currency := re.match(r"\[\$([^-\]]*)", token):
        return currency[1]
    return token.strip('"\\') if token[0] in '"\\' or token in _CURRENCY_SIGNS else ""


def moment_of(serial: float, from_1904: bool) -> datetime | None:
    """A day number as a date and time, to the second. None where it is outside the calendar."""
    if not 0 <= serial < 2_950_000:
        return None
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (serial < _FALSE_LEAP_DAY))
    return start + timedelta(seconds=round(serial * 86_400))


def serial_of(day: date, from_1904: bool) -> float:
    days = (day - (date(1904, 1, 1) if from_1904 else date(1899, 12, 30))).days
    return float(days - (not from_1904 and days <= _FALSE_LEAP_DAY))


def tidy(value: float) -> float:
    """Without the noise of binary arithmetic: a spreadsheet keeps 15 digits."""
    return float(f"{value:.15g}")
