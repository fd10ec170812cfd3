from dataclasses import replace

from chartloom.chart import Axis
from chartloom.digitizing.second_opinion import better_supported
from chartloom.found import FoundChart
from chartloom.scene import Box, Scene, Text
from example_charts import chart, series

MEASURED = chart(series("", values=(31.4, 54.2, 22.8), error=2), series("", values=(12.1, 73.3, 40.6)))
VERIFIED = FoundChart(MEASURED, "pixels", "verified", 0.97, kind="bar")
UNNAMED = replace(VERIFIED, status="unverified", confidence=0.58, reason="2 of 2 series have no name")
BY_EYE = chart(series("Men", values=(30, 55, 25)), series("Women", values=(10, 70, 40)))
INVENTED = chart(series("Men", values=(90, 5, 60)), series("Women", values=(50, 20, 5)))


def values(found):
    return {one.name: [point.y for point in one.points] for one in found.series}


def test_the_model_gives_the_names_and_the_marks_give_the_numbers():
    found = better_supported(UNNAMED, BY_EYE)
    assert values(found) == {"Men": [31.4, 54.2, 22.8], "Women": [12.1, 73.3, 40.6]}
    assert (found.method, found.status, found.series[0].points[0].y_high) == ("model", "unverified", 33.4)
    assert "6 of its 6 values measured" in found.reason


def test_a_series_that_was_not_found_is_added_and_counted_as_unmeasured():
    found = better_supported(UNNAMED, chart(*BY_EYE.series, series("Children", values=(1, 2, 3))))
    assert values(found)["Children"] == [1, 2, 3]
    assert "6 of its 9 values measured" in found.reason


def test_a_table_that_the_marks_contradict_is_set_aside():
    found = better_supported(UNNAMED, INVENTED)
    assert (found.chart, found.method) == (MEASURED, "pixels")
    assert "set aside" in found.reason


def test_printed_numbers_outweigh_a_misread_axis():
    texts = [
        Text(str(value), Box(40 * i, value, 40 * i + 9, value + 9), 10) for i, value in enumerate((90, 5, 60, 50, 20))
    ]
    found = better_supported(replace(UNNAMED, scene=Scene(Box(0, 0, 300, 300), tuple(texts))), INVENTED)
    assert (found.chart, found.status) == (INVENTED, "unverified")


def test_a_chart_with_no_marks_takes_the_models_table_but_is_never_verified():
    found = better_supported(FoundChart(None, "pixels", "unreadable", 0.0, "no scale"), BY_EYE)
    assert (found.chart, found.method, found.status) == (BY_EYE, "model", "unverified")


def test_a_verified_chart_gives_way_only_to_a_whole_table_and_keeps_its_numbers():
    found = better_supported(VERIFIED, BY_EYE, prefers_model=True)
    assert (found.method, found.status, values(found)["Men"]) == ("model", "verified", [31.4, 54.2, 22.8])
    assert better_supported(VERIFIED, chart(BY_EYE.series[0]), prefers_model=True) == VERIFIED


def test_a_sampled_curve_is_replaced_by_the_measured_one():
    xs = list(range(0, 101, 2))
    curve = chart(series("", "line", [x * x / 100 for x in xs], xs), x_axis=Axis())
    sampled = chart(series("Growth", "line", (0, 12, 45, 97), (0, 33, 67, 100)), x_axis=Axis())
    assert values(better_supported(replace(UNNAMED, chart=curve), sampled)) == {"Growth": [x * x / 100 for x in xs]}
