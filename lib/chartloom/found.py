"""A chart as it was found in a file: where it is, how it was read and how far to trust it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from chartloom.chart import Chart
from chartloom.scene import Box, Scene

Method = Literal["office", "vector", "pixels", "model"]
Status = Literal["verified", "unverified", "unreadable"]


@dataclass(frozen=True)
class FoundChart:
    """`bbox` and each point's `at` are in points on a PDF page, user units in an SVG, and pixels in a picture."""

    chart: Chart | None  # None where the status is unreadable
    method: Method
    status: Status
    confidence: float
    reason: str = ""  # why it is not verified
    kind: str = ""  # known even for some charts that cannot be read
    page: int | None = None  # from 1: the page, slide or sheet
    bbox: Box | None = None
    caption: str = ""
    scene: Scene | None = field(default=None, repr=False)
