import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartloom.chart import Axis
from chartloom.code.echarts import to_echarts_json
from chartloom.code.from_echarts import OptionError, from_echarts
from example_charts import chart, series

AXES = {"xAxis": {"type": "category"}, "yAxis": {}}
LABELLED = {"xAxis": {"data": ["A", {"value": "B"}]}, "yAxis": {}}
TWO_BARS = [{"type": "bar"}, {"type": "bar"}]
TABLE = {"a": [("A", 1), ("B", 2)], "b": [("A", 3), ("B", 4)]}


def named(*data):
    return [{"type": "bar", "name": name, "data": values} for name, values in zip("ab", data, strict=True)]


def table(option):
    return {one.name: [(point.x, point.y) for point in one.points] for one in from_echarts(option).series}


@pytest.mark.parametrize(
    "original",
    [
        chart(series(color=(1, 2, 3)), title="T", y_axis=Axis(title="Y", limits=(0, 9))),
        chart(series("a", stacked=True, error=1), series("b", values=(1, None, 4), stacked=True), horizontal=True),
        chart(series("a"), series("b", "line", secondary=True), y2_axis=Axis("log", "Second")),
        chart(series("a", "area", xs=[1, 2.5, 4]), x_axis=Axis("linear", "X")),
        chart(series("a", "scatter", xs=[1, 10, 100], error=0.5), x_axis=Axis("log")),
        chart(series("a", "histogram")),
        chart(series("", "pie"), hole=0.5),
        chart(series("a", "radar"), series("b", "radar", (1, 2, 3))),
        chart(*(series(name, "stock", (n, n + 1, n + 2)) for n, name in enumerate(["Open", "High", "Low", "Close"]))),
    ],
)
def test_a_chart_survives_the_round_trip(original):
    back = from_echarts(json.loads(to_echarts_json(original)))
    assert replace(back, y_axis=replace(back.y_axis, limits=original.y_axis.limits)) == original


@pytest.mark.parametrize(
    "option",
    [
        LABELLED | {"series": named(["1", {"value": 2, "itemStyle": {}}], [3.0, 4, 99])},
        LABELLED | {"series": named([[0, 1], [1, 2]], [["A", 3], {"value": ["B", 4]}])},
        {"xAxis": [{"type": "value"}], "yAxis": [{"data": ["A", "B"]}], "series": named([1, 2], [[3, "A"], [4, "B"]])},
        {
            "angleAxis": {"data": ["A", "B"]},
            "radiusAxis": {},
            "series": [one | {"coordinateSystem": "polar"} for one in named([1, 2], [3, 4])],
        },
        AXES | {"dataset": {"source": [["k", "a", "b"], ["A", 1, 3], ["B", 2, 4]]}, "series": TWO_BARS},
        AXES | {"dataset": {"source": [{"k": "A", "a": 1, "b": 3}, {"k": "B", "a": 2, "b": 4}]}, "series": TWO_BARS},
        AXES | {"dataset": {"source": {"k": ["A", "B"], "a": [1, 2], "b": [3, 4]}}, "series": TWO_BARS},
        AXES
        | {
            "dataset": {"source": [["k", "A", "B"], ["a", 1, 2], ["b", 3, 4]]},
            "series": [{"type": "bar", "seriesLayoutBy": "row"}] * 2,
        },
        AXES
        | {
            "dataset": {"dimensions": ["b", "a", "k"], "source": [[3, 1, "A"], [4, 2, "B"]]},
            "series": [{"type": "bar", "encode": {"x": "k", "y": y}} for y in ("a", 0)],
        },
    ],
)
def test_the_ways_of_writing_a_table_read_alike(option):
    assert table(option) == TABLE


def test_gaps_are_left_out_as_echarts_leaves_them():
    option = {
        "xAxis": {"data": list("ABCDE")},
        "yAxis": {},
        "series": {"type": "line", "data": [None, "-", "12%", 0, True]},
    }
    assert table(option) == {"": [("D", 0)]}


def test_a_scale_word_on_the_axis_multiplies_the_values():
    read = from_echarts(
        LABELLED | {"yAxis": {"axisLabel": {"formatter": "${value}k"}}, "series": [{"type": "bar", "data": [1.1, 2]}]}
    )
    assert ([point.y for point in read.series[0].points], read.y_axis.unit) == ([1100, 2000], "$")


def test_dates_and_bubbles_are_read():
    dated = {
        "xAxis": {"type": "time"},
        "yAxis": {},
        "series": [{"type": "line", "data": [["2020-07-02", 1], [1609459200000, 2]]}],
    }
    assert [(p.x, p.x_value) for p in from_echarts(dated).series[0].points] == [
        ("2020-07-02", 2020.5),
        ("2021-01-01", 2021),
    ]
    (bubbles,) = from_echarts({"xAxis": {}, "yAxis": {}, "series": [{"type": "scatter", "data": [[1, 2, 30]]}]}).series
    assert (bubbles.mark, bubbles.points[0].size) == ("bubble", 30)


def test_the_unseen_bars_of_a_waterfall_are_no_series():
    spacer, steps = (one | {"stack": "all"} for one in named([0, 3], [3, 4]))
    assert table(LABELLED | {"series": [spacer | {"itemStyle": {"color": "transparent"}}, steps]}) == {"b": TABLE["b"]}


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ({}, "no series"),
        ({"series": [{"type": "sankey"}]}, "sankey"),
        ({"series": [{"type": "bar", "data": [1]}]}, "xAxis"),
        (LABELLED | {"series": [{"type": "bar", "data": []}]}, "at least one point"),
        (LABELLED | {"series": [{"type": "bar", "data": [1]}, {"type": "pie", "data": [1]}]}, "several plots"),
        (AXES | {"dataset": {"transform": {"type": "sort"}}, "series": TWO_BARS}, "transform"),
    ],
)
def test_what_has_no_table_says_why(option, reason):
    with pytest.raises(OptionError, match=reason):
        from_echarts(option)


KEYS = "data value name type encode x y source dimensions stack radius min max markLine coord indicator yAxisIndex"
KEYS += " axisLabel formatter"
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 3)
    | st.floats()
    | st.sampled_from(["", "A", "time", "log", "category", "2020", "{value}k"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=8,
)
PART = st.dictionaries(st.sampled_from(KEYS.split()), JUNK, max_size=3)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["bar", "scatter", "pie", "radar", "candlestick"]),
    PART,
    st.lists(JUNK, max_size=3) | st.none(),
    PART,
    PART,
)
def test_junk_gives_a_chart_or_an_option_error(kind, member, data, axis, other):
    option = {
        "xAxis": axis,
        "yAxis": other,
        "radar": axis,
        "dataset": other,
        "series": [member | {"type": kind, "data": data}],
    }
    with suppress(OptionError):
        assert any(one.points for one in from_echarts(option).series)
