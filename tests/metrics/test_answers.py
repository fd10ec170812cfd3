import pytest

from chartloom.metrics.answers import chartbench, chartqa, chartqapro, evochart, final_answer, plotqa


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (" 42.", "42"),
        ("It is <answer>1</answer>, or rather <answer> Peru </answer>", "Peru"),
        ("The answer depends on the axis: 147 / 463.\nAnswer: 3800", "3800"),
        ("Both are tall. The answer is **No**.", "No"),
        ("**Final answer:** 7.5%", "7.5%"),
    ],
)
def test_the_final_answer_is_found(reply, answer):
    assert final_answer(reply) == answer


@pytest.mark.parametrize(
    ("given", "true", "is_right"),
    [
        ("1.05", "1", True),
        ("1.06", "1", False),
        ("62%", "0.62", True),
        ("62%", "62", False),
        ("south sudan", "South Sudan", True),
        ("U.S", "U.S.", True),
        ("2019", "2020", True),
        ("0.01", "0", False),
        ("inf", "5", False),
    ],
)
def test_chartqa(given, true, is_right):
    assert chartqa(given, true) == is_right


@pytest.mark.parametrize(
    ("given", "true", "exact", "score"),
    [
        ("2019", "2020", [True], 0),
        ("2019", "2020", [False], 1),
        ("62%", "60", [], 1),
        ("Pery", "Peru", [], 0.75),
        ("Pexy", "Peru", [], 0),
        ("[2019, 101]", "['2020', '100']", [True, False], 0.5),
        ("[B, A]", "[A, B]", [], 0),
        ("[A, B, C, D]", "[A, B]", [], 0.5),
        ("['Korea, South', 1,200]", '["Korea, South", "1,200"]', [], 1),
        ("[]", "[A]", [], 0),
    ],
)
def test_chartqapro(given, true, exact, score):
    assert chartqapro(given, true, exact) == score


def test_chartbench_takes_the_verdict_that_opens_a_reply():
    assert [chartbench(given, "No") for given in ("No, it is 70", "false", "Yes", "Not sure", "")] == [1, 1, 0, 0, 0]
    assert chartbench("80", "78.0") and not chartbench("83", "78.0")


def test_evochart_is_exact_only_where_the_value_is_clear():
    assert evochart("12.0%", "12", True) and not evochart("12.1", "12", True)
    assert evochart("12.5", "12", False) and not evochart("13", "12", False)


def test_plotqa_allows_five_percent():
    assert plotqa("560,000,000", "548650000") and plotqa("year", "Year") and not plotqa("5.8e8", "548650000")
