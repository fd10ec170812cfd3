"""Numbers as charts print them: `1,200`, `1 200`, `1.200,5`, `−3`, `12%`, `$4.5M`, `200k`, `10⁻³`."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from math import floor, isfinite, log10
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-") | dict.fromkeys("\u00a0\u2009\u202f\u2007’'", " ") | {"％": "%"}
)
_POWERS = {
    **dict.fromkeys(["k", "K", "thousand", "tsd"], 3),
    **dict.fromkeys(["M", "mn", "mln", "mio", "mil", "million"], 6),
    **dict.fromkeys(["B", "bn", "bln", "mrd", "billion", "G"], 9),
    **dict.fromkeys(["T", "tn", "trn", "trillion"], 12),
    "万": 4,
    "亿": 8,
}
_MONEY_POWERS = {"m": 6, "b": 9}  # without a currency, "5m" may be metres or minutes
_CURRENCY = r"(?:[A-Z]{1,2})?[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF|Rs\.?)"
_NUMBER = re.compile(
    rf"""(?P<sign>[-+])?\ ?(?P<currency>{_CURRENCY})?\ ?(?P<late_sign>-)?
    (?P<digits>\d+(?:[.,]\d+|\ \d{{3}}(?!\d))*|[.,]\d+)
    (?:[eE](?P<e>[-+]?\d{{1,3}})|\ ?[×x·*]\ ?10\^(?P<times>[-+]?\d{{1,3}})|\^(?P<power>[-+]?\d{{1,3}}))?
    \ ?(?P<suffix>[%‰°$€£¥×]|°[CF]|[^\W\d][^\W\d]{{0,8}}(?:[ /][^\W\d]{{1,8}}|\ ?[$€£])?\.?)?""",
    re.VERBOSE | re.ASCII,
)
_ORDINALS = {"st", "nd", "rd", "th"}
_LONGEST = 40  # characters


class Number(NamedTuple):
    value: float  # scale words applied: 200000 for "200k"; 41.5 for "41.5%"
    unit: str = ""
    step: float = 1.0  # the worth of the last printed digit


@lru_cache(maxsize=8192)
def parse_number(text: str, decimal: DecimalMark = ".") -> Number | None:
    """Read one number. `decimal` settles only what the text leaves open, such as `1,200` and `1.200`."""
    if len(text) > _LONGEST:
        return None
    plain = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda run: "^" + run[0].translate(_SUPERSCRIPTS), text.translate(_PLAIN))
    plain = " ".join(plain.rstrip("*†").split())
    bracketed = plain[:1] == "(" and plain[-1:] == ")"
    scale_word = plain[-1:] if plain[-1:] in "万亿" else ""
    match = _NUMBER.fullmatch((plain[1:-1] if bracketed else plain).removesuffix(scale_word))
    digits = match and _without_grouping(match["digits"], decimal)
    if not match or not digits:
        return None
    suffix = scale_word or (match["suffix"] or "").removesuffix(".")
    if suffix.partition(" ")[0] in _ORDINALS:
        return None
    power, unit = _split_suffix(suffix, match["currency"] or "")
    amount = Decimal(digits).scaleb(power + int(match["e"] or match["times"] or 0))
    value, step = float(amount), float(Decimal(1).scaleb(int(amount.as_tuple().exponent)))
    if match["power"]:
        if digits not in ("10", "2"):  # any other base is a footnote mark
            return None
        value = step = float(Decimal(digits) ** int(match["power"]))
    if not isfinite(value):
        return None
    negative = bracketed or "-" in (match["sign"], match["late_sign"])
    return Number(-value + 0.0 if negative else value, unit, step)


def _split_suffix(suffix: str, currency: str) -> tuple[int, str]:
    word, _, rest = suffix.partition(" ")
    if word[-1:] in "$€£" and len(word) > 1:
        word, rest = word[:-1], word[-1]
    powers = _POWERS | _MONEY_POWERS if currency or rest in ("$", "€", "£") else _POWERS
    power = powers.get(word if len(word) == 1 else word.lower())
    return (0, currency or suffix) if power is None else (power, currency or rest)


def _without_grouping(digits: str, decimal: DecimalMark) -> str | None:
    """`1.200,5` as `1200.5`, or None where the groups are not those of a number."""
    groups = re.split("[., ]", digits)
    marks = re.findall("[., ]", digits)
    fraction = ""
    if marks and marks[-1] != " " and marks.count(marks[-1]) == 1:
        could_group = len(marks) == 1 and len(groups[1]) == 3 and 0 < len(groups[0]) <= 3 and groups[0][0] != "0"
        if not could_group or marks[-1] == decimal:
            fraction = "." + groups.pop()
            marks.pop()
    if marks:
        # Indian grouping has pairs before the last three digits.
        inner = {len(group) for group in groups[1:-1]}
        grouped = 0 < len(groups[0]) <= 3 and groups[0][0] != "0" and len(groups[-1]) == 3
        if len(set(marks)) > 1 or not grouped or not (inner <= {3} or (inner == {2} and marks[0] == ",")):
            return None
    return ("".join(groups) or "0") + fraction


def parse_multiplier(text: str) -> float | None:
    """The factor that a note such as `1e6`, `×10⁴` or `(x1000)` puts on an axis."""
    note = text.strip("() ")
    marked = note[:1] in "×x*·"
    number = parse_number(note[marked:].strip())
    if number is None or number.unit or number.value <= 0 or not (marked or re.match("1[eE]", note)):
        return None
    return number.value if number.value != 1 and log10(number.value) % 1 == 0 else None


def format_number(value: float) -> str:
    return f"{value + 0.0:.12g}"


def round_to(value: float, error: float) -> float:
    """`value` without the digits that are finer than its `error`."""
    return round(value, -floor(log10(error))) + 0.0 if error > 0 else value
