"""Where marks stand along the category direction, and how far apart."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from chartloom.reading.grouping import chains
from chartloom.reading.layout.plot import Plot
from chartloom.reading.marks.traces import Trace

_TOUCHING = 0.88  # of the period, filled by a histogram's bins
_MOST_SLOTS = 2000


def bar_groups(bars: Sequence[Trace], dim: int) -> tuple[list[float], float]:
    """The centre of each category's bars, and the distance between categories."""
    thickness = median(datum.box.size(dim) for trace in bars for datum in trace.data)
    columns = chains(
        [(datum.place, rank) for rank, trace in enumerate(bars) for datum in trace.data],
        lambda c: c[0],
        0.25 * thickness,
    )
    centres = [column[0][0] for column in columns]
    if len(centres) == 1:
        return centres, 2 * thickness
    gaps = [b - a for a, b in pairwise(centres)]
    repeats = [
        b - a for trace in bars for a, b in pairwise(sorted(d.place for d in trace.data)) if b - a > 0.25 * thickness
    ]
    tight = min(gaps)
    period = float(np.quantile(repeats, 0.3)) if repeats else median(gaps)
    stacked_only = len({column[0][1] for column in columns}) == 1 or (
        median(map(len, columns)) > 1.5 and max(gaps) < 1.25 * tight
    )
    clustered = tight < 1.3 * thickness and max(gaps) > 1.25 * tight and period > 1.4 * tight
    if stacked_only or not (
        clustered or (period > 1.6 * tight and max(gaps) <= 1.25 * tight and len(repeats) >= len(centres) / 2)
    ):
        return centres, median(gaps)
    groups = [[columns[0]]]
    for column in columns[1:]:
        last = groups[-1]
        repeated = any(column[0][1] == other[0][1] for other in last)
        if repeated or column[0][0] - last[-1][0][0] > 1.25 * tight + 0.05 * thickness:
            groups.append([])
        groups[-1].append(column)
    return [(group[0][0][0] + group[-1][0][0]) / 2 for group in groups], period


def point_columns(traces: Sequence[Trace], plot: Plot, pixel: float) -> tuple[list[float], float]:
    columns = chains([datum.place for trace in traces for datum in trace.data], float, max(0.02 * plot.em, 2.5 * pixel))
    places = [median(column) for column in columns]
    if len(places) < 2 or len(places) > _MOST_SLOTS:
        return places[:1], max(plot.box.width, plot.box.height) / 6
    return places, median(b - a for a, b in pairwise(places))


def bars_touch(bars: Sequence[Trace], period: float, dim: int) -> bool:
    def touches(trace: Trace) -> bool:
        boxes = sorted((datum.box for datum in trace.data), key=lambda box: box.mid(dim))
        shares = [(a.size(dim) + b.size(dim)) / 2 / max(b.mid(dim) - a.mid(dim), 1e-9) for a, b in pairwise(boxes)]
        return len(shares) >= 2 and median(shares) >= _TOUCHING

    return touches(max(bars, key=lambda trace: len(trace.data)))
