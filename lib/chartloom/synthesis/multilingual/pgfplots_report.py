"""Turns the lines that pgfplots wrote about its axes and plots into a figure's objects."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from chartloom.code.latex_text import from_latex
from chartloom.code.scripts.attributes import DASHES, FONTS
from chartloom.errors import InputError
from chartloom.synthesis.multilingual.objects import EPOCH, DrawnAxis, DrawnFigure, DrawnObject

_TEX_FLOAT = re.compile(r"([012])Y(.*)\]")
_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)")
_POINTS_PER_INCH = 72.27


@dataclass
class _Plot:
    facts: dict[str, str] = field(default_factory=dict)
    secondary: bool = False  # it is in a second axis, laid over the first
    points: list[list[str]] = field(default_factory=list)  # x, y, and the error below and above


def figure_of(report: str) -> DrawnFigure:
    plots: list[_Plot] = []
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for line in report.splitlines():
        key, _, value = line.partition(" ")
        if key == "plot":
            plots.append(_Plot(secondary=bool(lists["axis"])))
        elif key in ("point", "slice"):
            plots[-1].points.append([part.strip() for part in value.split("|", 3)])
        elif key.startswith("plot."):
            plots[-1].facts[key.removeprefix("plot.")] = value.strip()
        else:
            lists[key].append(value.strip())
    if not lists["axis"] and plots:
        slices = [plot.points[0] for plot in plots]
        colors = [_color(plot.facts["fill"]) for plot in plots]
        rows, labels = [[float(each[0])] for each in slices], [from_latex(each[1]) for each in slices]
        return DrawnFigure(texts=1, objects=[DrawnObject(kind="wedges", rows=rows, labels=labels, colors=colors)])
    if len(lists["axis"]) not in (1, 2):
        raise InputError(f"it has {len(lists['axis'])} pgfplots axes; one, two overlaid, or a pgf-pie, can be aligned")
    x, y = (_axis(side, plots, lists) for side in "xy")
    names = iter(map(from_latex, lists["legend"]))
    tops: defaultdict[tuple[float, bool], float] = defaultdict(float)
    objects = [each for plot in plots for each in _objects(plot, next(names, ""), (x, y), tops)]
    sizes = [float(size.removesuffix("pt")) / _POINTS_PER_INCH for size in lists["size"]]
    return DrawnFigure(
        size=(sizes[0] + 1, sizes[1] + 0.5),
        title=from_latex(lists["title"][0]),
        font=FONTS["serif"].latex,
        legend="north east" if lists["legend"] else None,
        grid=bool(lists["grid"]),
        texts=sum(len(plot.points) for plot in plots if plot.facts["labelled"]),
        x=x,
        y=y,
        y2=DrawnAxis(title=from_latex(lists["ylabel"][-1])),
        objects=objects,
    )


def _number(text: str) -> float | None:
    if inner := _TEX_FLOAT.fullmatch(text):
        return float(inner[2]) * (-1 if inner[1] == "2" else 1)
    if day := _DATE.fullmatch(text):
        return (date(*map(int, day.groups())) - EPOCH).days
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) else None


def _axis(side: str, plots: list[_Plot], lists: dict[str, list[str]]) -> DrawnAxis:
    given = [point["xy".index(side)] for plot in plots for point in plot.points]
    names = [from_latex(label) for label in lists[f"{side}ticklabel"]]
    labels: list[tuple[float, str]] = []
    if lists[f"{side}symbolic"]:
        labels = list(enumerate(dict.fromkeys(map(from_latex, given))))
    elif names and len(places := sorted({n for text in given if (n := _number(text)) is not None})) == len(names):
        labels = list(zip(places, names, strict=True))
    return DrawnAxis(
        title=from_latex(lists[f"{side}label"][0]),
        log=bool(lists[f"{side}log"]),
        labels=labels,
        dates=any(map(_DATE.fullmatch, given)),
    )


def _place(text: str, axis: DrawnAxis, is_symbolic: bool) -> float | None:
    return next((at for at, label in axis.labels if label == from_latex(text)), None) if is_symbolic else _number(text)


def _objects(
    plot: _Plot, name: str, axes: tuple[DrawnAxis, DrawnAxis], tops: dict[tuple[float, bool], float]
) -> list[DrawnObject]:
    facts, rows, whiskers = plot.facts, [], []
    handler = facts["handler"]
    is_sideways, is_bar = "xbar" in handler, "bar" in handler
    is_area = not is_bar and bool(facts["closed"])
    for point in plot.points:
        x, y = (_place(t, axis, bool(facts[f"{s}symbolic"])) for t, axis, s in zip(point, axes, "xy", strict=False))
        if x is None or y is None:
            continue
        place, value = (y, x) if is_sideways else (x, y)
        start = tops[place, is_bar and value < 0] if facts["stacked"] else 0
        tops[place, is_bar and value < 0] = end = start + value
        reach = [place - 0.4, place + 0.4, start, end]
        rows.append(
            (reach[2:] + reach[:2] if is_sideways else reach) if is_bar else [x, start, end] if is_area else [x, end]
        )
        below, above = (_number(text) or 0 for text in point[2:])
        whiskers += [[place, place, end - below, end + above]] * bool((below or above) and not is_sideways)
    if "interval" in handler and not is_sideways:  # each bar reaches to the next point, and the last only ends one
        rows = [[row[0] + 0.4, after[0] + 0.4, *row[2:]] for row, after in pairwise(rows)]
    drawn = DrawnObject(
        secondary=plot.secondary,
        kind="rectangles" if is_bar else "band" if is_area else "dots" if "discard" in handler else "path",
        name=name,
        colors=[_color(facts.get("fill" if (is_bar or is_area) and "fill" in facts else "color", "000000"))],
        rows=rows,
        marker=facts["mark"],
        dash=next(
            (
                names.latex
                for names in DASHES.values()
                if re.search(rf"[ ,]{names.latex} ?(,|$)", "," + facts["options"])
            ),
            "",
        ),
        step="constant" in handler,
    )
    return [drawn, DrawnObject(kind="whiskers", rows=whiskers)]


def _color(code: str) -> str:
    return f"#{code}"
