"""Figures as Markdown tables, which also read well on a terminal."""

from __future__ import annotations

import re
from collections.abc import Sequence

from chartloom.digitizing.formats import printable
from chartloom.evaluation.comparison import Comparison
from chartloom.evaluation.results import Results
from chartloom.metrics.statistics import Estimate


def interval(found: Estimate, sign: str = "") -> str:
    return f"{found.low:{sign}z.1f} to {found.high:{sign}z.1f}"


def results_text(results: Results) -> str:
    """Every figure of the whole and of each part, and the main one of each chart type."""
    rows = [["Figure", "Items", "Value", "95% interval"]]
    for name, group, figure in _lines(results, results.figures):
        found = group.estimates[figure]
        items = len(group.rows) - group.rows[figure].null_count
        rows.append([_label(figure, name), f"{items:,}", f"{found.value:.1f}", interval(found)])
    return _table(rows)


def comparison_text(comparison: Comparison, names: Sequence[str] = ("First", "Second")) -> str:
    rows = [["Figure", *names, "Change", "95% interval", "Verdict"]]
    groups = {name: group for named in comparison.groups.values() for name, group in named.items()}
    for name, _, figure in _lines(comparison.first, comparison.figures):
        group = groups[name] if name else comparison
        values = [f"{run.estimates[figure].value:.1f}" for run in (group.first, group.second)]
        change = group.changes[figure]
        rows.append(
            [_label(figure, name), *values, f"{change.value:+z.1f}", interval(change, "+"), group.verdict(figure)]
        )
    return _table(rows)


def _lines(results: Results, figures: Sequence[str]) -> list[tuple[str, Results, str]]:
    lines = [("", results, figure) for figure in figures]
    for grouping, shown in (("part", figures), ("chart_type", figures[:1])):
        if len(named := results.groups[grouping]) > 1:
            lines += [(name, group, each) for each in shown for name, group in named.items() if each in group.figures]
    return lines


def as_text(text: str) -> str:
    """Names come from a user's files, and stay text in Markdown."""
    return re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(" ".join(text.split())))


def _label(figure: str, group: str) -> str:
    return as_text(f"{figure}/{group}" if group else figure)


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    return "\n".join(f"| {' | '.join(row)} |" for row in (padded[0], rule, *padded[1:]))
