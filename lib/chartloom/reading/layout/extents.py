"""How far a plot goes from its axis, by the lines that span it or else by its marks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from chartloom.reading.layout.plot import Plot
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.rules import Rule
from chartloom.reading.layout.ticks import LABEL_GAP, gap_to, leaving
from chartloom.scene import Box, Rect, Scene

_SHORTEST = 2.5  # text heights: the least extent of a plot, and of a rule that spans it
_WIDEST_VOID = 14.0  # text heights without ink that may lie within a plot that has no lines


def plot_beside(ruler: Ruler, scene: Scene, rulers: Sequence[Ruler], rules: Sequence[Rule]) -> Plot | None:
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
    wide = replace(
        ruler,
        ticks=(ruler.ticks[0]._replace(position=low), *ruler.ticks[1:-1], ruler.ticks[-1]._replace(position=high)),
    )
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
        spanning = [
            rule for rule in spanning if abs((rule.high if side > 0 else rule.low) - far) <= 0.2 * abs(far - edge)
        ]
        near = (
            spine.at
            if spine
            else side * max(side * edge, min(side * (r.low if side > 0 else r.high) for r in spanning))
        )
        if not spine:
            full = [
                rule.at for rule in long if rule.length >= 0.9 * abs(far - near) and (rule in clear or rule in tied)
            ]
            low, high = min([low, *full]), max([high, *full])
    else:
        near = spine.at if spine else edge
        far = near
    inked = _end_of_ink(ruler, ruler.box.spanning(dim, low, high), near, scene, rulers)
    # A lone short rule is more likely a piece of the data than the far side of the plot.
    ruled = bool(spanning) and (abs(far - near) >= (0.12 if spine else 0.5) * abs(inked - near) or len(spanning) > 1)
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
