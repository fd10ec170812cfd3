"""Plot areas: each is found from a ruler and the lines or marks beside it, which also splits panels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from chartloom.reading.grouping import BoxIndex
from chartloom.reading.layout.rulers import Ruler
from chartloom.reading.layout.rules import Rule, straight_dim
from chartloom.reading.layout.ticks import LABEL_GAP, gap_to, leaving, multiplied, snapped
from chartloom.scene import Box, Rect, Scene, Text

_SHORTEST = 2.5  # text heights: the least extent of a plot, and of a rule that spans it
_PALE = 235
_WIDEST_VOID = 14.0  # text heights without ink that may lie within a plot that has no lines


@dataclass(eq=False)
class Plot:
    box: Box  # as far as its lines and ticks go
    reach: Box  # as far as its marks may go
    em: float
    rulers: list[Ruler] = field(default_factory=list)
    ruled: bool = False  # whether lines, rather than marks, gave its extent
    borrowed: list[Ruler] = field(default_factory=list)  # those of `rulers` that are printed on another panel

    def along(self, dim: int) -> list[Ruler]:
        """The rulers that measure one direction: left before right, bottom before top."""
        return sorted((r for r in self.rulers if r.dim == dim), key=lambda ruler: -ruler.side if dim else ruler.side)

    @property
    def texts(self) -> list[Text]:
        return [text for ruler in self.rulers if ruler not in self.borrowed for text in ruler.texts]


def find_plots(scene: Scene, rulers: Sequence[Ruler], rules: Sequence[Rule]) -> list[Plot]:
    """Candidate plots, the best founded first. They may overlap."""
    fills = [shape.box for shape in scene.shapes if isinstance(shape, Rect) and shape.paint.fill and min(shape.paint.fill) < _PALE]
    index = BoxIndex(fills)
    rulers = [ruler for ruler in rulers if not _is_printed_on_bars(ruler, index)]
    candidates, lone = [], []
    for ruler in rulers:
        sides = [plot for side in (1, -1) if (plot := _beside(snapped(ruler, rules, side), scene, rulers, rules))]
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
    lone += [candidate.rulers[0] for candidate in candidates if not any(candidate.rulers[0].ticks[0].text in plot.texts for plot in plots)]
    lone = [ruler for ruler in lone if not _attach_either_side(ruler, plots, rules)]
    plots = _with_crossing_axes(plots, [ruler for ruler in lone if len(ruler.ticks) > 2])
    return plots + [twin for plot in plots for twin in _sharing_axis(plot, plots, rules)]


def _with_crossing_axes(plots: list[Plot], lone: list[Ruler]) -> list[Plot]:
    """Pair up axes that cross inside their plot, or that meet with no lines to show it."""
    kept: list[Plot] = []
    spare = [plot for plot in plots if len(plot.rulers) == 1] + [Plot(ruler.box, ruler.box, ruler.em, [ruler]) for ruler in lone if ruler.is_regular]
    gone: set[Plot] = set()
    for plot in [*plots, *spare[len(spare) - sum(ruler.is_regular for ruler in lone) :]]:
        if plot in gone:
            continue
        others = [o for o in spare if o not in gone and o not in kept and not plot.along(o.rulers[0].dim) and _cross(plot.rulers[0], o.rulers[0])]
        if others:
            other = others[0]
            gone.add(other)
            plot.rulers.append(other.rulers[0])
            for source in (plot, other):
                ruler = source.rulers[0]
                low, high = (source.box.low(ruler.dim), source.box.high(ruler.dim)) if source.ruled else ruler.span
                wider = 0.3 * ruler.em if source.ruled and source.reach.size(ruler.dim) < high - low + ruler.em else ruler.step
                if source is other and plot.ruled and plot.box.low(ruler.dim) < ruler.span[0] + ruler.em and plot.box.high(ruler.dim) > ruler.span[1] - ruler.em:
                    continue
                plot.box, plot.reach = plot.box.spanning(ruler.dim, low, high), plot.reach.spanning(ruler.dim, low - wider, high + wider)
        if others or plot in plots:
            kept.append(plot)
    return kept


def _cross(first: Ruler, second: Ruler) -> bool:
    def within(ruler: Ruler, other: Ruler) -> bool:
        reach = 1.2 * ruler.step + 3 * ruler.em
        return ruler.span[0] - reach <= other.box.high(ruler.dim) and other.box.low(ruler.dim) <= ruler.span[1] + reach

    return not set(first.texts) >= set(second.texts) and 0.6 < first.em / second.em < 1.7 and within(first, second) and within(second, first)


def _is_printed_on_bars(ruler: Ruler, fills: BoxIndex) -> bool:
    """Values inside the segments of a stack can happen to lie on a scale."""
    under = [frozenset(fills.meeting(Box.at(*tick.text.box.center))) for tick in ruler.ticks]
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
    whole = ruler.span[1] - ruler.span[0] > 0.6 * plot.box.size(ruler.dim) and (not ruler.strays or ruler.ticks[0].text.confidence < 1)
    return plot.ruled, len(ruler.ticks) > 2, ruler.snapped > 0, whole, ruler.dim, len(ruler.ticks)


def _side_merit(plot: Plot, rules: Sequence[Rule]) -> tuple[bool, bool, float]:
    ruler = plot.rulers[0]
    gaps = [abs(gap_to(ruler, rule, ruler.side)) for rule in leaving(ruler, rules, ruler.side)]
    usual = ruler.side == (1 if ruler.dim else -1)
    return ruler.snapped > 0, plot.ruled, 0.7 * usual - min(gaps, default=0) / ruler.em


def _beside(ruler: Ruler, scene: Scene, rulers: Sequence[Ruler], rules: Sequence[Rule]) -> Plot | None:
    dim, across, em, side = ruler.dim, 1 - ruler.dim, ruler.em, ruler.side
    low, high = ruler.span
    edge = ruler.box.high(across) if side > 0 else ruler.box.low(across)
    spines = [
        rule
        for rule in rules
        if rule.dim == dim
        and -0.2 * em <= side * (rule.at - edge) <= LABEL_GAP * em
        and rule.low <= low + 0.6 * em
        and rule.high >= high - 0.6 * em
        and rule.length <= high - low + 4 * ruler.step + 2 * em
    ]
    spine = min(spines, key=lambda rule: (rule.edge and not _is_frame(rule, em), abs(rule.at - edge)), default=None)
    if spine:
        low, high = min(low, spine.low), max(high, spine.high)
    wide = replace(ruler, ticks=(ruler.ticks[0]._replace(position=low), *ruler.ticks[1:-1], ruler.ticks[-1]._replace(position=high)))
    long = [
        rule
        for rule in leaving(wide, rules, side)
        if rule.length + min(gap_to(ruler, rule, side), 0) > _SHORTEST * em
        and (not rule.edge or rule.shape.box.size(dim) >= 0.9 * (ruler.span[1] - ruler.span[0]))
    ]
    places = [tick.position for tick in ruler.ticks] + [low, high]
    tied = [rule for rule in long if min(abs(rule.at - place) for place in places) <= 0.5 * em]
    clear = [rule for rule in long if gap_to(ruler, rule, side) > -0.2 * em]
    spanning = [rule for rule in tied if rule in clear] or [rule for rule in tied if not rule.edge] or clear
    if spanning:
        far = side * max(side * (rule.high if side > 0 else rule.low) for rule in spanning)
        spanning = [rule for rule in spanning if abs((rule.high if side > 0 else rule.low) - far) <= 0.2 * abs(far - edge)]
        near = spine.at if spine else side * max(side * edge, min(side * (r.low if side > 0 else r.high) for r in spanning))
        if not spine:
            full = [rule.at for rule in long if rule.length >= 0.9 * abs(far - near) and (rule in clear or rule in tied)]
            low, high = min([low, *full]), max([high, *full])
    else:
        near = spine.at if spine else edge
        far = near
    inked = _end_of_ink(ruler, ruler.box.spanning(dim, low, high), near, scene, rulers)
    # A lone short rule is more likely a piece of the data than the far side of the plot.
    ruled = bool(spanning) and (abs(far - near) >= 0.5 * abs(inked - near) or len(spanning) > 1 or spine is not None)
    far = far if ruled else side * max(side * far, side * inked)
    if abs(far - near) < _SHORTEST * em or high - low < _SHORTEST * em:
        return None
    box = ruler.box.spanning(dim, low, high).spanning(across, min(near, far), max(near, far))
    closed = spine is not None and spine.length > ruler.span[1] - ruler.span[0] + 0.3 * em
    spare = 0.3 * em if closed else max(ruler.step, em)
    reach = box.spanning(dim, low - spare, high + spare)
    for shape in scene.shapes:  # marks stay on the background that the plot lies on
        if isinstance(shape, Rect) and shape.box.grown(0.3 * em).contains(box):
            reach = Box.around([reach.intersection(shape.box) or box, box])
    return Plot(box, reach, em, [ruler], ruled)


def _is_frame(rule: Rule, em: float) -> bool:
    return isinstance(rule.shape, Rect) and rule.shape.box.size(1 - rule.dim) > 0.4 * rule.length


def _end_of_ink(ruler: Ruler, band: Box, near: float, scene: Scene, rulers: Sequence[Ruler]) -> float:
    """How far marks go from the ruler, up to a wide void or the next axis."""
    dim, across, side, em = ruler.dim, 1 - ruler.dim, ruler.side, ruler.em
    band = band.grown(ruler.step + em)

    def depths(box: Box) -> tuple[float, float]:
        first, second = side * (box.low(across) - near), side * (box.high(across) - near)
        return min(first, second), max(first, second)

    walls = [
        depths(other.box)[0]
        for other in rulers
        if other.dim == dim and len(other.ticks) > 3 and other.box.overlap(ruler.box, dim) > 0.5 * ruler.box.size(dim)
    ]
    wall = min((depth for depth in walls if depth > _SHORTEST * em), default=float("inf"))
    inside = [s.box for s in scene.shapes if band.low(dim) <= s.box.low(dim) and s.box.high(dim) <= band.high(dim)]
    end = 0.0
    for start, stop in sorted(map(depths, inside)):
        if start > end + _WIDEST_VOID * em:
            break
        if start >= -em and stop <= wall:
            end = max(end, stop)
    return near + side * end


def _borders(ruler: Ruler, plot: Plot) -> bool:
    dim, across, em = ruler.dim, 1 - ruler.dim, ruler.em
    if any(other.dim == dim and other.side == ruler.side for other in plot.rulers):
        return False
    second = any(other.dim == dim for other in plot.rulers)
    if (len(ruler.ticks) < 3 or len(ruler.strays) > len(ruler.ticks) / 3) and (second or ruler.side != (1 if dim else -1)) and not ruler.snapped:
        return False
    bounds = plot.box if second else plot.reach
    gap = plot.box.low(across) - ruler.box.high(across) if ruler.side > 0 else ruler.box.low(across) - plot.box.high(across)
    spare = plot.reach.size(across) - plot.box.size(across)
    low, high = ruler.span
    margin = em + (0.6 * ruler.step if plot.ruled else 2 * ruler.step)
    fits = bounds.low(dim) - margin <= low and high <= bounds.high(dim) + margin
    broad = high - low + 3 * ruler.step >= 0.6 * plot.box.size(dim)
    return fits and broad and -(0.6 * em + ruler.box.size(across) + em if ruler.is_regular and not second else 0.6 * em) <= gap <= LABEL_GAP * em + (spare / 2 if ruler.snapped or len(ruler.ticks) > 2 else 0)


def _attach(plot: Plot, ruler: Ruler, extent: Box | None) -> None:
    dim, across = ruler.dim, 1 - ruler.dim
    plot.rulers.append(ruler)
    low, high = min(plot.box.low(dim), ruler.span[0]), max(plot.box.high(dim), ruler.span[1])
    if extent and extent.size(dim) < 1.5 * plot.box.size(dim) and not any(r.dim == dim for r in plot.rulers[:-1]):
        low, high = min(low, extent.low(dim)), max(high, extent.high(dim))
    plot.box = plot.box.spanning(dim, low, high)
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


def _sharing_axis(plot: Plot, plots: Sequence[Plot], rules: Sequence[Rule]) -> list[Plot]:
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
                    and abs(other.box.low(dim) - last.low(dim)) + abs(other.box.high(dim) - last.high(dim)) < 0.15 * last.size(dim)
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
            floors = [
                rule
                for rule in rules
                if rule.dim == across
                and abs(rule.at - base) < 0.2 * em
                and 0.2 * em < gap(rule.low, rule.high) <= 6 * em
                and abs(rule.length / last.size(across) - 1) < 0.05
                and (straight_dim(rule.shape, em) is not None or abs(rule.shape.box.size(dim) / last.size(dim) - 1) < 0.05)
            ]
            if not floors:
                break
            last = last.spanning(across, floors[0].low, floors[0].high)
            twins.append(Plot(last, plot.reach.spanning(across, floors[0].low, floors[0].high), em, [ruler], True, [ruler]))
    return twins
