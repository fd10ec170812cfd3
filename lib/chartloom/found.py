"""A chart as it was found in a file: where it is, how it was read and how far to trust it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from chartloom.chart import Chart, Series
from chartloom.chart.bubble import size_of
from chartloom.scene import Box, Scene

Method = Literal["office", "vector", "pixels", "model"]
Status = Literal["verified", "unverified", "unreadable"]


class Row(NamedTuple):
    """One point with its series' name: the leading columns of the points table."""

    series: str
    x: str
    x_value: float | None
    y: float
    y_low: float | None
    y_high: float | None
    size: float | None  # of a bubble


@dataclass(frozen=True)
class FoundChart:
    """`bbox` and each point's `at` are in points on a PDF page, user units in an SVG, and pixels in a picture.

    A picture inside an Office file keeps its own pixels. A native chart's `bbox` is in points on its slide or sheet.
    """

    chart: Chart | None  # None where the status is unreadable
    method: Method
    status: Status
    confidence: float
    reason: str = ""  # why it is not verified
    kind: str = ""  # known even for some charts that cannot be read
    page: int | None = None  # from 1: the page, slide or sheet
    bbox: Box | None = None
    caption: str = ""
    scene: Scene | None = None
    part: str = ""  # the chart's or picture's name inside an Office file
    source: str = ""  # the file that holds it; `a.zip!b.pdf` inside an archive

    def __repr__(self) -> str:
        points = sum(len(series.points) for series in self.series)
        facts = [self.kind, f"page {self.page}" * bool(self.page), f"{points} points", self.method, self.status]
        return f"<FoundChart {self.title!r}: {', '.join(filter(None, facts))}>"

    @property
    def title(self) -> str:
        return self.chart.title if self.chart else ""

    @property
    def series(self) -> tuple[Series, ...]:
        return self.chart.series if self.chart else ()

    @property
    def rows(self) -> list[Row]:
        """Every point, series by series. `pandas.DataFrame(found.rows)` gives a table with named columns."""
        return [
            Row(series.name, point.x, point.x_value, point.y, point.y_low, point.y_high, size_of(point))
            for series in self.series
            for point in series.points
        ]
