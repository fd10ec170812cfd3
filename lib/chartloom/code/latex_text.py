"""Text in LaTeX, both ways. What is written is typeset as it stands, and is never run as a command."""

from __future__ import annotations

import re
import unicodedata

PREAMBLE = r"""\documentclass[border=6pt]{standalone}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{pgfplots}
\pgfplotsset{compat=1.18}
"""

_NAMED = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater",
    "|": "textbar", '"': "textquotedbl", "'": "textquotesingle", "`": "textasciigrave", "−": "textminus",
}  # fmt: skip
_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon
    phi chi psi omega"""
_MATH = {chr(0x3B1 + place): name for place, name in enumerate(_GREEK.split()) if name != "-"} | {
    "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi",
    "Ω": "Omega", "≤": "leq", "≥": "geq", "≈": "approx", "≠": "neq", "∞": "infty", "′": "prime",
}  # fmt: skip
_SPELLED = (
    {sign: "\\" + sign for sign in "%_&#${}"}
    | {sign: f"\\{name}{{}}" for sign, name in _NAMED.items()}
    | {sign: f"$\\{name}$" for sign, name in _MATH.items()}
    | {sign: f"\\textsubscript{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {sign: f"\\textsuperscript{{{plain}}}" for sign, plain in zip("⁰⁴⁵⁶⁷⁸⁹⁻", "0456789-", strict=True)}
)
# What pdflatex takes as it is, with T1 fonts: nearly all of Latin-1 and Latin Extended-A, and common signs.
_BEYOND_PDFLATEX = re.compile(r"[^\n -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’‚“”„†‡•…‰‹›€₦₩₫₱℃№™←↑→↓]")
_ACCENTS = dict(
    zip("'`^\"~=.cvuHr", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u030a", strict=True)
)
_READ = {name: sign for sign, name in (_NAMED | _MATH).items()} | {
    "times": "×", "pm": "±", "circ": "°", "textdegree": "°", "euro": "€", "texteuro": "€", "pounds": "£", "ss": "ß",
    "le": "≤", "ge": "≥", "cdot": "·", "textendash": "–", "textemdash": "—", "ldots": "…", "quad": " ", "o": "ø",
}  # fmt: skip
_TOKEN = re.compile(
    r"""\\(?P<accent>['`^"~=.]|[cvuHr](?![a-zA-Z]))\s*\{?(?P<letter>[a-zA-Z])\}?"""
    r"|\\(?P<name>[a-zA-Z@]+)\s*|\\(?P<sign>.)|(?P<dash>-{2,3})|[{}$^_~]"
)


def to_latex(text: str) -> str:
    spelled = "".join(_SPELLED.get(sign, sign) for sign in text.strip())
    return re.sub(r"([-,])(?=\1)", r"\1{}", spelled).replace("\n", r"\\{}")  # TeX joins -- and ,, into one sign


def beyond_pdflatex(script: str) -> list[str]:
    return sorted(set(_BEYOND_PDFLATEX.findall(script)))


def from_latex(source: str) -> str:
    """What a label shows, without its markup."""
    return " ".join(unicodedata.normalize("NFC", _TOKEN.sub(_shown, source)).split())


def _shown(token: re.Match[str]) -> str:
    if token["accent"]:
        return token["letter"] + _ACCENTS[token["accent"]]
    if token["sign"]:
        return token["sign"] if token["sign"] in "%_&#${}" else " "
    if token["dash"]:
        return "–" if len(token["dash"]) == 2 else "—"
    return _READ.get(token["name"], "") if token["name"] else " " * (token[0] == "~")
