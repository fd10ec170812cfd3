import pytest

from chartloom.datasets.glance import chart_type_at_a_glance
from chartloom.datasets.labels import is_choice, reasoning_type_of
from chartloom.datasets.pictures import pixels_of
from question_sets import chart_png


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("What was the average price of milk in 2019?", "retrieval"),
        ("Which country has the lowest share?", "comparison"),
        ("How many more people live in Peru than in Chile?", "arithmetic"),
        ("What is the sum of the two largest values?", "multi_step"),
        ("What does the blue line show?", "multi_step"),
    ],
)
def test_a_question_is_labelled_by_what_it_asks_for(question, kind):
    assert reasoning_type_of(question) == kind


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Is A higher?", "Yes.", True),
        ("A is higher.", "FALSE", True),
        ("Which leads? (a) Peru (b) Chile", "b", True),
        ("Which is higher, Peru or Chile?", "Chile", True),
        ("What is the gap between 2015 and 2016?", "20", False),
        ("Which country leads?", "Norway", False),
    ],
)
def test_questions_that_a_guess_may_answer_are_known(question, answer, expected):
    assert is_choice(question, answer) == expected


@pytest.mark.parametrize(
    ("drawn", "kind"), [("bar", "bar"), ("plot", "line"), ("pie", "pie"), ("fill_between", "area")]
)
def test_a_glance_tells_the_chart_type(drawn, kind):
    assert chart_type_at_a_glance(pixels_of(chart_png(kind=drawn))) == kind
