"""Run folders made from given charts, with no reader and no Ray."""

from chartloom.chart import Chart, Point, Series
from chartloom.digitizing.files import FileResult
from chartloom.digitizing.tables import to_tables
from chartloom.found import FoundChart
from chartloom.scene import Box, Paint, Rect, Scene
from chartloom.storage.tables import write_part

BBOX = Box(100, 200, 400, 400)


def bars(source, status="verified", confidence=0.9, reason="", text="Sales", values=(3, 5)):
    """A file with one chart of blue bars, 20 points high for each unit. `text` stands wherever text can."""
    tops = [(150 + 50 * index, 380 - 20 * value) for index, value in enumerate(values)]
    points = tuple(Point(f"{text}{index or ''}", value, at=tops[index]) for index, value in enumerate(values))
    chart = None if status == "unreadable" else Chart((Series(text, "bar", points),), title=text)
    drawn = Scene(BBOX, tuple(Rect(Box(x - 15, y, x + 15, 380), Paint(fill=(0, 0, 255))) for x, y in tops))
    found = FoundChart(chart, "vector", status, confidence, reason, page=1, bbox=BBOX, caption=text, scene=drawn)
    return FileResult(source, "done", pages=1, charts=(found,))


def write_run(dest, *parts):
    for number, results in enumerate(parts):
        for name, rows in to_tables(results).items():
            write_part(dest / name / f"part-{number}.parquet", rows)
    return dest
