"""Takes samples through render and filter, and draws again in place of those that fail."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pyarrow as pa

from chartloom.code.echarts import option_json
from chartloom.code.styled_echarts import to_styled_echarts
from chartloom.rendering import Drawing, Renderer, RenderError
from chartloom.rendering.quality import flaws_of
from chartloom.rendering.renderer import Sized
from chartloom.synthesis.dataset import TABLE, TEXT, Made, RejectedError, Row, image_cell, table_cell
from chartloom.synthesis.sampler import Sample

ATTEMPTS = 12
LABELS = ("category", "subtype", "domain", "topic")
COLUMNS: dict[str, pa.DataType] = (
    dict.fromkeys(("code", *LABELS), TEXT)
    | {"table": TABLE, "table_id": TEXT}
    | dict.fromkeys(("width", "height", "index"), pa.int64())
)


def code_of(sample: Sample) -> Sized:
    return Sized(option_json(to_styled_echarts(sample.chart, sample.style)), sample.style.width, sample.style.height)


def filtered(drawing: Drawing | RenderError) -> Drawing:
    if isinstance(drawing, RenderError):
        raise RejectedError("render", str(drawing))
    if flaws := flaws_of(drawing):
        raise RejectedError(*flaws[0])
    return drawing


def draw_samples(
    indices: Sequence[int],
    renderer: Renderer,
    sample_at: Callable[[int, int], Sample],
    more_columns: Callable[[Sample, Sized, Drawing], Row] = lambda sample, code, drawing: {},
) -> list[Made]:
    """One for each index, in order. `sample_at` takes an index and an attempt; `more_columns` may reject too."""
    made = {index: Made() for index in indices}
    for attempt in range(ATTEMPTS):
        samples = {index: sample_at(index, attempt) for index in indices if not made[index].samples}
        codes = list(map(code_of, samples.values()))
        for (index, sample), code, result in zip(samples.items(), codes, renderer.render_all(codes), strict=True):
            try:
                drawing = filtered(result)
                row = {name: getattr(sample, name) for name in (*LABELS, "table_id", "split")} | code._asdict()
                row |= {"image": image_cell(drawing.png), "table": table_cell(sample.chart), "index": index}
                made[index].samples.append(row | more_columns(sample, code, drawing))
            except RejectedError as error:
                made[index].reject(error, sample.subtype, code.code)
    return list(made.values())
