import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from chartloom.chart import Chart, Point, Series
from chartloom.errors import SetupError
from chartloom.synthesis import catalog
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.splits import split_of, table_id


@cache
def samples():
    return [Sampler(5).sample(index) for index in range(1500)]


def values_of(sample):
    return [[point.y for point in series.points] for series in sample.chart.series]


def test_a_few_hundred_samples_have_the_breadth_of_the_paper():
    first = samples()[:300]
    assert len({one.category for one in first}) >= 9
    assert len({one.subtype for one in first[: len(catalog.subtypes())]}) == len(catalog.subtypes()) >= 49
    assert len({one.domain for one in first}) >= 18
    assert len({one.topic for one in first}) >= 111
    assert {one.style.legend for one in first} == {"none", "top", "bottom", "right"}
    assert {one.style.font for one in first} == set(catalog.fonts())
    assert 0.15 < sum(one.style.value_labels for one in first) / len(first) < 0.6


def test_a_sample_depends_only_on_its_seed_and_index_even_in_another_process():
    script = "from chartloom.synthesis.sampler import *; print([Sampler(5).sample(i).chart for i in (900, 7, 131)])"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str([samples()[index].chart for index in (900, 7, 131)])
    assert Sampler(6).sample(7).table_id != samples()[7].table_id


def test_another_attempt_is_another_chart_of_the_same_subtype_and_topic():
    first, second = samples()[40], Sampler(5).sample(40, attempt=1)
    assert (first.subtype, first.topic) == (second.subtype, second.topic)
    assert first.table_id != second.table_id


def test_a_table_keeps_its_split_when_it_is_renamed_or_transposed():
    rows = [[1.5, 20.0], [3.0, 40.0], [5.0, 60.0]]

    def chart(rows, prefix):
        series = (
            Series(f"{prefix}{number}", "bar", tuple(Point(f"{prefix}{at}", y) for at, y in enumerate(row)))
            for number, row in enumerate(rows)
        )
        return Chart(tuple(series))

    assert table_id(chart(rows, "a")) == table_id(chart(zip(*rows, strict=True), "b")) != table_id(chart(rows[1:], "a"))
    shares = Counter(split_of(one.table_id) for one in samples())
    assert shares["train"] > 1280 and shares["validation"] > 45 and shares["test"] > 45


def test_numbers_obey_what_they_stand_for():
    for sample in samples():
        rows, chart = values_of(sample), sample.chart
        if sample.subtype.startswith("percent"):
            assert [sum(column) for column in zip(*rows, strict=True)] == pytest.approx([100] * len(rows[0]))
        elif chart.kind == "pie" and chart.y_axis.unit == "%":
            assert sum(rows[0]) == pytest.approx(100)
        elif chart.kind == "box":
            assert all(list(box) == sorted(box) for box in zip(*rows, strict=True))
        elif chart.kind == "stock":
            assert all(low <= min(a, b) and max(a, b) <= high for a, high, low, b in zip(*rows, strict=True))
        elif sample.subtype == "waterfall":
            assert sum(rows[0][:-1]) == pytest.approx(rows[0][-1])
        elif chart.y_axis.scale == "log":
            assert min(map(min, rows)) > 0
        if sample.measure.endswith("(%)") and chart.kind != "histogram":
            assert max(rows[0]) <= 100


def test_a_title_that_makes_a_claim_is_true():
    claims = 0
    for sample in samples():
        title, points = sample.chart.title, sample.chart.series[0].points
        if title.startswith("Highest"):
            claims += 1
            assert title.endswith(max(points, key=lambda point: point.y).x)
        elif title.startswith(("A rise", "A fall")):
            claims += 1
            assert (points[-1].y > points[0].y) == title.startswith("A rise")
    assert claims > 10


def test_a_missing_font_is_never_named_and_changes_no_number():
    without = Sampler(5, missing_fonts=list(catalog.fonts()))
    for sample in samples()[:60]:
        other = without.sample(sample.index)
        assert other.style.font in ("serif", "sans-serif", "monospace")
        assert values_of(replace(sample, chart=other.chart)) == values_of(sample)


def test_a_misspelt_subtype_is_told_with_the_right_name():
    with pytest.raises(SetupError, match="no subtype `dougnut`; did you mean `doughnut`"):
        Sampler(subtypes=["dougnut"])
