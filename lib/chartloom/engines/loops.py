"""Tells a reply that repeats itself from one that is merely long."""

from __future__ import annotations

import re

_PROBE = 24  # characters at the end, whose earlier places suggest the period
_PERIODS_TRIED = 8
_REPEATS = 4
_SHORT_LOOP = 200  # characters
_LONG_LOOP = 4000  # real data repeats too, as a row of nulls does, but hardly for this long
_WORD = re.compile(r"[^\W\d_]{2,}")
_PROSE_WORDS = 3
_CODE = re.compile(r'[{}\[\]]|", *"|null,')


def ends_in_loop(text: str) -> bool:
    """For a reply that reached its limit: whether that is why."""
    return bool(_repeated_end(text, _SHORT_LOOP))


def is_stuck(text: str) -> bool:
    """For a reply that is still being written: whether to give it up now."""
    unit = _repeated_end(text, _SHORT_LOOP)
    is_prose = len(_WORD.findall(unit)) >= _PROSE_WORDS and not _CODE.search(unit * 2)
    return is_prose or bool(unit and _repeated_end(text, _LONG_LOOP))


def _repeated_end(text: str, length: int) -> str:
    """The piece of which the last `length` characters or more are copies, or ""."""
    end = len(text) - 1
    for _ in range(_PERIODS_TRIED):
        start = text.rfind(text[-_PROBE:], 0, end)
        if start < 0:
            break
        period = len(text) - _PROBE - start
        run = text[-max(length, _REPEATS * period) :]
        if len(run) >= max(length, _REPEATS * period) and run[period:] == run[:-period]:
            return text[-period:]
        end = start + _PROBE - 1
    return ""
