"""Asks matplotlib what a figure holds. It runs inside the sandbox, after the figure has been drawn."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import collections, container, patches
from matplotlib.colors import to_hex
from matplotlib.legend import Legend

Described = dict[str, Any]

_DAY = 86_400  # seconds


def describe_figure(figure: Any) -> Described:
    first, *others = figure.axes
    if others and (len(others) > 1 or not first.get_shared_x_axes().joined(first, others[0])):
        return {"problem": f"it has {len(figure.axes)} panels or colour bars; one plot can be aligned"}
    if first.name != "rectilinear" or first.images:
        return {"problem": "polar plots, 3D plots and images cannot be aligned"}
    if any(line.get_drawstyle() not in ("default", "steps-post") for axes in figure.axes for line in axes.lines):
        return {"problem": 'only steps with where="post" can be aligned'}
    legend = next(filter(None, [*(axes.get_legend() for axes in figure.axes), *figure.legends]), None)
    titles = [*(first.get_title(side) for side in ("center", "left", "right")), figure.get_suptitle()]
    downwards = -1 if first.yaxis_inverted() and _names(first.yaxis) else 1
    objects: list[Described] = [
        each | {"secondary": axes is not first} for axes in figure.axes for each in _objects(axes, downwards)
    ]
    if legend and not any(each.get("name") for each in objects):  # the names were given to the legend alone
        _name_by_legend([each for each in objects if each["kind"] != "whiskers"], legend)
    is_pie = any(each["kind"] == "wedges" for each in objects)
    return {
        "size": list(figure.get_size_inches()),
        "title": next(filter(None, titles), ""),
        "font": first.title.get_fontfamily()[0],
        "legend": legend and next((name for name, code in Legend.codes.items() if code == legend._loc), ""),
        "grid": any(line.get_visible() for line in first.get_ygridlines() + first.get_xgridlines()),
        "texts": sum("%" in text.get_text() or not is_pie for text in first.texts),
        "x": _axis(first.xaxis, 1),
        "y": _axis(first.yaxis, downwards),
        "y2": _axis(figure.axes[-1].yaxis, 1),
        "objects": objects,
    }


def _name_by_legend(objects: list[Described], legend: Any) -> None:
    """By the colours of its keys where they differ, and else in order."""
    names = [text.get_text() for text in legend.get_texts()]
    keys = [to_hex(key.get_facecolor()) if isinstance(key, patches.Patch) else "" for key in legend.legend_handles]
    by_color = dict(zip(keys, names, strict=False)) if len(set(keys)) == len(names) else {}
    for each, name in zip(objects, names, strict=False):
        each["name"] = by_color.get("".join(each["colors"][:1]), name)
        if each["kind"] == "wedges" and not "".join(each["labels"]):
            each["labels"] = names


def _ticks(axis: Any) -> list[tuple[float, str]]:
    ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
    return [(float(at), label.get_text()) for at, label in ticks]


def _is_dated(axis: Any) -> bool:
    return any(word in type(axis.get_major_formatter()).__name__ for word in ("Date", "TimeSeries"))


def _names(axis: Any) -> list[tuple[float, str]]:
    formatter = type(axis.get_major_formatter()).__name__
    if formatter not in ("StrCategoryFormatter", "FixedFormatter", "FuncFormatter"):
        return []
    ticks = _ticks(axis)
    are_words = not any(re.search(r"\d", label) for _, label in ticks)
    is_run = np.allclose(np.diff([at for at, _ in ticks]), 1)
    return ticks if (are_words or is_run) and any(label for _, label in ticks) else []


def _axis(axis: Any, sign: int) -> Described:
    labels = [(sign * at, label) for at, label in _names(axis)]
    shares = [float(m[1]) / at for at, text in _ticks(axis) if at and (m := re.fullmatch(r"(\d+\.?\d*) ?%", text))]
    facts = {"dates": _is_dated(axis), "percent": round(shares[-1]) if shares else 0, "labels": labels * (not shares)}
    return {"title": axis.get_label_text(), "log": axis.get_scale() == "log"} | facts


def _vertices(line: Any) -> Any:
    """pandas draws regular dates at the numbers of their periods."""
    points, given = line.get_xydata().copy(), np.ravel(line.get_xdata(orig=True))
    if len(given) and hasattr(given[0], "to_timestamp"):
        points[:, 0] = [period.to_timestamp().timestamp() / _DAY for period in given]
    return points


def _drawn(kind: str, artist: Any, rows: Any, colors: Any, **more: Any) -> Described:
    name = artist.get_label() or ""
    finite = [[float(value) for value in row] for row in rows if np.isfinite(row).all()]
    return {"kind": kind, "name": name * (name[:1] != "_"), "rows": finite, "colors": list(map(to_hex, colors))} | more


def _objects(axes: Any, sign: int) -> Iterator[Described]:
    """`sign` turns a downward axis of names upwards."""
    furniture, lenders = set(), {}
    for group in axes.containers:
        if isinstance(group, container.BarContainer):
            boxes = [(box.x0, box.x1, sign * box.y0, sign * box.y1) for box in (bar.get_bbox() for bar in group)]
            named = group if not group or (group.get_label() or "_")[0] != "_" else group[0]
            yield _drawn("rectangles", named, boxes, [bar.get_facecolor() for bar in group])
        elif isinstance(group, container.ErrorbarContainer):
            line, caps, stems = group.lines
            furniture |= set(caps)
            lenders[line] = group
            ends = [(*s[:, 0], *(sign * s[:, 1])) for stem in stems for s in stem.get_segments() if len(s)]
            yield _drawn("whiskers", group, ends, []) | {"name": ""}
    for each in axes.collections:
        if isinstance(each, collections.PathCollection):
            places, colors = np.asarray(each.get_offsets()) * (1, sign), [*each.get_facecolor(), *each.get_edgecolor()]
            yield _drawn("dots", each, places, colors[:1], marker="o", sizes=each.get_sizes().tolist())
        elif isinstance(each, collections.PolyCollection):
            corners = np.concatenate([path.vertices for path in each.get_paths()])
            heights = [(x, corners[corners[:, 0] == x, 1]) for x in np.unique(corners[:, 0])]
            yield _drawn("band", each, [(x, ys.min(), ys.max()) for x, ys in heights], each.get_facecolor()[:1])
    for line in axes.lines:
        if line not in furniture and line.get_transform() == axes.transData:  # not a rule across the plot
            yield _drawn(
                "dots" if line.get_linestyle() == "None" else "path",
                lenders.get(line, line),
                _vertices(line) * (1, sign),
                [line.get_color()],
                marker=str(line.get_marker()).replace("None", ""),
                dash=line.get_linestyle(),
                step=line.get_drawstyle() == "steps-post",
            )
    if wedges := [patch for patch in axes.patches if isinstance(patch, patches.Wedge)]:
        sizes, hole = [[w.theta2 - w.theta1] for w in wedges], 1 - (wedges[0].width or wedges[0].r) / wedges[0].r
        discs = [p.radius for p in axes.patches if isinstance(p, patches.Circle) and p.center == (0, 0)]
        hole = max([hole, *(radius / wedges[0].r for radius in discs)])  # a doughnut is often a pie under a disc
        labels = [wedge.get_label() for wedge in wedges]
        yield _drawn("wedges", axes, sizes, [w.get_facecolor() for w in wedges], labels=labels, hole=hole)
