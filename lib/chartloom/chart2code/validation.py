"""Whether code is a fair transcription of a picture: it parses, renders, is not blank, and its data agrees."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from chartloom.chart import Chart
from chartloom.code.echarts import Option
from chartloom.code.echarts_data import objects
from chartloom.code.extraction import extract_code
from chartloom.code.from_echarts import OptionError, from_echarts
from chartloom.reading.reading import Reading
from chartloom.reading.verify import Verdict, verify
from chartloom.rendering import Drawing, Renderer, RenderError
from chartloom.rendering.quality import flaws_of

Check = Literal["model", "parse", "render", "blank", "verify"]


@dataclass(frozen=True)
class Validation:
    code: str  # without the fence or prose that came with it
    failed: Check | None = None
    reason: str = ""  # why it failed, or else why it could not be judged
    verdict: Verdict = field(default=Verdict("cannot judge", 0.0))
    chart: Chart | None = None  # its data, where that has a form as a table
    drawing: Drawing | None = None

    @property
    def passed(self) -> bool:
        """Code that cannot be judged passes."""
        return self.failed is None


def validate(code: str, readings: Sequence[Reading], renderer: Renderer) -> Validation:
    """`readings` is what `measure_picture` found in the picture. With none, only the code itself is checked."""
    code = extract_code(code)
    if "{" not in code:
        return Validation(code, "parse", "there is no ECharts option in it")
    try:
        drawing = renderer.render(code)
    except RenderError as error:
        return Validation(code, "parse" if str(error).startswith("SyntaxError") else "render", str(error))
    if empty := [flaw for flaw in flaws_of(drawing) if flaw.rule in ("blank", "empty series")]:
        return Validation(code, "blank", str(empty[0]), drawing=drawing)
    chart, verdict = judge(drawing.options, readings)
    return Validation(
        code, "verify" if verdict.answer == "disagrees" else None, verdict.reason, verdict, chart, drawing
    )


def validate_data(code: str, readings: Sequence[Reading], renderer: Renderer | None) -> Validation:
    """For where only the table is wanted: it must have one, and need not be drawn. Only JSON needs no `renderer`."""
    code = extract_code(code)
    try:
        option = json.loads(code)
        options = [option.get("option", option)] if isinstance(option, dict) else []
    except (ValueError, RecursionError) as error:
        if renderer is None or "{" not in code:
            return Validation(code, "parse", f"it is not JSON ({error})")
        drawn = validate(code, (), renderer)
        if not drawn.passed or drawn.drawing is None:
            return drawn
        options = drawn.drawing.options
    if not objects(options):
        return Validation(code, "parse", "there is no ECharts option in it")
    chart, verdict = judge(options[:1], readings)
    failed: Check | None = "parse" if chart is None else "verify" if verdict.answer == "disagrees" else None
    return Validation(code, failed, verdict.reason, verdict, chart)


def judge(options: Sequence[Option], readings: Sequence[Reading]) -> tuple[Chart | None, Verdict]:
    """The data of the first option, and whether the options are the charts that were measured, one for one."""
    try:
        charts = [from_echarts(option) for option in options]
    except OptionError as error:
        return None, Verdict("cannot judge", 0.0, str(error))
    return charts[0], judge_charts(charts, readings)


def judge_charts(charts: Sequence[Chart], readings: Sequence[Reading]) -> Verdict:
    if not readings:
        return verify(charts[0], None)
    left, verdicts = list(readings), []
    for chart in charts:
        if not left:
            return Verdict("cannot judge", 0.0, "the code has more charts than were found in the picture")
        verdict, index = max(((verify(chart, one), i) for i, one in enumerate(left)), key=lambda pair: _rank(pair[0]))
        verdicts.append(verdict)
        del left[index]
    if left:
        verdicts.append(Verdict("cannot judge", 0.0, f"the picture has {len(readings)} charts, and the code fewer"))
    return min(verdicts, key=_rank)


def _rank(verdict: Verdict) -> tuple[int, float]:
    return ("disagrees", "cannot judge", "agrees").index(verdict.answer), verdict.confidence
