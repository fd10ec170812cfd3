import json
from functools import cache
from io import BytesIO

import pytest
from PIL import Image

from chartloom.code.from_echarts import from_echarts
from chartloom.synthesis import catalog
from chartloom.synthesis.dataset import RejectedError
from chartloom.synthesis.drawing import ATTEMPTS, code_of, draw_samples
from chartloom.synthesis.sampler import Sampler
from rendered_charts import renderer

SAMPLER = Sampler(11)
COUNT = 2 * len(catalog.subtypes())


@cache
def drawn():
    drawings = {}

    def keep(sample, code, drawing):
        drawings[sample.index] = sample, drawing
        return {}

    made = draw_samples(range(COUNT), renderer(), SAMPLER.sample, keep)
    return made, [(*drawings[index], one.samples[0]) for index, one in enumerate(made)]


def strings_under(value, keys, key=None):
    if isinstance(value, dict):
        return [text for name, inner in value.items() for text in strings_under(inner, keys, name)]
    if isinstance(value, list):
        return [text for inner in value for text in strings_under(inner, keys, key)]
    return [value] if isinstance(value, str) and value and key in keys else []


def test_at_least_95_percent_pass_the_filter_and_each_index_gets_one_pair():
    made, rows = drawn()
    assert sum(bool(one.rejected) for one in made) <= 0.05 * COUNT
    assert [len(one.samples) for one in made] == [1] * COUNT
    for _, _, row in rows:
        assert Image.open(BytesIO(row["image"]["bytes"])).size == (row["width"], row["height"])


def test_the_picture_shows_every_word_of_the_code():
    for sample, drawing, row in drawn()[1]:
        shown = "\n".join(text.content for text in drawing.scene.texts)
        keys = {"text", "subtext", "name"} | ({"data"} if sample.style.label_every == 1 else set())
        assert [text for text in strings_under(json.loads(row["code"]), keys) if text not in shown] == [], row[
            "subtype"
        ]


def test_values_that_no_axis_gives_are_printed():
    checked = 0
    for sample, drawing, row in drawn()[1]:
        if not sample.style.value_axis or row["category"] in ("pie", "funnel", "gauge", "hierarchy", "flow"):
            shown, checked = " ".join(text.content for text in drawing.scene.texts), checked + 1
            assert all(f"{abs(cell['y']):g}" in shown for cell in row["table"]), row["subtype"]
    assert checked > 12


def test_the_table_is_what_the_code_draws():
    for index in range(600):
        sample = SAMPLER.sample(index)
        if sample.category in ("bar", "line", "area", "pie", "scatter", "combination", "radar", "candlestick"):
            read = from_echarts(json.loads(code_of(sample).code))
            for own, other in zip(sample.chart.series, read.series, strict=True):
                values = [abs(point.y) if sample.subtype == "waterfall" else point.y for point in own.points]
                assert [point.y for point in other.points] == pytest.approx(values), sample.subtype
                assert [point.x for point in other.points] == [point.x for point in own.points]


def test_a_chart_that_is_rejected_is_drawn_again_and_the_reason_is_kept():
    tried = []

    def second_time_lucky(sample, code, drawing):
        tried.append(sample.index)
        if sample.index == 1 or tried.count(0) == 1:
            raise RejectedError("taste", "no")
        return {}

    lucky, hopeless = draw_samples([0, 1], renderer(), Sampler(0, ["column"]).sample, second_time_lucky)
    assert (len(lucky.samples), [row["rule"] for row in lucky.rejected]) == (1, ["taste"])
    assert lucky.samples[0]["code"] != lucky.rejected[0]["code"]
    assert (hopeless.samples, len(hopeless.rejected)) == ([], ATTEMPTS)
