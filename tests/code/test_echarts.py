import json

from hypothesis import given, settings

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.chart.bubble import Bubble
from chartloom.code.echarts import to_echarts, to_echarts_json
from example_charts import AWKWARD, any_chart, awkward_chart, chart, series


def test_series_line_up_on_shared_categories():
    option = to_echarts(chart(series("a", values=(1, None, 3)), series("b", "area", (4, 5, 6), stacked=True)))
    assert option["xAxis"]["data"] == ["A", "B", "C"]
    assert [(each["type"], each["data"]) for each in option["series"]] == [("bar", [1, None, 3]), ("line", [4, 5, 6])]
    assert {"areaStyle", "stack"} <= option["series"][1].keys()


def test_a_repeated_label_keeps_both_values():
    option = to_echarts(chart(series(xs="ABA")))
    assert (option["xAxis"]["data"], option["series"][0]["data"]) == (["A", "B", "A"], [3, 5, 2])


def test_a_horizontal_chart_swaps_its_axes_including_the_second():
    option = to_echarts(chart(series(), series("b", secondary=True), horizontal=True, y2_axis=Axis("log")))
    assert (option["yAxis"]["type"], [axis["type"] for axis in option["xAxis"]]) == ("category", ["value", "log"])
    assert option["series"][1]["xAxisIndex"] == 1


def test_dates_go_on_a_time_axis():
    option = to_echarts(chart(Series("", "line", (Point("2020-07-02", 1.5, 2020.5),)), x_axis=Axis("date")))
    assert (option["xAxis"]["type"], option["series"][0]["data"]) == ("time", [["2020-07-02", 1.5]])


def test_stacks_on_a_number_axis_have_an_item_at_every_position():
    members = (
        series(name, "area", values, (1, 2, 5), stacked=True)
        for name, values in {"a": (1, 2, 3), "b": (None, 4, 5)}.items()
    )
    assert to_echarts(chart(*members, x_axis=Axis()))["series"][1]["data"] == [[1, None], [2, 4], [5, 5]]


def test_error_bars_sit_on_their_segment_and_inside_the_axis():
    option = to_echarts(chart(series(stacked=True), series("b", values=(1, 5, 1), error=2, stacked=True)))
    assert option["series"][1]["markLine"]["data"][1] == [{"coord": [1, 8]}, {"coord": [1, 12]}]
    assert option["yAxis"]["max"] >= 12


def test_a_doughnut_has_a_hole():
    (pie,) = to_echarts(chart(series(mark="pie"), hole=0.4))["series"]
    assert (pie["radius"], pie["data"][0]) == (["26%", "65%"], {"name": "A", "value": 3})


def test_a_bubble_s_area_follows_its_size():
    bubbles = Series("", "bubble", (Bubble("1", 1, 1, size=100), Bubble("2", 1, 2, size=25)))
    assert [item["symbolSize"] for item in to_echarts(chart(bubbles, x_axis=Axis()))["series"][0]["data"]] == [50, 25]


def test_four_stock_series_are_candles():
    members = (
        series(name, "stock", [value], "A") for name, value in {"open": 2, "high": 9, "low": 1, "close": 4}.items()
    )
    assert to_echarts(chart(*members))["series"] == [{"type": "candlestick", "data": [[2, 4, 1, 9]]}]


def test_text_cannot_end_a_script_tag_or_become_a_template():
    text = to_echarts_json(awkward_chart())
    assert ("<" in text, "formatter" in text, json.loads(text)["title"]["text"]) == (False, False, AWKWARD)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(any_chart())
def test_any_chart_gives_strict_json(drawn):
    assert json.loads(json.dumps(to_echarts(drawn), allow_nan=False)) == json.loads(to_echarts_json(drawn))


def test_an_axis_end_that_a_mark_passes_is_left_open():
    series = Series("", "bar", (Point("A", 3245), Point("B", 12)))
    axis = to_echarts(Chart((series,), y_axis=Axis(limits=(0, 3000))))["yAxis"]
    assert axis["min"] == 0 and "max" not in axis
