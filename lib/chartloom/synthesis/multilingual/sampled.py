"""Quadruplets of the sampler's charts."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from chartloom.chart import Axis, Chart, Point
from chartloom.chart.style import Style, is_dark
from chartloom.code.axis_names import axis_name
from chartloom.code.scripts.attributes import MARKERS
from chartloom.sandbox import LANGUAGES
from chartloom.synthesis.multilingual.quadruplet import Quadruplet
from chartloom.synthesis.sampler import Sample, Sampler

# Those that all three writers draw and the reader can check.
SUBTYPES = (
    *("column", "time column", "horizontal bar", "ranked bar", "grouped column", "grouped bar", "stacked column"),
    *("stacked bar", "percent column", "percent bar", "diverging bar", "gain and loss column"),
    *("column with error bars", "line", "multiple lines", "step line", "dashed lines", "indexed lines", "log line"),
    *("line with error bars", "area", "stacked area", "percent area", "pie", "doughnut", "scatter"),
    *("grouped scatter", "dot plot", "column and line", "dual-axis lines", "stack and total", "histogram"),
)
ATTEMPTS = range(40)  # charts for one row; nearly always the first passes
_MILLION = 10**6


def sampled_quadruplet(sampler: Sampler, index: int, attempts: range = ATTEMPTS) -> Quadruplet:
    """A chart that fails gives way to another of its subtype. The checks of all that were tried are kept."""
    checks = []
    for attempt in attempts:
        quadruplet = unchecked_quadruplet(sampler, index, attempt)
        quadruplet.complete()
        checks += quadruplet.checks
        if not quadruplet.fault:
            break
    return replace(quadruplet, checks=checks)


def unchecked_quadruplet(sampler: Sampler, index: int, attempt: int = 0) -> Quadruplet:
    """The chart and its style, before any script is written."""
    sample = sampler.sample(index, attempt)
    rng = Random(f"scripts {sampler.seed} {index} {attempt}")
    labels = {name: getattr(sample, name) for name in ("subtype", "category", "domain", "topic")}
    return Quadruplet(_as_shown(sample.chart), _style(sample, rng), labels, rng.choice(LANGUAGES))


def _as_shown(chart: Chart) -> Chart:
    """A pie shows only shares, so its scripts hold nothing more."""
    if chart.kind != "pie":
        return _in_large_units(_in_large_units(chart, "y_axis"), "y2_axis")
    (series,) = chart.series
    total = sum(point.y for point in series.points)
    points = tuple(replace(point, y=round(100 * point.y / total, 1)) for point in series.points)
    return replace(chart, series=(replace(series, name="", points=points),), y_axis=Axis(unit="%"))


def _in_large_units(chart: Chart, side: str) -> Chart:
    """People put "millions" in the axis' title rather than six zeros on each tick."""
    own = [series for series in chart.series if series.secondary == (side == "y2_axis")]
    axis, largest = getattr(chart, side), max((abs(p.y) for series in own for p in series.points), default=0)
    if largest < _MILLION or axis.scale == "log":
        return chart
    word, size = ("billions", 1000 * _MILLION) if largest >= 1000 * _MILLION else ("millions", _MILLION)

    def smaller(point: Point) -> Point:
        low, high = (None if end is None else end / size for end in (point.y_low, point.y_high))
        return replace(point, y=point.y / size, y_low=low, y_high=high)

    series = tuple(replace(s, points=tuple(map(smaller, s.points))) if s in own else s for s in chart.series)
    name = axis_name(axis)
    scaled = Axis(title=f"{name}, {word}" if name else word.capitalize())
    return (
        replace(chart, series=series, y_axis=scaled)
        if side == "y_axis"
        else replace(chart, series=series, y2_axis=scaled)
    )


def _style(sample: Sample, rng: Random) -> Style:
    """The sampler's look, less what would not show well on white paper."""
    chart, look = sample.chart, sample.style
    # Values are printed only where they cannot collide.
    has_room = chart.kind == "bar" and sum(len(each.points) for each in chart.series) <= 12
    is_plain = not any(each.stacked or each.points[0].y_low is not None for each in chart.series)
    return replace(
        look,
        legend="none" if len(chart.series) == 1 else "top" if look.legend == "none" else look.legend,
        panel=look.panel if look.panel and not is_dark(look.panel) else None,
        title_left=look.title_left and chart.kind != "pie",
        value_labels=chart.kind == "pie" or (look.value_labels and has_room and is_plain),
        marker="none" if look.marker == "none" else rng.choice(list(MARKERS)[1:]),
        palette=look.palette if chart.kind == "pie" else (),
    )
