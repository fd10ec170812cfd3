"""How much room text takes, in ems. An SVG seldom carries its fonts, so Helvetica's measures stand in for them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_HELVETICA = {
    0.19: "'",
    0.222: "ijl‘’",
    0.278: " !,./:;I[\\]ft|\xa0·",
    0.333: '()-`r{}“”"⁰¹²³⁴⁵⁶⁷⁸⁹⁻',
    0.4: "*°",
    0.5: "Jcksvxyz^",
    0.584: "+<=>~−×±",
    0.611: "FTZ",
    0.667: "&ABEKPSVXY",
    0.722: "CDHNRUw",
    0.778: "GOQ",
    0.833: "Mm",
    0.889: "%",
    0.944: "W",
    1.0: "@—…",
    0.0: "\u200b",
}
_ADVANCES = {letter: width for width, letters in _HELVETICA.items() for letter in letters}
USUAL_ADVANCE, MONOSPACED_ADVANCE = 0.556, 0.6  # the first is that of digits and most small letters
SIDE_BEARING = 0.04
_LOW, _DESCENDING = frozenset("acegmnopqrsuvwxyz.,:;-−–+=× "), frozenset("gjpqy()[]{}|@")


def advance(letter: str, family: str, weight: str) -> float:
    stretch = _stretch(family, weight)
    return _advance(letter) * stretch if stretch else MONOSPACED_ADVANCE


def ink_height(content: str) -> tuple[float, float]:
    """How far the ink reaches above the baseline and below it."""
    return 0.53 if _LOW.issuperset(content) else 0.72, 0.0 if _DESCENDING.isdisjoint(content) else 0.21


@lru_cache(maxsize=4096)
def _advance(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0.0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return _ADVANCES.get(unicodedata.normalize("NFD", letter)[0], USUAL_ADVANCE)


@lru_cache(maxsize=64)
def _stretch(family: str, weight: str) -> float:
    """The width of a family as a multiple of Helvetica's; 0 for a monospaced one."""
    first = family.lower().partition(",")[0]
    if re.search("mono|courier|consolas", first):
        return 0.0
    widths = {"narrow|condensed": 0.82, "verdana|dejavu|vera": 1.13, "times|calibri|carlito|^serif": 0.9, "": 1.0}
    bold = 1.06 if weight in ("bold", "bolder", "600", "700", "800", "900") else 1.0
    return bold * next(width for names, width in widths.items() if re.search(names, first))
