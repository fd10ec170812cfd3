"""The sampler's bar, line and area charts, made so that every value has to be measured, and can be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from chartloom.chart import Chart
from chartloom.chart.slots import stack_bases
from chartloom.chart.style import ZOOMED_ABOVE, Style
from chartloom.synthesis.catalog import data_file
from chartloom.synthesis.quantities import round_step
from chartloom.synthesis.sampler import Sample, Sampler

HISTORICAL = "historical"
_BARS = ("column", "time column", "ranked bar", "grouped column", "grouped bar", "stacked column", "stacked bar")
_SUBTYPES = (
    (*_BARS, "percent column", "percent bar"),
    ("line", "multiple lines", "indexed lines"),
    ("area", "overlapping areas", "stacked area", "percent area"),
)
_LEVELS = 100  # the most along an axis, which leaves each about three SimVec units


@dataclass(frozen=True)
class SimVecSampler:
    seed: int = 0
    historical: float = 0.0  # the share of charts in that style
    missing_fonts: Sequence[str] = ()

    def sample(self, index: int, attempt: int = 0) -> Sample:
        """Bars, lines and areas take turns."""
        sample = Sampler(self.seed, _SUBTYPES[index % 3], self.missing_fonts).sample(index, attempt)
        style = replace(
            sample.style,
            value_labels=False,
            value_axis=True,
            grid="value" if sample.style.grid == "none" else sample.style.grid,
            marker=sample.style.marker if sample.style.marker in ("square", "diamond") else "none",
            features=frozenset(),
        )
        sample = replace(sample, chart=_coarsened(sample.chart), style=style)
        rng = Random(f"style {self.seed} {index}")
        return _antiqued(rng, sample) if rng.random() < self.historical else sample


def value_step(chart: Chart) -> float:
    bases = stack_bases(chart)
    tops = [
        point.y + base
        for one, row in zip(chart.series, bases, strict=True)
        for point, base in zip(one.points, row, strict=True)
    ]
    is_zoomed = chart.kind == "line" and min(tops) > ZOOMED_ABOVE * max(tops)
    return round_step(max(max(tops) - min(tops) * is_zoomed, max(tops) / 20) / _LEVELS * (1 - 1e-9))


def _coarsened(chart: Chart) -> Chart:
    """A stack is rounded at its edges, so that shares still add up to 100."""
    step, series = value_step(chart), []
    for one, bases in zip(chart.series, stack_bases(chart), strict=True):
        edges = (
            (round(base / step + 1e-6), round((base + p.y) / step + 1e-6))
            for p, base in zip(one.points, bases, strict=True)
        )
        values = (float(f"{(top - bottom) * step:.12g}") for bottom, top in edges)
        points = (replace(point, y=value, printed=False) for point, value in zip(one.points, values, strict=True))
        series.append(replace(one, points=tuple(points)))
    return replace(chart, series=tuple(series))


def _antiqued(rng: Random, sample: Sample) -> Sample:
    """The colours change here, before anything is drawn, so that the SimVec has those of the picture."""
    old = data_file("themes")["historical"]
    ink, rules, *washes = ((*bytes.fromhex(digits),) for digits in (old["ink"], old["rules"], *old["washes"].split()))
    rng.shuffle(washes)
    series = tuple(replace(one, color=wash) for one, wash in zip(sample.chart.series, washes, strict=False))
    style: Style = replace(
        sample.style,
        background=Style().background,
        panel=None,
        ink=ink,
        muted_ink=ink,
        grid_color=rules,
        framed=True,
        title_left=False,
        note="",
    )
    return replace(sample, chart=replace(sample.chart, series=series), style=style, theme=HISTORICAL)
