"""The tokens that SimVec saves against SVG, on the factory's charts.

python benchmarks/simvec_tokens.py echarts|vega-lite TOKENIZER...

The factory's SVG is ECharts'. The paper's is Vega-Lite's, for which this needs `pip install vl-convert-python`.
"""

from __future__ import annotations

import sys

from chartloom.documents.artwork import Artwork
from chartloom.documents.limits import Limits
from chartloom.documents.page import Page
from chartloom.rendering import Renderer
from chartloom.scene.simvec import to_simvec
from chartloom.synthesis.dataset import table_cell
from chartloom.synthesis.sampler import Sample
from chartloom.synthesis.simvec import simvec_samples
from chartloom.synthesis.simvec.charts import SimVecSampler
from chartloom.synthesis.simvec.tokens import token_counter

CHARTS = 90


def by_echarts() -> list[tuple[str, str]]:
    with Renderer() as renderer:
        made = simvec_samples(range(CHARTS), renderer, SimVecSampler())
    return [(row["svg"], row["simvec"]) for one in made for row in one.samples]


def by_vega_lite(sample: Sample) -> tuple[str, str]:
    from vl_convert import vegalite_to_svg

    chart, is_stacked = sample.chart, sample.chart.series[0].stacked
    base, value = "yx" if chart.horizontal else "xy"
    encoding = {
        base: {"field": "x", "type": "ordinal", "sort": None, "title": chart.x_axis.title},
        value: {"field": "y", "type": "quantitative", "stack": is_stacked, "title": sample.measure},
    }
    if len(chart.series) > 1:
        encoding["color"] = {"field": "series"}
        encoding |= {f"{base}Offset": {"field": "series"}} if chart.kind == "bar" and not is_stacked else {}
    plot = {"title": chart.title, "width": sample.style.width - 150, "height": sample.style.height - 150}
    svg = vegalite_to_svg(plot | {"data": {"values": table_cell(chart)}, "mark": chart.kind, "encoding": encoding})
    with Artwork.lone(svg.encode(), Limits()) as page:
        assert isinstance(page, Page)
        return svg, to_simvec(page.scene)


def main(writer: str, *tokenizers: str) -> None:
    samples = list(map(SimVecSampler().sample, range(CHARTS)))
    pairs = list(map(by_vega_lite, samples)) if writer == "vega-lite" else by_echarts()
    counters = {name: token_counter(name) for name in tokenizers} | {"characters": lambda texts: sum(map(len, texts))}
    for name, count in counters.items():
        for kind in ("all", "bar", "line", "area"):
            own = [pair for pair, sample in zip(pairs, samples, strict=True) if kind in ("all", sample.chart.kind)]
            svg, simvec = (count(texts) / len(own) for texts in zip(*own, strict=True))
            print(f"{name}, {kind}: {svg:,.0f} as SVG, {simvec:,.0f} as SimVec, {1 - simvec / svg:.1%} saved")


if __name__ == "__main__":
    main(*sys.argv[1:])
