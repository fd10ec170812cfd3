"""Labels that count on, such as years, seasons, quarters and months, where an axis prints only some of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection
from datetime import timedelta
from functools import lru_cache
from itertools import pairwise

from chartloom.chart.dates import MONTHS, month_number, parse_date

Advance = Callable[[str, int], str | None]
_STRIDES = (1, -1, 2, 3, 5, 6, 7, 10, 12, -3, -5, 4, 20, 25, 50, 100)


def _shift(digits: str, by: int) -> str:
    """Two-digit years wrap round, and leading zeros stay."""
    return f"{(int(digits) + by) % 100:02d}" if len(digits) == 2 else str(int(digits) + by).zfill(len(digits))


def _all_numbers(label: str, by: int) -> str | None:
    return re.sub(r"\d+", lambda number: _shift(number[0], by), label) if re.search(r"\d", label) else None


def _one_number(label: str, by: int) -> str | None:
    numbers = re.findall(r"\d+", label)
    return re.sub(r"\d+", str(int(numbers[0]) + by), label) if len(numbers) == 1 and int(numbers[0]) + by >= 0 else None


def _cycle(label: str, by: int, period: re.Match[str], number: int, count: int, spell: Callable[[int], str]) -> str:
    years, index = divmod(number - 1 + by, count)
    before, after = (_all_numbers(part, years) or part for part in (label[: period.start()], label[period.end() :]))
    return before + spell(index + 1) + after


def _part_of_year(label: str, by: int) -> str | None:
    period = re.search(r"(?<=[QH])[1-4]|[1-4](?=[QH]\D?\d)", label)
    return period and _cycle(label, by, period, int(period[0]), 4 if "Q" in label else 2, str)


def _month(label: str, by: int) -> str | None:
    for word in re.finditer("[A-Za-z]+", label):
        if month_number(word[0]):
            width = 3 if len(word[0]) == 3 else None
            return _cycle(label, by, word, month_number(word[0]), 12, lambda month: MONTHS[month - 1][:width])  # noqa: B023
    period = re.search(r"(?<=^\d{4}[-/M])\d\d$|^\d\d(?=[-/.]\d{4}$)", label)
    return period and _cycle(label, by, period, int(period[0]), 12, "{:02d}".format)


def _day(label: str, by: int) -> str | None:
    if parts := re.fullmatch(r"([A-Za-z]{3})(\.? )(\d{1,2})", label):
        day = parse_date(f"{parts[1]} {parts[3]}, 2000")
        if day is None:
            return None
        later = day + timedelta(by)
        return f"{MONTHS[later.month - 1][:3]}{parts[2]}{later.day:0{len(parts[3]) * parts[3].startswith('0')}d}"
    day = parse_date(label)
    return (day + timedelta(by)).isoformat() if day and day.isoformat() == label else None


def _letter(label: str, by: int) -> str | None:
    later = chr(max(ord(label) + by, 0)) if len(label) == 1 and label.isalpha() else ""
    return later if later.isalpha() else None


_OPEN_ENDED = re.compile(r"\d ?\+$|^[<>≤≥] ?\d")  # as the first and last of a row of ranges are
_ADVANCES: tuple[Advance, ...] = (_letter, _part_of_year, _month, _day, _one_number, _all_numbers)


@lru_cache(1024)
def _plain(label: str | None) -> str:
    return re.sub(r"[\W_]", "", label or "").lower()


def fill_in(known: dict[int, str], count: int, unsure: Collection[int] = ()) -> list[str] | None:
    """A label for each of `count` even slots, or None where the known ones follow no sequence.

    A known label that breaks the sequence is kept, since it may be a true exception, unless it is in `unsure`.
    """
    pairs = list(pairwise(sorted(known.items())))
    votes = Counter(
        (advance, stride)
        for advance in _ADVANCES
        for stride in _STRIDES
        for (first, a), (second, b) in pairs[:12]
        if _plain(advance(a, (second - first) * stride)) == _plain(b) != ""
    )
    if not votes or votes.most_common(1)[0][1] < 0.5 * min(len(pairs), 12):
        return None
    advance, stride = votes.most_common(1)[0][0]
    sound = {i for (i, a), (j, b) in pairs if _plain(advance(a, (j - i) * stride)) == _plain(b)}
    sound |= {j for (i, _), (j, _) in pairs if i in sound}
    labels = []
    for slot in range(count):
        nearest = min(sound, key=lambda index: abs(index - slot))
        expected = (advance(known[nearest], (slot - nearest) * stride) or "").rstrip("*")
        label = known.get(slot, "")
        misread = (
            slot not in sound
            and len(sound) > 3
            and not _OPEN_ENDED.search(label)
            and len(label) <= len(expected) + 1
            and (slot in unsure or (len(label) == 1 and label.isdigit() != expected.isdigit()))
        )
        labels.append(expected if misread and expected else label or expected)
    return labels
