"""Legends: aligned names, each beside a key that looks like its series."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import inf

import numpy as np

from chartloom.chart.numbers import parse_number
from chartloom.reading.grouping import BoxIndex, linked
from chartloom.reading.layout.keys import LegendEntry, entry_of
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.looks import SAME, Look, is_grey
from chartloom.scene import Box, Line, Rect, Scene, Shape, Text

_KEY_WIDTH = 7.0
_KEY_HEIGHT = 2.7
_ROW_PITCH = 3.6
_COLUMN_GAP = 9.0
_MOST_ENTRIES = 300
_LEAST_SIZE = 0.62  # of one name in a legend to another


@dataclass(frozen=True, eq=False)
class Legend:
    entries: tuple[LegendEntry, ...]
    frame: tuple[Shape, ...] = ()

    @cached_property
    def box(self) -> Box:
        return Box.around([entry.box for entry in self.entries] + [shape.box for shape in self.frame])

    @property
    def shapes(self) -> list[Shape]:
        return [shape for entry in self.entries for shape in entry.shapes] + list(self.frame)

    @property
    def texts(self) -> list[Text]:
        return [text for entry in self.entries for text in entry.texts]


def legend_candidates(scene: Scene) -> list[Legend]:
    """Groups of names that have something key-like beside them, the likeliest first."""
    texts = [text for text in scene.texts if abs(text.angle) < 10]
    if not texts:
        return []
    largest = max(text.size for text in texts)
    small = [s for s in scene.shapes if s.box.width <= _KEY_WIDTH * largest and s.box.height <= _KEY_HEIGHT * largest]
    shapes, others = BoxIndex([shape.box for shape in small]), BoxIndex([text.box for text in scene.texts])
    groups = []
    for after in (False, True):
        entries = [entry for text in texts if (entry := entry_of(text, after, small, shapes, others, scene.pixel))]
        near = BoxIndex([entry.key for entry in entries[:_MOST_ENTRIES]])
        pairs = [
            (i, j)
            for i, entry in enumerate(entries[:_MOST_ENTRIES])
            for j in near.meeting(entry.key.grown(inf, _ROW_PITCH * entry.texts[0].size / _LEAST_SIZE))
            if j > i and _neighbours(entry, entries[j])
        ]
        groups += linked(entries, pairs)
    lines = BoxIndex([text.box for text in texts])
    return [Legend(tuple(_continued(group, texts, lines))) for group in sorted(groups, key=_merit, reverse=True)]


def is_unmistakable(legend: Legend) -> bool:
    """Equal keys in different colours make a legend even of names that count evenly, such as years."""
    entries = legend.entries
    em = entries[0].texts[0].size
    sizes = [(entry.key.width, entry.key.height) for entry in entries]
    equal = all(abs(width - sizes[0][0]) < 0.25 * em and width > 0.35 * em for width, _ in sizes)
    return (
        len(entries) > 1
        and equal
        and not _are_bars(entries)
        and not entries[0].after
        and _distinct(entries, SAME / 2) > max(1, 0.55 * len(entries))
    )


def _are_bars(entries: Sequence[LegendEntry]) -> bool:
    """Short bars with their values look like keys with names, but differ in length or touch."""
    em = entries[0].texts[0].size
    keys = [entry.key for entry in entries if entry.patch and isinstance(entry.shapes[0], Rect)]
    if not keys or sum(bool(parse_number(entry.name)) for entry in entries) <= len(entries) / 2:
        return False
    are_squares = all(abs(side - keys[0].width) < 0.1 * em for key in keys for side in (key.width, key.height))
    if are_squares and _distinct(entries, SAME) == len(entries):
        return False
    touch = any(first.distance(second) < 0.15 * em for first, second in combinations(keys, 2))
    return touch or max(key.width for key in keys) > min(key.width for key in keys) + 0.1 * em


def _distinct(entries: Sequence[LegendEntry], apart: float) -> int:
    return sum(all(entry.look.distance(other.look) > apart for other in entries[:i]) for i, entry in enumerate(entries))


def choose_legends(
    candidates: Sequence[Legend], ticks: Collection[Text], plots: Sequence[Box], scene: Scene
) -> list[Legend]:
    legends: list[Legend] = []
    used: set[Text | Shape] = set(ticks)
    for candidate in candidates:
        entries = tuple(entry for entry in candidate.entries if not used.intersection((*entry.texts, *entry.shapes)))
        if len(entries) > len(candidate.entries) / 2:
            legend = _framed(Legend(entries), scene)
            if _is_legend(legend, plots):
                legends.append(legend)
                used.update(legend.texts, legend.shapes)
    return legends


def _merit(group: list[LegendEntry]) -> tuple[int, float]:
    gaps = [entry.key.distance(entry.texts[0].box) / entry.texts[0].size for entry in group]
    return len(group), -sum(gaps) / len(gaps) - 2 * group[0].after


def _neighbours(first: LegendEntry, second: LegendEntry) -> bool:
    a, b = first.texts[0], second.texts[0]
    em = max(a.size, b.size)
    if min(a.size, b.size) < _LEAST_SIZE * em or set(first.shapes) & set(second.shapes):
        return False
    down = abs(first.key.mid(1) - second.key.mid(1))
    if down < 0.3 * em:
        return -0.2 * em < -first.box.overlap(second.box, 0) <= _COLUMN_GAP * em + abs(a.box.width - b.box.width)
    edges = abs(a.box.right - b.box.right) if first.after else abs(a.box.left - b.box.left)
    near_edge = Box.low if first.after else Box.high  # data that touches a key lengthens it at the other end
    keys = min(abs(edge(first.key, 0) - edge(second.key, 0)) for edge in (Box.mid, near_edge)[: 1 + first.look.stroked])
    if edges <= 0.4 * em and keys <= 0.5 * em:
        return down <= _ROW_PITCH * em
    # The rows of a centred legend do not line up.
    same_key = abs(first.key.width - second.key.width) + abs(first.key.height - second.key.height) < 0.3 * em
    worded = parse_number(a.content) is None and parse_number(b.content) is None
    return (
        down <= 2 * em
        and same_key
        and worded
        and first.box.overlap(second.box, 0) > 0
        and first.look.distance(second.look) > SAME
    )


def _continued(entries: list[LegendEntry], texts: Sequence[Text], index: BoxIndex) -> list[LegendEntry]:
    """Add the further lines of wrapped names, and keep one entry for each key."""
    by_key: dict[Shape, LegendEntry] = {}
    for entry in sorted(entries, key=lambda entry: entry.texts[0].box.top):
        by_key.setdefault(entry.shapes[0], entry)
    heads = {entry.texts[0] for entry in by_key.values()}
    whole: list[LegendEntry] = []
    for entry in by_key.values():
        lines = list(entry.texts)
        head = lines[0]
        row = [texts[i] for i in index.meeting(head.box.grown(inf, head.size))]
        margin = Box.at(head.box.left, 0).grown(2 * head.size, inf)
        column = [texts[i] for i in index.meeting(margin) if texts[i].box.left > margin.left]
        for text in sorted(row, key=lambda text: text.box.left):  # the rest of a name that a wide space has parted
            last = lines[-1]
            if (
                text not in heads
                and not entry.after
                and abs(text.box.mid(1) - last.box.mid(1)) < 0.35 * last.size
                and 0 <= text.box.left - last.box.right < 1.4 * last.size
            ):
                lines.append(text)
        last = lines[0]
        for text in sorted(column, key=lambda text: text.box.top):
            pitch = (text.box.mid(1) - last.box.mid(1)) / last.size
            if (
                abs(text.box.left - last.box.left) < 0.35 * last.size
                and 0.6 < pitch < 1.5
                and 0.7 < text.size / last.size < 1.3
            ):
                if text in heads:
                    break
                lines.append(last := text)
        below = len([line for line in lines if line.box.top > entry.key.mid(1)])
        for text in sorted(column, key=lambda text: -text.box.top):  # the key may be level with the middle of its name
            pitch = (lines[0].box.mid(1) - text.box.mid(1)) / text.size
            is_above = below and 0.6 < pitch < 1.4 and abs(text.box.left - lines[0].box.left) < 0.35 * text.size
            if is_above and text not in heads and not any(text in other.texts for other in whole):
                lines.insert(0, text)
                below -= 1
        whole.append(replace(entry, texts=tuple(lines)))
    return sorted(whole, key=lambda entry: (round(entry.key.mid(1) / entry.texts[0].size), entry.key.left))


def _framed(legend: Legend, scene: Scene) -> Legend:
    box, em = legend.box, legend.entries[0].texts[0].size
    outer = Box(box.left - 2.5 * em, box.top - 3 * em, box.right + 2.5 * em, box.bottom + 1.5 * em)
    inner = box.grown(-0.2 * em)
    own = set(legend.shapes)
    nearby = [shape for shape in scene.shapes if outer.contains(shape.box) and shape not in own]
    frame = [
        shape
        for shape in nearby
        if shape.box.contains(inner) and not (isinstance(shape, Line) and len(shape.points) > 6)
    ]
    rim = [
        (shape, dim)
        for shape in nearby
        if (dim := straight_dim(shape, em)) is not None
        and is_grey(shape.paint.color)
        and shape.box.overlap(inner, 1 - dim) < 0
    ]
    sides = [shape for shape, dim in rim if shape.box.overlap(box, dim) > 0.9 * box.size(dim)]
    if len(sides) > 1:  # grid lines that cross the frame break its other sides into pieces
        whole, pen = Box.around(side.box for side in sides).grown(0.2 * em), Look(sides[0].paint)
        sides += [s for s, _ in rim if s not in sides and whole.contains(s.box) and Look(s.paint).distance(pen) < SAME]
    return replace(legend, frame=(*frame, *sides))


def _is_legend(legend: Legend, plots: Sequence[Box]) -> bool:
    entries = legend.entries
    em = entries[0].texts[0].size
    outside = not any(plot.holds(*legend.box.center) for plot in plots)
    if all(
        straight_dim(shape, em) is not None and shape.box.width < 0.9 * em
        for entry in entries
        for shape in entry.shapes
    ):
        return False  # tick marks
    if (
        any(
            sum(plot.holds(*e.key.center) != plot.holds(*e.texts[0].box.center) for e in entries) >= len(entries) / 2
            for plot in plots
        )
        and not legend.frame
    ):
        return False  # marks at the edge of the plot, with whatever is printed beside it
    if len(entries) == 1:
        entry = entries[0]
        keyed = entry.look.stroked and entry.key.width > em and entry.key.height < 1.2 * em
        box = legend.box
        close = any(
            box.distance(plot) < 3 * em
            or (box.distance(plot) < 10 * em and min(abs(box.mid(d) - plot.mid(d)) for d in (0, 1)) < 3 * em)
            for plot in plots
        )
        return (
            not entry.after
            and parse_number(entry.name) is None
            and ((bool(legend.frame) and not outside) or (close and (keyed or outside)))
        )
    if _are_bars(entries):
        return False
    if entries[0].after and not all(
        entry.look.stroked or (entry.key.width < 1.3 * em and abs(entry.key.width - entries[0].key.width) < 0.15 * em)
        for entry in entries
    ):
        return False  # category labels with their bars
    distinct = _distinct(entries, SAME if entries[0].after else 2)
    if all(parse_number(entry.name) for entry in entries) and not legend.frame and not outside:
        return distinct == len(entries) and len({round(entry.key.width / em * 3) for entry in entries}) == 1
    sized = max(entry.key.height for entry in entries) > 1.5 * min(entry.key.height for entry in entries)  # bubbles
    lined_up = (
        len({round(entry.key.mid(1) / em * 2) for entry in entries}) < len(entries)
        or np.ptp([entry.key.mid(0) for entry in entries]) < 0.6 * em
        or (np.ptp([entry.key.left for entry in entries]) < 0.2 * em and distinct == len(entries) > 2)
    )
    return bool(
        lined_up and (distinct > len(entries) / 2 or legend.frame or (outside and sized and not entries[0].after))
    )
