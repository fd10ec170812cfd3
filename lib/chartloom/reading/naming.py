"""Gathers marks into series, and names them from a legend or from labels beside them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.chart.numbers import parse_number
from chartloom.reading.geometry import distances_to_path
from chartloom.reading.grouping import alike, cheapest_pairs
from chartloom.reading.layout.keys import LegendEntry
from chartloom.reading.looks import MATCH, SAME, Look, is_grey, shown, tint_distance
from chartloom.reading.marks.bars import Bars
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.scene import Box, Text

_WRONG_KEY = 12.0  # added where a line is matched to a patch, or the reverse
_MOST_LOOKS = 40  # beyond this, colour encodes a value rather than a series


def bar_traces(bars: Bars, pixel: float) -> list[Trace]:
    by_look: dict[Look, list[Datum]] = defaultdict(list)
    for bar in bars.bars:
        by_look[bar.look].append(bar.datum)
    return merge_alike([Trace("bar", look, data) for look, data in by_look.items()], pixel)


def merge_alike(traces: Sequence[Trace], pixel: float) -> list[Trace]:
    if len(traces) > 50 * _MOST_LOOKS:
        return [merged(traces)]

    def same(first: Trace, second: Trace) -> bool:
        return first.look.distance(second.look) <= (SAME if pixel or first.look.paint.texture else 1.5)

    return [merged(group) for group in alike(traces, same)]


def merged(traces: Sequence[Trace]) -> Trace:
    largest = max(traces, key=lambda trace: len(trace.data))
    return replace(largest, data=[datum for trace in traces for datum in trace.data])


def key_distance(trace: Trace, entry: LegendEntry) -> float:
    distance = min(look.distance(entry.look) for look in (trace.look, trace.edge) if look)
    if trace.mark == "line":
        return distance + _WRONG_KEY * (not entry.look.stroked) + 3 * (bool(trace.look.form) != bool(entry.look.form))
    return distance + _WRONG_KEY * entry.look.stroked * (trace.mark != "scatter" or not entry.look.form)


def name_from_legend(
    traces: Sequence[Trace], entries: Sequence[LegendEntry], pixel: float
) -> tuple[list[Trace], list[LegendEntry]]:
    """The series in the legend's order, and the entries that found none."""
    limit = MATCH if pixel else MATCH / 1.5
    costs = {(i, j): key_distance(trace, entry) for i, trace in enumerate(traces) for j, entry in enumerate(entries)}
    # Of two equally good matches, a longer series is the likelier, and keys follow the painting order.
    ranked = [
        (cost + 4 / (1 + _size(traces[i])) + 1e-3 * (i + j), i, j) for (i, j), cost in costs.items() if cost <= limit
    ]
    owners = dict(_best_pairs(ranked, limit) if pixel and len(ranked) > 1 else cheapest_pairs(ranked))
    for cost, i, j in sorted(ranked):  # several shades of one series
        kin = [traces[k].mark for k, entry in owners.items() if entry == j]
        if (
            i not in owners
            and traces[i].mark in kin
            and traces[i].mark in ("bar", "scatter")
            and cost <= (limit if pixel else SAME)
        ):
            owners[i] = j
    for i, j in owners.items():
        if traces[i].edge and entries[j].look.stroked:  # the lines are the data, and the shading between them is not
            traces[i].mark, traces[i].stacked, traces[i].floor = "line", False, None
            for datum in traces[i].data:
                datum.start = None
    named = [
        replace(merged(own), name=entry.name)
        for j, entry in enumerate(entries)
        if (own := [traces[i] for i in sorted(owners) if owners[i] == j])
    ]
    unnamed = [trace for i, trace in enumerate(traces) if i not in owners]
    return named + unnamed, [entry for j, entry in enumerate(entries) if j not in owners.values()]


def _best_pairs(costs: Sequence[tuple[float, int, int]], limit: float) -> list[tuple[int, int]]:
    """Colours from a picture are all a little off, so the matching that is best overall beats the greedy one."""
    from scipy.optimize import linear_sum_assignment

    gains = np.zeros((max(i for _, i, _ in costs) + 1, max(j for _, _, j in costs) + 1))
    for cost, i, j in costs:
        gains[i, j] = (limit + 10) ** 2 - cost**2
    return [
        (int(i), int(j)) for i, j in zip(*linear_sum_assignment(gains, maximize=True), strict=True) if gains[i, j] > 0
    ]


def _size(trace: Trace) -> int:
    return len(trace.path) if trace.traced and trace.path is not None else len(trace.data)


def _main_kinds(dots: Sequence[Trace]) -> list[Trace]:
    """Overlaps and grid lines change how a few markers look in a picture: those join the series most like them."""
    total = sum(len(trace.data) for trace in dots)
    groups: list[list[Trace]] = []
    for trace in sorted(dots, key=lambda trace: -len(trace.data)):
        look = replace(trace.look, diluted=True)
        nearest = min(groups, key=lambda group: look.distance(group[0].look), default=None)
        if nearest and look.distance(nearest[0].look) < (MATCH if len(trace.data) <= max(2, total / 8) else 2 * SAME):
            nearest.append(trace)
        else:
            groups.append([trace])
    return [merged(group) for group in groups]


def regroup_unnamed(traces: Sequence[Trace], traced: bool) -> list[Trace]:
    """Without a legend, colour may only decorate: bars then form series by their rank within a category."""
    bars = [trace for trace in traces if trace.mark in ("bar", "histogram") and not trace.name]
    dots = [trace for trace in traces if trace.mark == "scatter" and not trace.name]
    others = [trace for trace in traces if trace not in bars and trace not in dots]
    dots = _main_kinds(dots) if traced else dots
    if len(dots) > _MOST_LOOKS // 4 or all(len(trace.data) == 1 for trace in dots):
        dots = [merged(dots)] if dots else []
    by_category: dict[str | None, list[tuple[Datum, Trace]]] = defaultdict(list)
    for trace in bars:
        for datum in trace.data:
            by_category[datum.x].append((datum, trace))
    depth = max(map(len, by_category.values()), default=0)
    repeats = any(max(Counter(datum.x for datum in trace.data).values()) > 1 for trace in bars)
    if len(bars) > depth or repeats:
        ranks: list[list[Trace]] = [[] for _ in range(depth)]
        for members in by_category.values():
            members.sort(key=lambda member: (round(member[0].place), member[0].box.mid(0), -member[0].box.mid(1)))
            for rank, (datum, trace) in enumerate(members):
                ranks[rank].append(replace(trace, data=[datum]))
        bars = [merged(rank) for rank in ranks]
    return bars + others + dots


def text_blocks(texts: Sequence[Text], ragged: bool = False) -> list[list[Text]]:
    """Lines of one colour that are set close under one another."""
    blocks: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box.top):
        for block in blocks:
            last = block[-1]
            lined_up = (
                min(abs(edge(text.box, 0) - edge(last.box, 0)) for edge in (Box.low, Box.mid, Box.high))
                < 0.6 * last.size
            )
            close = 0.5 < (text.box.mid(1) - last.box.mid(1)) / max(last.size, text.size) < 1.5
            if close and (
                text.box.overlap(last.box, 0) > 0
                if ragged
                else lined_up and tint_distance(text.color, last.color) < MATCH
            ):
                block.append(text)
                break
        else:
            blocks.append([text])
    return blocks


def name_from_labels(traces: Sequence[Trace], texts: Sequence[Text], box: Box, em: float, dim: int) -> list[Text]:
    """Name series from words at the ends of lines, along them in their colour, or over stacked bars."""
    unnamed = [trace for trace in traces if not trace.name]
    zone = box.grown(12 * em, 4 * em)
    words = [
        t
        for t in texts
        if zone.holds(*t.box.center) and abs(t.angle) < 45 and (parse_number(t.content) is None or _is_year(t))
    ]
    if len(words) > 200 or not unnamed or (len(unnamed) == 1 and unnamed[0].mark != "line"):
        return []
    best: tuple[list[list[Text]], list[tuple[int, int]]] = ([], [])
    for blocks in (text_blocks(words), [[word] for word in words]):
        costs = [
            (cost, i, j)
            for i, trace in enumerate(unnamed)
            for j, block in enumerate(blocks)
            if (cost := _label_cost(trace, block, box, em, dim, len(unnamed) == 1)) is not None
        ]
        pairs = cheapest_pairs(costs)
        if len(pairs) > len(best[1]):
            best = blocks, pairs
    blocks, pairs = best
    if len(pairs) < 0.6 * len(unnamed):
        return []
    for i, j in pairs:
        unnamed[i].name = " ".join(text.content for text in blocks[j])
    return [text for _, j in pairs for text in blocks[j]]


def _is_year(text: Text) -> bool:
    return len(text.content) == 4 and text.content[:2] in ("19", "20")


def _label_cost(trace: Trace, block: list[Text], plot: Box, em: float, dim: int, alone: bool) -> float | None:
    box = Box.around(text.box for text in block)
    color = block[0].color
    tinted = not is_grey(color) and tint_distance(color, shown(trace.look.paint)) < 0.8 * MATCH
    if not is_grey(color) and max(color) > 130 and not tinted and trace.mark == "line":
        return None
    if trace.mark in ("line", "area") and trace.path is not None:
        end = trace.path[trace.path[:, 0].argmax()]
        at_end = (
            box.distance(Box.at(*end)) / em + abs(box.mid(1) - end[1]) / em if box.right > end[0] - 2 * em else np.inf
        )
        rim = np.array([(x, y) for x in (box.left, box.mid(0), box.right) for y in (box.top, box.bottom)])
        beside = float(distances_to_path(rim, trace.path).min()) / em if plot.grown(em).holds(*box.center) else np.inf
        if trace.mark == "area":
            top = float(np.interp(box.mid(0), *trace.path.T))
            floor = plot.bottom if trace.floor is None else float(np.interp(box.mid(0), *trace.floor.T))
            beside = 0.0 if top < box.mid(1) < floor and box.left < end[0] + 2 * em else np.inf
        cost = min(at_end, np.inf if alone and not tinted else beside + 1.5)
        return cost - 3 * tinted if cost <= (7 if tinted else 3) else None
    if trace.mark == "bar":
        # Horizontal stacks are headed above their first row, and vertical ones named beside their last column.
        outer = (max if dim else min)(trace.data, key=lambda datum: datum.place).box
        gap = box.left - outer.right if dim else outer.top - box.bottom
        if (
            -0.2 * em <= gap <= 3 * em
            and box.overlap(outer, dim) > -em
            and box.size(dim) < 1.1 * plot.size(dim)
            and len(block) < 4
        ):
            return abs(box.mid(dim) - outer.mid(dim)) / em / 3 + gap / em - 3 * tinted
    return None
