"""Value and extreme questions, each with the steps that lead from the SimVec's coordinates to the true answer."""

from __future__ import annotations

from math import floor, log10
from random import Random

from chartloom.chart import Chart
from chartloom.chart.numbers import format_number
from chartloom.scene import Scene
from chartloom.scene.simvec import to_simvec
from chartloom.synthesis.crosstabs import in_sentence
from chartloom.synthesis.dataset import RejectedError, Row
from chartloom.synthesis.phrasing import at, phrased
from chartloom.synthesis.sampler import Sample
from chartloom.synthesis.simvec.charts import value_step
from chartloom.synthesis.simvec.geometry import Extent, Geometry, geometry_of

SETTINGS = ("answer_only", "with_steps", "simvec_and_steps")  # the reply that each training setting teaches


def worked_questions(rng: Random, sample: Sample, scene: Scene) -> list[Row]:
    """Raises RejectedError where the arithmetic on rounded coordinates does not arrive at the true value."""
    chart, geometry, simvec = sample.chart, geometry_of(sample.chart, scene), to_simvec(scene)
    rows = []
    for kind in ("value", "maximum", "minimum"):
        number = rng.randrange(len(chart.series))
        series, marks = chart.series[number], geometry.marks[number]
        name = series.name if len(chart.series) > 1 else ""
        if kind == "value":
            index = rng.randrange(0, len(marks), sample.style.label_every)
            value, place = series.points[index].y, at(series.points[index].x, is_series_named=bool(name))
            found = f"The {_noun(chart)}{f' of {name}' if name else ''} {place}"
        else:
            pick = max if kind == "maximum" else min
            index = pick(range(len(marks)), key=lambda index: _length(marks[index], geometry, chart))
            value, place = pick(point.y for point in series.points), ""
            found = f"The {_superlative(chart, kind)} {_noun(chart)}{f' of {name}' if name else ''}"
        steps = f"{_scale(geometry, chart)} {found} {_arithmetic(marks[index], geometry, chart, value)}"
        question = phrased(rng, kind, what=in_sentence(sample.measure), series=name, at=place)
        answer = format_number(value)
        replies = answer, f"{steps}\nAnswer: {answer}", f"{simvec}\n{steps}\nAnswer: {answer}"
        row = {"kind": kind, "question": question, "answer": answer, "value": value, "steps": steps}
        rows.append(row | dict(zip(SETTINGS, replies, strict=True)))
    return rows


def _grouped(number: float) -> str:
    return f"{number + 0.0:,.12g}"


def _noun(chart: Chart) -> str:
    if chart.kind == "bar":
        return "segment" if chart.series[0].stacked else "bar"
    return "part of the band" if chart.series[0].stacked else "point"


def _superlative(chart: Chart, kind: str) -> str:
    if chart.kind == "bar":
        words = "longest" if chart.horizontal else "tallest", "shortest"
    else:
        words = ("thickest", "thinnest") if chart.series[0].stacked else ("highest", "lowest")
    return words[kind == "minimum"]


def _length(mark: Extent, geometry: Geometry, chart: Chart) -> int:
    start = geometry.low.place if mark.start is None else mark.start
    return mark.end - start if chart.horizontal else start - mark.end


def _scale(geometry: Geometry, chart: Chart) -> str:
    low, high, axis = geometry.low, geometry.high, "x" if chart.horizontal else "y"
    return (
        f"The value axis has {_grouped(low.value)} at {axis} = {low.place} and {_grouped(high.value)} at "
        f"{axis} = {high.place}, so {abs(high.place - low.place)} units stand for {_span(geometry)}."
    )


def _span(geometry: Geometry) -> str:
    return _grouped(geometry.high.value - geometry.low.value)


def _arithmetic(mark: Extent, geometry: Geometry, chart: Chart, value: float) -> str:
    low, length, step = geometry.low, _length(mark, geometry, chart), value_step(chart)
    if chart.kind == "bar":
        measured = f"is the rect {mark.written}, whose {'width' if chart.horizontal else 'height'} is {length}"
    elif mark.start is None:
        measured = f"is at {mark.written}, which is {low.place} - {mark.end} = {length} above the first tick"
    else:
        measured = f"lies between {mark.written}, which are {mark.start} - {mark.end} = {length} apart"
    units, base = abs(geometry.high.place - low.place), low.value if mark.start is None else 0.0
    result = base + length / units * (geometry.high.value - low.value)
    shown = _grouped(rounded := round(result, 1 - floor(log10(step))))
    if abs(rounded - value) >= step / 2 or round(value / step, 6) % 1:
        raise RejectedError("inexact", f"the coordinates give {shown} for a value of {_grouped(value)}")
    formula = f"{_grouped(base)} + " * bool(base) + f"{length} / {units} × {_span(geometry)}"
    rounding = f", or {_grouped(value)} to the nearest {_grouped(step)}" * (rounded != value)
    return f"{measured}. Its value is {formula} ≈ {shown}{rounding}."
