"""What the decoder made of one chart, with the evidence that `verify` weighs."""

from __future__ import annotations

from dataclasses import dataclass, field

from chartloom.chart import Chart
from chartloom.reading.doubts import Doubt
from chartloom.reading.marks.traces import Trace
from chartloom.scene import Box, Scene, Shape, Text


@dataclass(eq=False)
class Reading:
    kind: str
    plot: Box
    box: Box  # the plot with its labels, legend and titles
    em: float
    pixel: float
    chart: Chart | None = None  # None where it was recognised but could not be read
    traces: list[Trace] = field(default_factory=list)  # the marks that were measured
    doubts: list[Doubt] = field(default_factory=list)
    parts: set[Text | Shape] = field(default_factory=set)  # the elements that it accounts for
    caption: str = ""
    scene: Scene | None = None  # the part of the source that it lies in
