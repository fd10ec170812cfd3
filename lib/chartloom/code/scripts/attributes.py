"""What each language calls the same look. Writing a script reads these maps forwards, and aligning one backwards."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from chartloom.chart.style import Dash, Legend, Marker


class Names(NamedTuple):
    python: str
    r: str
    latex: str


MARKERS: dict[Marker, Names] = {
    "none": Names("", "NA", "none"),
    "circle": Names("o", "16", "*"),
    "square": Names("s", "15", "square*"),
    "triangle": Names("^", "17", "triangle*"),
    "diamond": Names("D", "18", "diamond*"),
}
DASHES: dict[Dash, Names] = {
    "solid": Names("-", "solid", "solid"),
    "dashed": Names("--", "dashed", "dashed"),
    "dotted": Names(":", "dotted", "dotted"),
    "dashdot": Names("-.", "dotdash", "dashdotted"),
}
FONTS: dict[str, Names] = {
    "sans-serif": Names("sans-serif", "sans", r"\sffamily"),
    "serif": Names("serif", "serif", r"\rmfamily"),
    "monospace": Names("monospace", "mono", r"\ttfamily"),
}
# For ggplot2, a side or else a corner's place in the panel. For TikZ, the legend's anchor.
LEGENDS: dict[Legend, Names] = {
    "top": Names("lower center", "top", "south"),
    "bottom": Names("outside lower center", "bottom", "north"),
    "right": Names("outside center right", "right", "west"),
    "upper left": Names("upper left", "0.02, 0.98", "north west"),
    "upper right": Names("upper right", "0.98, 0.98", "north east"),
    "lower left": Names("lower left", "0.02, 0.02", "south west"),
    "lower right": Names("lower right", "0.98, 0.02", "south east"),
    "none": Names("", "none", ""),
}

Look = TypeVar("Look")


def look_named(name: str, language: str, looks: Mapping[Look, Names], otherwise: Look) -> Look:
    return next((look for look, names in looks.items() if getattr(names, language) == name), otherwise)
