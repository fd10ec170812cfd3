"""A Chart as an editable script for matplotlib, ggplot2 or pgfplots. A chart's text stays text in each."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from chartloom.chart import Chart
from chartloom.chart.style import Style
from chartloom.code.scripts import for_ggplot2, for_matplotlib, for_pgfplots
from chartloom.code.scripts.plan import Plan, plan_of

__all__ = ["PLAIN", "to_script", "to_scripts"]

PLAIN = Style(width=700, height=450, font_size=14, legend="right")
_WRITERS: dict[str, Callable[[Plan], str]] = {
    "python": for_matplotlib.write,
    "r": for_ggplot2.write,
    "latex": for_pgfplots.write,
}


def to_script(chart: Chart, language: str, style: Style | None = None) -> str:
    """`language` is python, r or latex. Of the style, a script keeps what all three can say."""
    return _WRITERS[language](plan_of(chart, style or PLAIN))


def to_scripts(charts: Sequence[tuple[Chart | None, bool]], language: str) -> str:
    """One script for all the charts of a file, each given with whether it was verified. None could not be read."""
    plans, parts, pending = [], [], ""
    comment = "%" if language == "latex" else "#"
    for number, (chart, is_verified) in enumerate(charts, 1):
        if chart is None:
            pending += f"{comment} Chart {number} could not be read.\n"
            continue
        plans.append(plan := plan_of(chart, PLAIN))
        code = for_pgfplots.picture(plan) if language == "latex" else _WRITERS[language](plan)
        if len(charts) > 1 and language != "latex":
            code = f'"chart-{number}.pdf"'.join(code.rsplit('"chart.pdf"', 1))
        note = "" if is_verified else ": its values were not verified"
        parts.append(pending + f"{comment} Chart {number}{note}\n" * (len(charts) > 1 or not is_verified) + code)
        pending = ""
    return (for_pgfplots.document(parts, plans) if language == "latex" and parts else "\n".join(parts)) + pending
