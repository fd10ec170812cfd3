"""Dates as axes print them, and their place on a number line."""

from __future__ import annotations

import itertools
import re
from calendar import isleap
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache

from chartloom.chart.numbers import parse_number

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {name.lower()[:length]: i for i, name in enumerate(MONTHS, 1) for length in (3, 4, 9)}
_CENTURY_PIVOT = 50  # two-digit years from here up are in the 1900s
_DAY, _MONTH, _YEAR = r"(?P<day>\d{1,2})", r"(?P<month>[a-z]{3,9})\.?", r"'?(?P<year>\d{4}|\d{2})"
_FORMS = [
    re.compile(form)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>\d{1,2})[-/](?P<day>\d{1,2})(?:[t ]00:00(?::00)?)?",
        r"(?P<year>\d{4})[-/m](?P<month>0\d|1[0-2])",
        r"(?P<month>\d{1,2})[/.-](?P<year>(?:19|20)\d{2})",
        rf"{_DAY}[-. /]*{_MONTH}[-, /]*{_YEAR}",
        rf"{_MONTH} ?{_DAY}(?:, ?| ){_YEAR}",
        rf"{_MONTH}[-, /]*{_YEAR}",
        rf"(?P<year>\d{{4}})[- ]?{_MONTH}",
        rf"q(?P<quarter>[1-4])[- /]*{_YEAR}",
        rf"(?P<quarter>[1-4])q[- /]*{_YEAR}",
        rf"{_YEAR}[- /]*q(?P<quarter>[1-4])",
    )
]
_ALL_DIGITS = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d{2})")


@lru_cache(maxsize=8192)
def parse_date(text: str, day_first: bool | None = None) -> date | None:
    """The first day of the period that `text` names. `01/02/2024` is read only where `day_first` is given."""
    plain = " ".join(text.lower().replace("’", "'").replace("‘", "'").split())
    if numeric := _ALL_DIGITS.fullmatch(plain):
        first, second, year = int(numeric[1]), int(numeric[3]), numeric[4]
        as_day_first, as_month_first = _date(year, second, first), _date(year, first, second)
        if day_first is not None:
            return as_day_first if day_first else as_month_first
        return None if as_day_first and as_month_first and first != second else as_day_first or as_month_first
    for form in _FORMS:
        if match := form.fullmatch(plain):
            parts = match.groupdict()
            month = parts.get("month") or str(3 * int(parts["quarter"]) - 2)
            return _date(
                parts["year"], int(month) if month.isdigit() else month_number(month), int(parts.get("day", 1))
            )
    return None


def parse_dates(labels: Sequence[str]) -> list[date | None]:
    """The labels of one axis, which settle the order of day and month between them, and lend each other years."""
    readings = [[parse_date(label, day_first) for label in labels] for day_first in (False, True)]
    dates = min(readings, key=_unevenness)
    return _with_borrowed_years(labels, dates) if not any(dates) else dates


def _unevenness(dates: list[date | None]) -> tuple[int, bool, int]:
    days = [day.toordinal() for day in dates if day]
    steps = [later - earlier for earlier, later in itertools.pairwise(days)] or [1]
    return dates.count(None), min(steps) <= 0, max(steps) - min(steps)


def _with_borrowed_years(labels: Sequence[str], fallback: list[date | None]) -> list[date | None]:
    """Time axes often print `2020, April, July, October, 2021`."""
    months = [1 if re.fullmatch(r"(19|20)\d\d", label) else month_number(label) for label in labels]
    anchor = next((i for i, label in enumerate(labels) if label.isdigit()), None)
    if anchor is None or not all(months) or all(label.isdigit() for label in labels):
        return fallback
    new_years = [0]
    for earlier, later in itertools.pairwise(months):
        new_years.append(new_years[-1] + (later <= earlier))
    first = int(labels[anchor]) - new_years[anchor]
    return [date(first + passed, month, 1) for passed, month in zip(new_years, months, strict=True)]


def month_number(name: str) -> int:
    """1 for January or Jan; 0 for anything that is no month."""
    return _MONTH_NUMBERS.get(name.lower().rstrip("."), 0)


def _date(year: str, month: int, day: int) -> date | None:
    century = 0 if len(year) == 4 else 1900 if int(year) >= _CENTURY_PIVOT else 2000
    try:
        return date(century + int(year), month, day)
    except ValueError:
        return None


def fractional_year(day: date) -> float:
    return day.year + (day.timetuple().tm_yday - 1) / (365 + isleap(day.year))


def date_at(year: float) -> date:
    """The day nearest to a fractional year."""
    whole = min(max(int(year), 1), 9998)
    return date(whole, 1, 1) + timedelta(round(min(max(year - whole, 0), 1) * (365 + isleap(whole))))


def position_of(label: str) -> float | None:
    """The number that a category stands for, where it stands for one."""
    if day := parse_date(label):
        return fractional_year(day)
    number = parse_number(label)
    return number.value if number else None
