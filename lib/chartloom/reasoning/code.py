"""The code that a teacher reasons over, from our own readers or from a coder model."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator

from chartloom.code.echarts import to_echarts
from chartloom.engines import EngineConfig
from chartloom.errors import InputError
from chartloom.found import FoundChart

if TYPE_CHECKING:
    from chartloom.chart2code import Transcript

GEOMETRY = "geometry"


def _none_for_geometry(given: object) -> object:
    return None if (given.get("engine") if isinstance(given, dict) else given) == GEOMETRY else given


CoderSetting = Annotated[EngineConfig | None, BeforeValidator(_none_for_geometry)]


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    kind: str = ""  # of chart, where that is known
    is_verified: bool = False
    doubt: str = ""  # why it is not


def code_of(charts: Sequence[FoundChart]) -> Code:
    """One ECharts option, or a list of them for several charts. Raises InputError where none could be read."""
    readable = [found.chart for found in charts if found.chart]
    if not readable:
        raise InputError(f"the chart could not be read: {charts[0].reason}" if charts else "no chart was found")
    options = [to_echarts(chart) for chart in readable]
    text = json.dumps(options if len(options) > 1 else options[0], ensure_ascii=False, separators=(",", ":"))
    doubts = [found.reason for found in charts if found.status != "verified"]
    kinds = {chart.kind for chart in readable}
    return Code(text, kinds.pop() if len(kinds) == 1 else "combo", not doubts, doubts[0] if doubts else "")


def code_of_transcript(transcript: Transcript) -> Code:
    """Raises InputError where the model's code did not pass."""
    checked = transcript.validation
    if not checked.passed:
        raise InputError(f"the coder failed at the {checked.failed} step: {checked.reason}")
    kind = checked.chart.kind if checked.chart else ""
    return Code(checked.code, kind, checked.verdict.answer == "agrees", checked.reason)
