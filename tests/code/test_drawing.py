from math import isfinite

import pytest
from hypothesis import given, settings

from chartloom.chart import Axis
from chartloom.code.drawing import draw
from chartloom.scene import Polygon, Rect
from example_charts import any_chart, chart, series

RED, BLUE = (200, 0, 0), (0, 0, 200)


def bars(scene, color):
    return [shape.box for shape in scene.shapes if isinstance(shape, Rect) and shape.paint.fill == color]


def middle_of(scene, label, dim):
    return next(text.box.mid(dim) for text in scene.texts if text.content == label)


@pytest.mark.parametrize("horizontal", [False, True])
def test_stacked_bars_end_at_the_ticks_of_their_sums(horizontal):
    members = (series("", values=v, color=c, stacked=True) for v, c in [((2, 4, -2), RED), ((4, 4, 2), BLUE)])
    scene = draw(chart(*members, horizontal=horizontal))
    dim = int(not horizontal)
    for box, labels in zip(bars(scene, BLUE), [("2", "6"), ("4", "8"), ("0", "2")], strict=True):
        assert [box.low(dim), box.high(dim)] == pytest.approx(sorted(middle_of(scene, text, dim) for text in labels))
    assert [box.mid(1 - dim) for box in bars(scene, RED)] == pytest.approx(
        [middle_of(scene, x, 1 - dim) for x in "ABC"]
    )


def test_a_series_on_a_second_log_axis_follows_that_axis():
    dots = series("", "scatter", (10, 100, 1000), color=RED, secondary=True)
    scene = draw(chart(series(), dots, y2_axis=Axis("log")))
    assert bars(scene, RED)[1].mid(1) == pytest.approx(middle_of(scene, "100", 1))


def test_titles_and_names_are_drawn_apart_and_on_the_page():
    names = [f"A rather long category, number {number}" for number in range(40)]
    drawn = chart(series("North", values=range(40), xs=names), title="Fruit", y_axis=Axis(title="Mass", unit="kg"))
    scene = draw(drawn)
    assert {"Fruit", "North", "Mass (kg)"} <= {text.content for text in scene.texts}
    assert all(scene.box.contains(element.box) for element in scene.elements)
    assert not any(a.box.shared_area(b.box) for i, a in enumerate(scene.texts) for b in scene.texts[:i])


def test_slices_have_areas_in_proportion():
    slices = [shape.points for shape in draw(chart(series(mark="pie"), hole=0.5)).shapes if isinstance(shape, Polygon)]
    areas = [abs(sum(p[i - 1, 0] * p[i, 1] - p[i, 0] * p[i - 1, 1] for i in range(len(p)))) for p in slices]
    assert [area / sum(areas) for area in areas] == pytest.approx([0.3, 0.5, 0.2], abs=0.002)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(any_chart())
def test_any_chart_can_be_drawn(drawn):
    assert all(isfinite(edge) for element in draw(drawn).elements for edge in element.box)
