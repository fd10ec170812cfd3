"""Plot areas: each is found from a ruler and the lines or marks beside it, which also splits panels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.extents import plot_beside
from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.rules import Rule
from chartloom.reading.layout.shared_axes import panels_in_line, sharing_axis
from chartloom.reading.layout.ticks import LABEL_GAP, gap_to, leaving, multiplied, snapped
from chartloom.scene import Box, Rect, Scene

_PALE = 235


def find_plots(scene: Scene, rulers: Sequence[Ruler], rules: Sequence[Rule]) -> list[Plot]:
    """Candidate plots, the best founded first. They may overlap."""
    fills = [
        shape.box
        for shape in scene.shapes
        if isinstance(shape, Rect) and shape.paint.fill and min(shape.paint.fill) < _PALE
    ]
    index = BoxIndex(fills)
    rulers = [ruler for ruler in rulers if not _is_printed_on_bars(ruler, index)]
    candidates, lone = [], []
    for ruler in rulers:
        sides = [plot for side in (1, -1) if (plot := plot_beside(snapped(ruler, rules, side), scene, rulers, rules))]
        if sides:
            best = max(sides, key=lambda plot: _side_merit(plot, rules))
            best.rulers[0] = multiplied(best.rulers[0], scene.texts)
            candidates.append(best)
        else:
            lone.append(multiplied(ruler, scene.texts))
    plots: list[Plot] = []
    for candidate in sorted(candidates, key=_merit, reverse=True):
        ruler = candidate.rulers[0]
        if owner := next((plot for plot in plots if _borders(ruler, plot)), None):
            _attach(owner, ruler, candidate.box if candidate.ruled else None)
        elif not (ruler.snapped and candidate.ruled) and _attach_either_side(ruler, plots, rules):
            continue
        elif ruler.is_regular or (ruler.snapped and candidate.ruled and len(ruler.strays) < len(ruler.ticks) / 2):
            plots.append(candidate)
    lone += [
        candidate.rulers[0]
        for candidate in candidates
        if not any(candidate.rulers[0].ticks[0].text in plot.texts for plot in plots)
    ]
    lone = [ruler for ruler in lone if not _attach_either_side(ruler, plots, rules)]
    plots = _with_crossing_axes(plots, [ruler for ruler in lone if len(ruler.ticks) > 2])
    plots += [twin for plot in plots for twin in sharing_axis(plot, plots, rules)]
    for plot in plots:
        plot.in_line = panels_in_line(plot, plots)
        if not plot.ruled and len(plot.rulers) > 1:  # with no lines, only its background shows how far it goes
            grounds = [s.box for s in scene.shapes if isinstance(s, Rect) and s.box.grown(plot.em).contains(plot.box)]
            plot.reach = Box.around([plot.reach, *(box for box in grounds if box.area < 3 * plot.box.area)])
    return plots


def _with_crossing_axes(plots: list[Plot], lone: list[Ruler]) -> list[Plot]:
    """Pair up axes that cross inside their plot, or that meet with no lines to show it."""
    kept: list[Plot] = []
    # Marks may cover some labels of an axis that runs through them.
    lone = [
        r
        for r in lone
        if r.is_regular or (not r.strays and any(len(p.rulers) == 1 and p.box.contains(r.box) for p in plots))
    ]
    spare = [plot for plot in plots if len(plot.rulers) == 1] + [
        Plot(ruler.box, ruler.box, ruler.em, [ruler]) for ruler in lone
    ]
    gone: set[Plot] = set()
    for plot in [*plots, *spare[len(spare) - len(lone) :]]:
        if plot in gone:
            continue
        others = [
            o
            for o in spare
            if o not in gone
            and o not in kept
            and not plot.along(o.rulers[0].dim)
            and _cross(plot.rulers[0], o.rulers[0])
        ]
        if others:
            other = others[0]
            gone.add(other)
            plot.rulers.append(other.rulers[0])
            for source in (plot, other):
                ruler = source.rulers[0]
                low, high = (source.box.low(ruler.dim), source.box.high(ruler.dim)) if source.ruled else ruler.span
                wider = (
                    0.3 * ruler.em
                    if source.ruled and source.reach.size(ruler.dim) < high - low + ruler.em
                    else ruler.step
                )
                if (
                    source is other
                    and plot.ruled
                    and plot.box.low(ruler.dim) < ruler.span[0] + ruler.em
                    and plot.box.high(ruler.dim) > ruler.span[1] - ruler.em
                ):
                    continue
                plot.box, plot.reach = (
                    plot.box.spanning(ruler.dim, low, high),
                    plot.reach.spanning(ruler.dim, low - wider, high + wider),
                )
        if others or plot in plots:
            kept.append(plot)
    return kept


def _cross(first: Ruler, second: Ruler) -> bool:
    def within(ruler: Ruler, other: Ruler) -> bool:
        reach = 2 * ruler.step + 3 * ruler.em
        return ruler.span[0] - reach <= other.box.high(ruler.dim) and other.box.low(ruler.dim) <= ruler.span[1] + reach

    return (
        not set(first.texts) >= set(second.texts)
        and 0.6 < first.em / second.em < 1.7
        and within(first, second)
        and within(second, first)
    )


def _is_printed_on_bars(ruler: Ruler, fills: BoxIndex) -> bool:
    """Values inside the segments of a stack can happen to lie on a scale, and any two at the ends of a bar do."""
    under = [frozenset(fills.meeting(Box.at(*tick.text.box.center))) for tick in ruler.ticks]
    if len(under) == 2 and not any(under):
        return bool(fills.meeting(Box.at(*ruler.box.center)))
    return len(set(under) - {frozenset()}) > len(under) / 2


def _attach_either_side(ruler: Ruler, plots: Sequence[Plot], rules: Sequence[Rule]) -> bool:
    for plot in plots:
        side = 1 if plot.box.mid(1 - ruler.dim) > ruler.box.mid(1 - ruler.dim) else -1
        if _borders(placed := snapped(replace(ruler, snapped=0), rules, side), plot):
            _attach(plot, placed, None)
            return True
    return False


def _merit(plot: Plot) -> tuple[bool, bool, bool, bool, int, int]:
    ruler = plot.rulers[0]
    whole = ruler.span[1] - ruler.span[0] > 0.6 * plot.box.size(ruler.dim) and (
        not ruler.strays or ruler.ticks[0].text.confidence < 1
    )
    return plot.ruled, len(ruler.ticks) > 2, ruler.snapped > 0, whole, ruler.dim, len(ruler.ticks)


def _side_merit(plot: Plot, rules: Sequence[Rule]) -> tuple[bool, bool, float]:
    ruler = plot.rulers[0]
    gaps = [abs(gap_to(ruler, rule, ruler.side)) for rule in leaving(ruler, rules, ruler.side)]
    usual = ruler.side == (1 if ruler.dim else -1)
    return ruler.snapped > 0, plot.ruled, 0.7 * usual - min(gaps, default=0) / ruler.em


def _borders(ruler: Ruler, plot: Plot) -> bool:
    dim, across, em = ruler.dim, 1 - ruler.dim, ruler.em
    if any(other.dim == dim and other.side == ruler.side for other in plot.rulers):
        return False
    second = any(other.dim == dim for other in plot.rulers)
    if (
        (len(ruler.ticks) < 3 or len(ruler.strays) > len(ruler.ticks) / 3)
        and (second or ruler.side != (1 if dim else -1))
        and not ruler.snapped
    ):
        return False
    if len(ruler.ticks) < 3 and plot.box.holds(*ruler.box.center):
        return False
    bounds = plot.box if second and not ruler.is_regular else plot.reach
    gap = (
        plot.box.low(across) - ruler.box.high(across)
        if ruler.side > 0
        else ruler.box.low(across) - plot.box.high(across)
    )
    spare = plot.reach.size(across) - plot.box.size(across)
    low, high = ruler.span
    margin = em + (0.6 * ruler.step if plot.ruled else 2 * ruler.step)
    fits = bounds.low(dim) - margin <= low and high <= bounds.high(dim) + margin
    broad = high - low + 3 * ruler.step >= 0.6 * plot.box.size(dim)
    return (
        fits
        and broad
        and -(0.6 * em + ruler.box.size(across) + em if ruler.is_regular and not second else 0.6 * em)
        <= gap
        <= LABEL_GAP * em + (spare / 2 if ruler.snapped or len(ruler.ticks) > 2 else 0)
    )


def _attach(plot: Plot, ruler: Ruler, extent: Box | None) -> None:
    dim, across = ruler.dim, 1 - ruler.dim
    plot.rulers.append(ruler)
    low, high = min(plot.box.low(dim), ruler.span[0]), max(plot.box.high(dim), ruler.span[1])
    if extent and extent.size(dim) < 1.5 * plot.box.size(dim) and not any(r.dim == dim for r in plot.rulers[:-1]):
        low, high = min(low, extent.low(dim)), max(high, extent.high(dim))
    plot.box = plot.box.spanning(dim, low, high)
    if any(r.dim == across and r.span[0] + r.em < ruler.box.mid(across) < r.span[1] - r.em for r in plot.rulers):
        plot.reach = Box.around([plot.reach, plot.box])  # its labels are printed inside the plot
        return
    first, last = plot.box.low(across), plot.box.high(across)
    if ruler.side > 0:
        plot.box = plot.box.spanning(across, max(first, ruler.box.high(across)), last)
    else:
        plot.box = plot.box.spanning(across, first, min(last, ruler.box.low(across)))
    reach = Box.around([plot.reach, plot.box])
    low, high = reach.low(across), reach.high(across)
    if ruler.side > 0:
        plot.reach = reach.spanning(across, min(max(low, ruler.box.high(across)), plot.box.low(across)), high)
    else:
        plot.reach = reach.spanning(across, low, max(min(high, ruler.box.low(across)), plot.box.high(across)))
