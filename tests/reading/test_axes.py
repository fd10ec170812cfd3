import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartloom.reading.layout.label_runs import find_rulers
from chartloom.reading.layout.sequences import fill_in
from chartloom.scene import Box, Text


def column(labels, pitch=40.0, confidence=1.0):
    """Right-aligned labels from the bottom up."""
    return [
        Text(label, Box(50 - 5 * len(label), 496 - i * pitch, 50, 504 - i * pitch), 10, confidence=confidence)
        for i, label in enumerate(labels)
    ]


@settings(derandomize=True, max_examples=80)
@given(st.integers(-20, 20), st.sampled_from([0.02, 0.25, 1, 5, 200, 25000]), st.integers(3, 11), st.floats(12, 45))
def test_evenly_spaced_ticks_give_their_linear_scale(first, step, count, pitch):
    [ruler] = find_rulers(column([f"{(first + i) * step:g}" for i in range(count)], pitch))
    assert len(ruler.ticks) == count
    assert ruler.scale.value_at(500 - 1.5 * pitch) == pytest.approx((first + 1.5) * step)


def test_powers_of_ten_give_a_logarithmic_scale():
    [ruler] = find_rulers(column(["0.1", "1", "10", "100"]))
    assert ruler.scale.kind == "log"
    assert ruler.scale.value_at(440) == pytest.approx(10**0.5)


@pytest.mark.parametrize(
    "labels", [["0.5", "1.0", "7.5", "2.0", "2.5"], ["0.5", "10", "1.5", "20", "2.5"]], ids=["digit", "point"]
)
def test_a_misread_tick_is_outvoted(labels):
    ruler = find_rulers(column(labels, confidence=0.9))[0]
    assert ruler.scale.value_at(420) == pytest.approx(1.5)


def test_a_column_of_figures_is_no_axis():
    assert not any(ruler.is_regular for ruler in find_rulers(column(["34.7", "58.1", "74.7", "148.8", "120.9"])))


@pytest.mark.parametrize(
    "labels",
    [
        ["2018", "2019", "2020", "2021", "2022"],
        ["'98", "'99", "'00", "'01", "'02"],
        ["2008/09", "2009/10", "2010/11", "2011/12", "2012/13"],
        ["Q3 '19", "Q4 '19", "Q1 '20", "Q2 '20", "Q3 '20"],
        ["Nov 2020", "Dec 2020", "Jan 2021", "Feb 2021", "Mar 2021"],
        ["Week 8", "Week 9", "Week 10", "Week 11", "Week 12"],
    ],
)
def test_labels_that_count_on_are_filled_in(labels):
    assert fill_in({0: labels[0], 2: labels[2], 4: labels[4]}, 5) == labels


def test_names_that_follow_no_sequence_are_not_invented():
    assert fill_in({0: "Ash", 2: "Oak", 4: "Yew"}, 5) is None


@settings(derandomize=True, max_examples=40)
@given(st.integers(-4, 3), st.integers(4, 8), st.floats(14, 45))
def test_any_run_of_decades_gives_its_logarithmic_scale(first, count, pitch):
    [ruler] = find_rulers(column([f"{10.0 ** (first + i):,.{max(-first - i, 0)}f}" for i in range(count)], pitch))
    assert ruler.scale.value_at(500 - 1.5 * pitch) == pytest.approx(10 ** (first + 1.5))
