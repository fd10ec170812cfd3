"""Panels that take their scale from a neighbour."""

from __future__ import annotations

from collections.abc import Sequence

from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.rules import Rule, straight_dim
from chartloom.scene import Box


def sharing_axis(plot: Plot, plots: Sequence[Plot], rules: Sequence[Rule]) -> list[Plot]:
    """Panels in line with `plot` that print no labels of their own on the axis that they share with it."""
    twins = []
    for ruler in plot.rulers if plot.ruled else ():
        if ruler in plot.borrowed or (ruler.dim == 0 and ruler.side > 0) or (ruler.dim == 1 and ruler.side < 0):
            continue
        dim, across, em, side = ruler.dim, 1 - ruler.dim, plot.em, ruler.side
        last = plot.box
        while True:
            edge = last.high(across) if side > 0 else last.low(across)

            def gap(low: float, high: float, edge: float = edge, side: int = side) -> float:
                return low - edge if side > 0 else edge - high

            known = next(
                (
                    other
                    for other in plots
                    if other is not plot
                    and abs(other.box.low(dim) - last.low(dim)) + abs(other.box.high(dim) - last.high(dim))
                    < 0.15 * last.size(dim)
                    and -0.3 * em <= gap(other.box.low(across), other.box.high(across)) <= 8 * em
                ),
                None,
            )
            if known is not None:
                if known.along(dim):
                    break
                known.rulers.append(ruler)
                known.borrowed.append(ruler)
                last = known.box
                continue
            base = last.bottom if dim else last.left
            alike = [
                rule
                for rule in rules
                if rule.dim == across
                and 0.1 * em < gap(rule.low, rule.high) <= 6 * em
                and abs(rule.length / last.size(across) - 1) < 0.05 + 0.5 * em / last.size(across)
                and (
                    straight_dim(rule.shape, em) is not None
                    or abs(rule.shape.box.size(dim) / last.size(dim) - 1) < 0.05
                )
            ]
            floors = [rule for rule in alike if abs(rule.at - base) < 0.2 * em]
            grid = [rule for rule in alike if any(abs(rule.at - tick.position) < 0.2 * em for tick in ruler.ticks)]
            floors += grid if len(grid) >= max(3, len(ruler.ticks) - 2) else []  # a panel with no axis line
            if not floors:
                break
            last = last.spanning(across, floors[0].low, floors[0].high)
            twins.append(
                Plot(
                    last,
                    plot.reach.spanning(across, floors[0].low, floors[0].high),
                    em,
                    [ruler],
                    True,
                    borrowed=[ruler],
                )
            )
    return twins


def panels_in_line(plot: Plot, plots: Sequence[Plot]) -> list[Box]:
    """The panels of the same width below `plot`, and of the same height to its left, nearest first."""
    box = plot.box

    def same(other: Box, dim: int) -> bool:
        return abs(other.low(dim) - box.low(dim)) + abs(other.high(dim) - box.high(dim)) < plot.em

    boxes = [
        o.box
        for o in plots
        if (same(o.box, 0) and o.box.top > box.mid(1)) or (same(o.box, 1) and o.box.right < box.mid(0))
    ]
    return sorted(boxes, key=box.distance)
