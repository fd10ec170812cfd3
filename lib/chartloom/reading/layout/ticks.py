"""Ties a ruler's labels to the tick marks and grid lines beside them, which place it far more exactly."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chartloom.chart.numbers import parse_multiplier, parse_number
from chartloom.reading.layout.ruler import Ruler
from chartloom.reading.layout.rules import Rule
from chartloom.scene import Text

LABEL_GAP = 3.0  # text heights between labels and the axis, at most
_COINCIDES = 0.2  # text heights between a mark and the scale, once their common offset is removed


def gap_to(ruler: Ruler, rule: Rule, side: int) -> float:
    """From the ruler's labels to the near end of a rule that runs away from them; negative where they overlap."""
    across = 1 - ruler.dim
    return rule.low - ruler.box.high(across) if side > 0 else ruler.box.low(across) - rule.high


def leaving(ruler: Ruler, rules: Sequence[Rule], side: int) -> list[Rule]:
    """The rules that start at the ruler and run away from it on one side."""
    across = 1 - ruler.dim
    low, high = ruler.span
    overhang = ruler.box.size(across) + 1.2 * ruler.em  # some grid lines run on underneath their labels
    reach = 1.3 * ruler.step + ruler.em
    return [
        rule
        for rule in rules
        if rule.dim == across
        and low - reach <= rule.at <= high + reach
        and -overhang <= (gap := gap_to(ruler, rule, side)) <= LABEL_GAP * ruler.em
        and gap + rule.length > 0
    ]


def snapped(ruler: Ruler, rules: Sequence[Rule], side: int) -> Ruler:
    """The ruler as it stands if its plot is on `side`."""
    ruler = replace(ruler, side=side)
    marks = np.unique([rule.at for rule in leaving(ruler, rules, side) if not rule.edge])
    if len(marks) < 2:
        return ruler
    expected = np.array([ruler.scale.position_of(tick.value) for tick in ruler.ticks])
    extent = float(np.median([tick.text.box.size(ruler.dim) for tick in ruler.ticks]))
    slanted = any(10 < abs(tick.text.angle) % 90 < 80 for tick in ruler.ticks)
    # A label may sit just above its grid line, but marks halfway between labels part categories.
    farthest = min(0.4 * ruler.step, ruler.em) if not slanted else min(0.49 * ruler.step, extent)
    offsets = marks[None] - expected[:, None]
    shifts = np.unique(offsets[np.abs(offsets) <= farthest + (extent / 2 if len(expected) < 4 else 0)].round(2))
    slack = _COINCIDES * ruler.em + 2 * ruler.misfit
    best, best_merit = None, 0.0
    for shift in shifts[np.argsort(np.abs(shifts))][:40]:
        away = np.abs(offsets - shift)
        allowed = np.full(len(expected), slack)
        if len(expected) < 4:  # too few labels to tell whether the end ones were pushed inwards
            allowed[[0, -1]] += extent / 2
        hits = away.min(axis=1) <= allowed
        merit = hits.sum() - abs(shift) / ruler.em - float(away.min(axis=1)[hits].mean()) / ruler.em
        if hits.sum() >= max(2, len(expected) / 2) and merit > best_merit:
            best, best_merit = (hits, away.argmin(axis=1)), merit
    if best is None:
        return ruler
    ticks = [
        tick._replace(position=float(marks[mark])) for tick, hit, mark in zip(ruler.ticks, *best, strict=True) if hit
    ]
    exact = ruler.refitted(ticks)
    while len(ticks) > 3:  # one label may have caught a minor tick or a piece of data
        errors = [abs(exact.scale.position_of(tick.value) - tick.position) for tick in ticks]
        if max(errors) <= max(3 * float(np.median(errors)), 0.06 * ruler.em):
            break
        del ticks[int(np.argmax(errors))]
        exact = ruler.refitted(ticks)
    if exact.misfit > _COINCIDES * ruler.em or len({tick.position for tick in ticks}) < len(ticks):
        return ruler
    return replace(exact, snapped=len(ticks))


def multiplied(ruler: Ruler, texts: Sequence[Text]) -> Ruler:
    """Apply a note such as `1e6`, `×10⁴` or `1e-3+1.2e2` at the far end of the axis."""
    own = {tick.text for tick in ruler.ticks}
    end, em = ruler.ticks[0 if ruler.dim else -1].text.box, ruler.em
    near = end.grown(7 * em, ruler.step + 3 * em) if ruler.dim else end.grown(ruler.step + 3 * em, 3 * em)
    for text in texts:
        beyond = text.box.mid(1) < end.top if ruler.dim else text.box.right > end.left
        if beyond and text not in own and near.holds(*text.box.center) and (note := _factor_and_offset(text.content)):
            ticks = tuple(tick._replace(value=tick.value * note[0] + note[1]) for tick in ruler.ticks)
            strays = tuple(stray for stray in ruler.strays if stray is not text)
            return replace(ruler, ticks=ticks, notes=(text,), strays=strays).refitted(ticks)
    return ruler


def _factor_and_offset(note: str) -> tuple[float, float] | None:
    note = note.replace(" ", "").replace("X", "×").replace("le", "1e")
    if factor := parse_multiplier(note):
        return factor, 0.0
    parts = re.fullmatch(r"(.*\d|.*[⁰¹²³⁴⁵⁶⁷⁸⁹])?([-−+][\d.]*(?:e[-−]?\d+|×?10[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+))", note)
    offset = parts and parse_number(parts[2])
    factor = parse_multiplier(parts[1]) if parts and parts[1] else 1.0
    return (factor, offset.value) if offset and factor else None
