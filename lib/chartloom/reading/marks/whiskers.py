"""Error bars: straight strokes through a mark's value, with or without caps."""

from __future__ import annotations

from collections.abc import Sequence

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.rules import straight_dim
from chartloom.reading.marks.traces import Datum
from chartloom.scene import Box, Shape


def attach_whiskers(data: Sequence[Datum], shapes: Sequence[Shape], em: float, dim: int, pixel: float) -> set[Shape]:
    """Give each datum the error bar that passes through it. Returns the strokes and caps that this accounts for."""
    strokes = [(shape, direction) for shape in shapes if (direction := straight_dim(shape, em)) is not None]
    if not strokes or not data:
        return set()
    slack = max(0.08 * em, 2 * pixel)
    index = BoxIndex([shape.box for shape, _ in strokes])
    used: set[Shape] = set()
    for datum in data:
        point = Box.at(datum.place, datum.end) if dim else Box.at(datum.end, datum.place)
        hidden = datum.box.size(dim) / 2 if pixel and datum.box.size(dim) < 2 * em else 0  # by its own marker
        through = [strokes[i] for i in index.meeting(point.grown(slack + hidden))]
        through = [(s, d) for s, d in through if abs(s.box.mid(1 - d) - point.mid(1 - d)) <= slack]
        stems = [shape for shape, direction in through if direction == dim]
        halves = [
            stem
            for stem in stems
            if min(abs(stem.box.low(dim) - datum.end), abs(stem.box.high(dim) - datum.end)) <= slack + hidden
        ]
        if len(stems) > 1 and len(halves) > 1:
            ordered = sorted(halves, key=lambda stem: stem.box.mid(dim))
            stems = [ordered[0], ordered[-1]]
        elif len(stems) > 1:  # marks share this place, so take the stroke that is centred on this one
            stems = [min(stems, key=lambda stem: abs(stem.box.mid(dim) - datum.end))]
        if stems:
            whole = Box.around(stem.box for stem in stems)
            datum.spread = whole.low(dim), whole.high(dim)
        for stem, direction in through:
            if direction != dim and datum.box.size(1 - dim) > 2 * em:
                continue
            used.add(stem)
            for end in (stem.box.low(direction), stem.box.high(direction)):
                tip = stem.box.spanning(direction, end, end).grown(slack)
                datum.tips += (tip.grown(-slack),)
                used.update(strokes[i][0] for i in index.meeting(tip) if strokes[i][1] != direction)
    return used
