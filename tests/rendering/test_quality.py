import json
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image

from chartloom.rendering.duplicates import SeenPictures, fingerprint
from chartloom.rendering.quality import flaws_of, pixel_flaws, pixels_of
from rendered_charts import bars, drawn

LONG = [f"A rather long category name, number {number}" for number in range(4)]
GOOD = {
    "bars": bars(),
    "dark": bars(backgroundColor="#101018"),
    "thin line": bars(series=[{"type": "line", "data": [1, 2, 3, 2], "symbol": "none", "lineStyle": {"width": 1}}]),
    "gaps": bars([None, 3, "-", 0]),
    "few points": {"xAxis": {}, "yAxis": {}, "series": [{"type": "scatter", "data": [[1, 2], [2, 5], [4, 3]]}]},
    "turned labels": bars([3] * 16, xAxis={"data": LONG * 4, "axisLabel": {"interval": 0, "rotate": 45}}),
    "names like NaN": bars(labels=["Nantes", "Nanjing", "Null Island", "NaNO3"]),
    "ring": {"series": [{"type": "pie", "radius": ["60%", "70%"], "data": [1, 2]}]},
    "scrolling legend": {
        "legend": {"type": "scroll"},
        "series": [
            {"type": "pie", "label": {"show": False}, "data": [{"name": f"Slice {n}", "value": 1} for n in range(40)]}
        ],
    },
    "boxes": bars(series=[{"type": "boxplot", "data": [[1, 2, 3, 4, 5]] * 4}]),
    "tree map": {"series": [{"type": "treemap", "data": [{"name": "a", "value": 1}, {"name": "b", "value": 2}]}]},
    "gauge": {"series": [{"type": "gauge", "data": [{"value": 40}]}]},
    "heat map": bars(
        yAxis={"data": ["a", "b"]}, visualMap={}, series=[{"type": "heatmap", "data": [[0, 0, 5], [1, 1, 90]]}]
    ),
}
BAD = {
    "blank": {"series": []},
    "sparse": {"series": [{"type": "pie", "radius": 8, "label": {"show": False}, "data": [1, 2]}]},
    "empty series": bars(series=[{"type": "bar", "data": [1, 2]}, {"type": "bar", "data": ["12%", "4%"]}]),
    "nan label": f"option = {json.dumps(bars())};"
    "option.series[0].label = {show: true, formatter: (p) => p.share * 2 + '%'}",
    "clipped text": bars(title={"text": "A title that goes on and on " * 5}),
    "overlapping text": bars(xAxis={"data": LONG, "axisLabel": {"interval": 0}}),
    "noisy": "option = {xAxis: {show: false}, yAxis: {show: false},"
    "grid: {left: 0, right: 0, top: 0, bottom: 0}, series: [{type: 'scatter', symbolSize: 2, color: '#000',"
    "data: Array.from({length: 6000}, () => [0, 0].map(Math.random))}]}",
}


@pytest.mark.parametrize("option", GOOD.values(), ids=GOOD)
def test_good_charts_have_no_flaw(option):
    assert flaws_of(drawn(option)) == []


@pytest.mark.parametrize("rule", BAD)
def test_each_flaw_is_found_under_its_rule(rule):
    assert flaws_of(drawn(BAD[rule]))[0].rule == rule


def test_noise_is_found_whether_fine_coarse_or_sprinkled():
    chance, chart = np.random.default_rng(0), pixels_of(drawn(bars()).png)
    static = chance.integers(0, 256, chart.shape, np.uint8)
    grain = (chart + chance.normal(0, 25, chart.shape)).clip(0, 255).astype(np.uint8)
    sprinkled = np.where(chance.random((*chart.shape[:2], 1)) < 0.01, static, chart)
    blocks = cv2.resize(static[:60, :80], (800, 600), interpolation=cv2.INTER_NEAREST)
    assert [[flaw.rule for flaw in pixel_flaws(one)] for one in (static, grain, sprinkled, blocks)] == [["noisy"]] * 4


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 2)])
def test_a_sliver_of_a_picture_is_blank(shape):
    assert pixel_flaws(np.zeros((*shape, 3), np.uint8))[0].rule == "blank"


def test_a_copy_is_a_duplicate_but_another_chart_of_the_template_is_not():
    def line(values, title="Sales in 2020"):
        return pixels_of(drawn(bars(title={"text": title}, series=[{"type": "line", "data": values}])).png)

    original, seen, file = line([31, 54, 22, 73]), SeenPictures(), BytesIO()
    seen.add("first", fingerprint(original))
    Image.fromarray(original).resize((560, 420), Image.Resampling.LANCZOS).save(file, "JPEG", quality=70)
    assert seen.original_of(fingerprint(pixels_of(file.getvalue())))[0] == "first"
    assert seen.original_of(fingerprint(line([31, 54, 22, 73], "Sales in 2021")))[0] == "first"
    assert seen.original_of(fingerprint(line([31, 50, 22, 73]))) is None
    seen.add("first", fingerprint(line([1, 2, 3, 4])))
    assert seen.original_of(fingerprint(original)) is None
