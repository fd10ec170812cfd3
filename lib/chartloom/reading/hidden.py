"""Bars that a picture does not quite show: too small to see, or with an end under a label."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from statistics import median

from chartloom.chart.dates import position_of
from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.categories import Label
from chartloom.reading.layout.scales import Scale
from chartloom.reading.marks.bars import Bars
from chartloom.reading.marks.traces import Datum, Trace
from chartloom.reading.values import AGREEMENT
from chartloom.scene import Box, Text

_UNSEEN = 4.5  # pixels: the longest bar that may go unnoticed


def widen_hidden_edges(traces: Sequence[Trace], texts: Sequence[Text], dim: int, pixel: float) -> None:
    """An end that a label covers could be anywhere under that label."""
    index = BoxIndex([text.box for text in texts])
    for datum in (datum for trace in traces if trace.mark == "bar" for datum in trace.data):
        for edge in filter(None, (datum.start, datum.end)):
            line = datum.box.spanning(dim, edge, edge)
            covers = [texts[i].box for i in index.meeting(line.grown(3 * pixel))]
            if sum(max(box.overlap(line, 1 - dim), 0) for box in covers) > 0.75 * line.size(1 - dim):
                datum.error *= max(
                    1,
                    min(max(box.size(dim) for box in covers), 24 * pixel)
                    / pixel
                    / (_UNSEEN if datum.box.size(dim) == 0 else 1.2 * AGREEMENT),
                )
                break


def add_unseen_bars(
    traces: Sequence[Trace], bars: Bars, labels: Sequence[Label], scale: Scale | None, pixel: float
) -> list[Datum]:
    """Add a bar of no length wherever a series has none, so that a printed value can claim it."""
    dim = bars.value_dim
    series = [trace for trace in traces if trace.mark == "bar"]
    at = {label.text: label.at for label in labels}
    offsets = {
        t: median(shifts)
        for t in series
        if (shifts := [datum.place - at[datum.x] for datum in t.data if datum.x in at])
    }
    heights = {
        t: median(abs((d.start or bars.baseline) - bars.baseline) for d in t.data) if t.data else rank and inf
        for rank, t in enumerate(series)
    }
    added: list[Datum] = []
    for trace in series if scale is not None else ():
        assert scale is not None
        offset = offsets.get(trace, -sum(offsets.values()))  # a group of bars is centred on its label
        present = {datum.x for datum in trace.data}
        for label in (label for label in labels if label.text not in present):
            place = label.at + offset
            column = [
                d
                for other in series
                for d in other.data
                if d.x == label.text and abs(d.place - place) < bars.thickness / 2
            ]
            if (
                column
                and trace in offsets
                and len({d.x for t in series for d in t.data}) == sum(len(t.data) for t in series)
            ):
                continue  # each category has one bar, coloured by its series
            below = [
                datum.end
                for other in series
                if heights[other] < heights[trace]
                for datum in other.data
                if datum in column
            ]
            level = max(below, key=lambda end: abs(end - bars.baseline), default=bars.baseline)
            box = (
                Box.at(0, 0)
                .spanning(1 - dim, place - bars.thickness / 2, place + bars.thickness / 2)
                .spanning(dim, level, level)
            )
            error = scale.worth(level, _UNSEEN * pixel) / AGREEMENT
            start = None if level == bars.baseline else level
            added.append(Datum(place, level, box, start, x=label.text, x_value=position_of(label.text), error=error))
            trace.data.append(added[-1])
    return added
