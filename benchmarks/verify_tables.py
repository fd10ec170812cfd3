"""How `verify` judges tables that another reader made: the true ones, as an eye would read them, and wrong ones.

    python benchmarks/verify_tables.py ../shared/bench/chartqa ../shared/bench/unlabelled

Each set has `files/` and `gold.jsonl`. Only pictures with one chart that our own reader verifies can be judged.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from chartloom.chart import Chart, Point, Series
from chartloom.chart.dates import position_of
from chartloom.reading.pictures import measure_picture
from chartloom.reading.verify import verify
from chartloom.rendering.quality import pixels_of


def true_chart(gold, reading):
    groups = defaultdict(list)
    for point in gold["points"]:
        x = point["x"]
        groups[point["series"]].append(Point(str(x), point["y"], position_of(x) if isinstance(x, str) else x))
    marks = [trace.mark for trace in reading.traces] * len(groups)
    return Chart(tuple(Series(name, marks[i], tuple(points)) for i, (name, points) in enumerate(groups.items())))


def variants(chart, reading, chance):
    def each(change):
        return replace(chart, series=tuple(replace(s, points=tuple(map(change, s.points))) for s in chart.series))

    points = [point for series in chart.series for point in series.points]
    largest = max(abs(point.y) for point in points)
    span = max(point.y for point in points) - min(point.y for point in points)
    yield "right: as published", chart
    yield "right: three digits", each(lambda point: replace(point, y=float(f"{point.y:.3g}")))
    yield "right: no series names", replace(chart, series=tuple(replace(s, name="") for s in chart.series))
    if not any(datum.printed for trace in reading.traces for datum in trace.data):
        yield "right: by eye, 0.5% off", each(lambda p: replace(p, y=p.y + chance.uniform(-0.005, 0.005) * span))
    one = chance.choice(points)
    yield "wrong: one value 8% off", each(lambda p: replace(p, y=p.y + 0.08 * largest) if p is one else p)
    if reading.kind != "pie":  # which would be the same pie
        yield "wrong: all 10% high", each(lambda point: replace(point, y=1.1 * point.y))
    first, *others = chart.series
    if len(first.points) > 2:
        cut = replace(first, points=first.points[: len(first.points) * 2 // 3])
        yield "wrong: last third left out", replace(chart, series=(cut, *others))
    if others:
        swapped = replace(first, name=others[0].name), replace(others[0], name=first.name), *others[1:]
        yield "wrong: names swapped", replace(chart, series=swapped)


def judged(gold, readings):
    if len(readings) == 1 and readings[0].chart and verify(readings[0].chart, readings[0]).answer == "agrees":
        for name, chart in variants(true_chart(gold, readings[0]), readings[0], random.Random(gold["file"])):
            yield name, verify(chart, readings[0])


if __name__ == "__main__":
    counts = defaultdict(Counter)
    for folder in map(Path, sys.argv[1:]):
        for gold in map(json.loads, (folder / "gold.jsonl").read_text().splitlines()):
            for name, verdict in judged(
                gold, measure_picture(pixels_of((folder / "files" / gold["file"]).read_bytes()))
            ):
                counts[name][verdict.answer] += 1
    for name, answers in sorted(counts.items()):
        print(f"{name:30} agrees with {answers['agrees']:4} of {answers.total():4}")
