"""A sampled chart as the page shows it: its details, its table and the dots over its picture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from chartloom.digitizing.report.pictures import Picture, Row
from chartloom.storage import Location
from chartloom.storage.tables import open_part

MOST_POINTS = 240  # shown for one chart; a larger one is thinned evenly
MOST_COLUMNS = 8
_POINT_COLUMNS = ["chart_id", "series", "series_index", "color", "x", "y", "y_low", "y_high", "at_x", "at_y"]


class Cell(NamedTuple):
    text: str
    point: int | None = None  # ties a value to its dot
    color: str | None = None  # of the series that it names
    spread: str = ""  # the ends of its error bar


class Dot(NamedTuple):
    point: int
    x: float  # pixels of the picture
    y: float


@dataclass(frozen=True)
class Card:
    chart: Row
    points: Sequence[Row]
    picture: Picture | None

    @property
    def dots(self) -> list[Dot]:
        picture = self.picture
        if picture is None or picture.box is None:
            return []
        box = picture.box
        across, down = picture.width / box.width, picture.height / box.height
        return [
            Dot(index, round((point["at_x"] - box.left) * across, 1), round((point["at_y"] - box.top) * down, 1))
            for index, point in enumerate(self.points)
            if point["at_x"] is not None
        ]

    @property
    def table(self) -> tuple[list[Cell], list[list[Cell]]]:
        """The header and the rows: a column for each series where they share their x, else a row for each point."""
        unit = self.chart["unit"]
        x_title, y_title = self.chart["x_title"] or "x", self.chart["y_title"] or (f"y ({unit})" if unit else "y")
        series = {point["series_index"]: Cell(point["series"], color=point["color"]) for point in self.points}
        values = [_value(index, point) for index, point in enumerate(self.points)]
        repeats: Counter[tuple[int, str]] = Counter()
        grid: dict[tuple[str, int], dict[int, Cell]] = {}
        for point, value in zip(self.points, values, strict=True):
            key = point["series_index"], point["x"]
            repeats[key] += 1
            grid.setdefault((point["x"], repeats[key]), {})[point["series_index"]] = value
        if len(series) <= MOST_COLUMNS and len(values) > len(grid) * len(series) / 2:
            header = [Cell(x_title), *(name._replace(text=name.text or y_title) for name in series.values())]
            return header, [[Cell(x), *(row.get(index, Cell("")) for index in series)] for (x, _), row in grid.items()]
        rows = [[series[p["series_index"]], Cell(p["x"]), value] for p, value in zip(self.points, values, strict=True)]
        return [Cell("Series"), Cell(x_title), Cell(y_title)], rows


def _value(index: int, point: Row) -> Cell:
    ends = point["y_low"], point["y_high"]
    spread = "" if ends == (None, None) else " to ".join("…" if end is None else f"{end:,.12g}" for end in ends)
    return Cell(f"{point['y']:,.12g}", index, spread=spread)


def sampled_charts(dest: Location, sample: dict[str, list[str]]) -> Iterator[tuple[Row, list[Row]]]:
    """The row of each sampled chart, with the points to show."""
    for name, ids in sample.items():
        charts = open_part(dest / "charts" / name).read(use_threads=False).drop_columns("echarts")
        charts = charts.filter(pc.is_in(charts["chart_id"], pa.array(ids)))
        batches = []
        if pc.sum(charts["points"]).as_py():  # a part whose charts are all unreadable has no file of points
            batches = open_part(dest / "points" / name).iter_batches(columns=_POINT_COLUMNS, use_threads=False)
        wanted = [batch.filter(pc.is_in(batch["chart_id"], pa.array(ids))) for batch in batches]
        for chart in charts.to_pylist():
            if not chart["points"]:
                yield chart, []
                continue
            points = pa.Table.from_batches(wanted)
            points = points.filter(pc.equal(points["chart_id"], chart["chart_id"]))
            yield chart, points[:: max(ceil(len(points) / MOST_POINTS), 1)].to_pylist()
