"""A found chart as plain values, under the names that the tables and the JSON output share."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from chartloom.chart import Axis
from chartloom.chart.bubble import size_of
from chartloom.code.drawing import draw
from chartloom.code.echarts import to_echarts_json
from chartloom.digitizing.files import FileResult
from chartloom.found import FoundChart
from chartloom.scene.simvec import to_simvec

_PLACE_DECIMALS = 2


def chart_ids(result: FileResult) -> Iterator[str]:
    """Charts are counted within their page and part, so an id does not depend on which pages were read with it."""
    seen: Counter[tuple[int | None, str]] = Counter()
    for found in result.charts:
        place = found.page, found.part
        seen[place] += 1
        yield sha256(json.dumps([result.input, result.source, *place, seen[place]]).encode()).hexdigest()[:24]


def chart_record(found: FoundChart) -> dict[str, Any]:
    chart = found.chart
    x_axis, y_axis = (chart.x_axis, chart.y_axis) if chart else (Axis(), Axis())
    y2_axis = (chart and chart.y2_axis) or Axis()
    return {
        "source": found.source,
        "page": found.page,
        "part": found.part,
        "bbox": [round(float(edge), _PLACE_DECIMALS) for edge in found.bbox] if found.bbox else None,
        "kind": found.kind or (chart.kind if chart else ""),
        "title": found.title,
        "caption": found.caption,
        "x_title": x_axis.title,
        "y_title": y_axis.title,
        "unit": y_axis.unit,
        "y2_title": y2_axis.title,
        "y2_unit": y2_axis.unit,
        "x_scale": x_axis.scale if chart else None,
        "y_scale": y_axis.scale if chart else None,
        "horizontal": bool(chart and chart.horizontal),
        "method": found.method,
        "status": found.status,
        "confidence": float(found.confidence),
        "reason": found.reason,
        "points": sum(len(series.points) for series in found.series),
    }


def point_records(found: FoundChart) -> Iterator[dict[str, Any]]:
    for series_index, series in enumerate(found.series):
        color = "#{:02x}{:02x}{:02x}".format(*series.color) if series.color else None
        for point_index, point in enumerate(series.points):
            yield {
                "series": series.name,
                "x": point.x,
                "x_value": point.x_value,
                "y": point.y,
                "y_low": point.y_low,
                "y_high": point.y_high,
                "size": size_of(point),
                "printed": bool(point.printed),
                "series_index": series_index,
                "point_index": point_index,
                "mark": series.mark,
                "stacked": bool(series.stacked),
                "secondary": bool(series.secondary),
                "color": color,
                "at_x": round(float(point.at[0]), _PLACE_DECIMALS) if point.at else None,
                "at_y": round(float(point.at[1]), _PLACE_DECIMALS) if point.at else None,
            }


def echarts_of(found: FoundChart) -> str | None:
    return to_echarts_json(found.chart) if found.chart else None


def simvec_of(found: FoundChart) -> str | None:
    """What the source drew or, for a native chart, which stores no drawing, our drawing of its values."""
    scene = found.scene or (draw(found.chart) if found.chart else None)
    return to_simvec(scene) if scene else None
