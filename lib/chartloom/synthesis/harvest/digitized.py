"""The verified charts in the tables of a digitize run, one input at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import pyarrow.compute as pc

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.errors import SetupError
from chartloom.scene import Box
from chartloom.scene.simvec import parse_simvec
from chartloom.storage import Location
from chartloom.storage.provenance import load_run_info
from chartloom.storage.tables import open_part, table_parts
from chartloom.synthesis.dataset import Row


@dataclass(frozen=True)
class Verified:
    chart_id: str
    source: str
    page: int | None
    part: str
    bbox: Box | None
    method: str
    code: str
    chart: Chart
    texts: tuple[str, ...]  # that its picture shows


def verified_charts(run: Location) -> Iterator[tuple[str, list[Verified]]]:
    """By input, of which those with no verified chart are left out."""
    info = load_run_info(run)
    if info is None or info.job != "digitize":
        holds = f"the output of `{info.job}`" if info else "no run.json"
        raise SetupError(f"{run}: it holds {holds}; give the --out of `chartloom digitize`")
    for part in table_parts(run, "charts"):
        charts = open_part(part).read(use_threads=False).filter(pc.field("status") == "verified")
        if not len(charts):
            continue
        points = open_part(run / "points" / part.name).read(use_threads=False)
        places = points.append_column("row", [range(len(points))]).group_by("chart_id", use_threads=False)
        rows_of = {row["chart_id"]: row["row_list"] for row in places.aggregate([("row", "list")]).to_pylist()}
        rows = (row for batch in charts.to_batches(256) for row in batch.to_pylist())
        for name, own in groupby(rows, lambda row: row["input"]):
            yield name, [_verified(row, points.take(rows_of[row["chart_id"]]).to_pylist()) for row in own]


def _verified(row: Row, points: Sequence[Row]) -> Verified:
    by_series = defaultdict(list)
    for point in sorted(points, key=lambda point: (point["series_index"], point["point_index"])):
        by_series[point["series_index"]].append(point)
    series = tuple(
        Series(
            own[0]["series"],
            own[0]["mark"],
            tuple(Point(point["x"], point["y"], point["x_value"], printed=point["printed"]) for point in own),
            secondary=own[0]["secondary"],
            stacked=own[0]["stacked"],
        )
        for own in by_series.values()
    )
    second = Axis(title=row["y2_title"]) if any(one.secondary for one in series) else None
    chart = Chart(series, row["title"], Axis(row["x_scale"], row["x_title"]), Axis(title=row["y_title"]), second)
    texts = tuple(text.content for text in parse_simvec(row["simvec"] or "").texts)
    place = row["source"], row["page"], row["part"], Box(*row["bbox"]) if row["bbox"] else None
    return Verified(row["chart_id"], *place, row["method"], row["echarts"], chart, texts)
