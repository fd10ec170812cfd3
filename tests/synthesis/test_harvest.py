from random import Random

from chartloom.chart import Axis, Chart, Point, Series
from chartloom.synthesis.harvest.questions import questions_about


def series(name, values, printed=True, labels=("Ash", "Elm", "Oak"), mark="bar"):
    return Series(name, mark, tuple(Point(x, y, printed=printed) for x, y in zip(labels, values, strict=True)))


def asked(chart, printed=None):
    return {one for seed in range(60) for one in questions_about(Random(seed), chart, printed)}


def test_answers_are_computed_exactly_from_the_table():
    values = {"Ash": 0.1, "Elm": 0.2, "Oak": 0.7}
    questions = asked(Chart((series("", values.values()),)))
    assert {one.kind for one in questions} == {"retrieval", "extremes", "comparison", "arithmetic"}
    for one in questions:
        named = [label for label in values if label in one.question]
        if one.kind == "retrieval":
            assert float(one.answer) == values[named[0]]
        elif one.kind == "comparison":
            assert one.answer == max(named, key=values.get)
        elif one.kind == "extremes":
            is_low = "lowest" in one.question or "smallest" in one.question
            assert one.answer in (("Ash", "0.1") if is_low else ("Oak", "0.7"))
        elif named == ["Ash", "Elm"]:
            assert one.answer == ("0.1" if "differ" in one.question else "0.3")


def test_measured_values_that_are_all_but_equal_are_not_ranked():
    measured, printed = (asked(Chart((series("", (50, 50.4, 10), printed),))) for printed in (False, True))
    assert "Elm" in {one.answer for one in printed if one.kind == "extremes"}
    assert not [one for one in measured if one.answer in ("Ash", "Elm") and "Oak" not in one.question]
    assert not [one for one in measured if one.kind == "arithmetic" and (one.exact or one.answer == "0.4")]


def test_nothing_is_asked_that_has_several_answers():
    assert asked(Chart((series("", (1, 2, 3)), series("", (4, 5, 6))))) == set()
    repeated = asked(Chart((series("", (1, 2, 3), labels=("Jan", "Feb", "Jan")),)))
    assert repeated and not [one for one in repeated if "Jan" in one.question + one.answer]


def test_on_a_number_line_only_printed_positions_are_asked_about():
    chart = Chart((series("", (1, 5, 9), labels=("10", "13.71", "20"), mark="line"),), x_axis=Axis("linear"))
    text = " ".join(one.question for one in asked(chart, frozenset({"10", "20"})))
    assert "20" in text and "13.71" not in text


def test_series_are_compared_by_name():
    questions = asked(Chart((series("Wet", (1, 2, 3)), series("Dry", (4, 1, 1)))))
    leaders = {(one.question[-4:-1], one.answer) for one in questions if one.answer in ("Wet", "Dry")}
    assert leaders == {("Ash", "Dry"), ("Elm", "Wet"), ("Oak", "Wet")}
