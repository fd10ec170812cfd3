"""Draws sets of pictures with exact answers, in four renderers and the historical style, laid out like the public sets.

Usage: python benchmarks/own_charts.py OUT [--seed 0] [--count 46]

No picture is chosen or dropped by how well it is read. `accuracy.py` keeps one seed for itself: develop on others.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chartloom.chart import Chart
from chartloom.code.scripts import to_script
from chartloom.rendering import Renderer
from chartloom.rendering.historical import historical_picture
from chartloom.rendering.historical.lettering import ITALIC
from chartloom.rendering.quality import flaws_of
from chartloom.sandbox import Language
from chartloom.synthesis.drawing import code_of
from chartloom.synthesis.multilingual.quadruplet import sandbox_for
from chartloom.synthesis.multilingual.readback import picture_of
from chartloom.synthesis.multilingual.sampled import SUBTYPES, unchecked_quadruplet
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.simvec.charts import SimVecSampler

Drawn = Iterator[tuple[str, Chart, bytes]]  # the file's name, the answer and the picture
LIBRARIES: dict[str, Language] = {"matplotlib": "python", "ggplot2": "r", "pgfplots": "latex"}


def by_script(language: Language, sampler: Sampler, indices: range) -> Drawn:
    for index in indices:
        made = unchecked_quadruplet(sampler, index)
        run = sandbox_for(language).run(to_script(made.chart, language, made.style))
        yield f"{made.labels['subtype']} {index}.png", made.chart, picture_of(run.pdf)


def by_browser(sampler: Sampler | SimVecSampler, indices: range) -> Drawn:
    """Without the charts that the factories' filter drops for their looks, such as labels that collide."""
    samples = [sampler.sample(index, 0) for index in indices]
    with Renderer() as renderer:
        for sample, drawing in zip(samples, renderer.render_all(list(map(code_of, samples))), strict=True):
            if isinstance(drawing, Exception) or flaws_of(drawing):
                continue
            name = f"{sample.subtype} {sample.index}"
            if isinstance(sampler, SimVecSampler):
                yield f"{name}.jpg", sample.chart, historical_picture(drawing.scene, ITALIC, sample.index)
            else:
                yield f"{name}.png", sample.chart, drawing.png


def answer_of(chart: Chart) -> dict[str, Any]:
    is_numeric = chart.kind == "scatter" and chart.x_axis.scale != "category"
    points = [
        {"series": series.name * (len(chart.series) > 1), "x": point.x_value if is_numeric else point.x, "y": point.y}
        for series in chart.series
        for point in series.points
    ]
    if chart.kind == "pie":
        total = sum(point["y"] for point in points)
        points = [point | {"y": 100 * point["y"] / total, "raw": point["y"]} for point in points]
    logs = {"x_log": chart.x_axis.scale == "log", "y_log": chart.y_axis.scale == "log"}
    return {"page": None, "kind": chart.kind, "points": points} | logs


def write_set(folder: Path, drawn: Drawn) -> None:
    (folder / "files").mkdir(parents=True, exist_ok=True)
    lines = []
    for name, chart, picture in drawn:
        file = folder / "files" / name.replace(" ", "_")
        file.write_bytes(picture)
        lines.append(json.dumps({"file": file.name} | answer_of(chart)) + "\n")
    (folder / "gold.jsonl").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=46, help="charts in each set")
    arguments = parser.parse_args()
    # A histogram's bins have no printed names to compare.
    sampler = Sampler(arguments.seed, [subtype for subtype in SUBTYPES if subtype != "histogram"])
    shares = (range(start, start + arguments.count) for start in range(0, 5 * arguments.count, arguments.count))
    write_set(arguments.out / "echarts", by_browser(sampler, next(shares)))
    write_set(arguments.out / "historical", by_browser(SimVecSampler(arguments.seed, historical=1.0), next(shares)))
    for library, language in LIBRARIES.items():
        write_set(arguments.out / library, by_script(language, sampler, next(shares)))


if __name__ == "__main__":
    main()
