import pytest

from chartloom.reasoning.answers import answers_match


@pytest.mark.parametrize(
    ("given", "true"),
    [
        ("1,200", "1200"),
        ("12%", "12"),
        ("12 percent", "12%"),
        ("3.0", "3"),
        (".5", "0.50"),
        ("$4.50", "4.5"),
        ("−3", "-3"),
        ("5.32", "5,32"),
        ("2.5 million", "2500000"),
        ("0.3", "0.30000000000000004"),
        ("  south   SUDAN. ", "South Sudan"),
        ("**Yes**", "yes"),
        ("True", "Yes"),
        (r"\boxed{12\%}", "12"),
        ("2018 – 19", "2018-19"),
        ("2014, 2016.0", "[2014,2016]"),
        ("['Italy', 'Peru']", "[Italy, Peru]"),
        ("[1,200, 30]", "[1200, 30]"),
        ("[Peru]", "Peru"),
    ],
)
def test_spelling_makes_no_difference(given, true):
    assert answers_match(given, true)


@pytest.mark.parametrize(
    ("given", "true"),
    [
        ("101", "100"),
        ("3.01", "3"),
        ("-3", "3"),
        ("0.12", "12%"),
        ("1.2", "12"),
        ("1 2", "12"),
        ("5 million", "5"),
        ("5 kg", "5 lb"),
        ("10 or more", "10"),
        ("<5", "5"),
        ("1000000000001", "1000000000000"),
        ("Sudan", "South Sudan"),
        ("Yes or No", "Yes"),
        ("[Peru, Italy]", "[Italy, Peru]"),
        ("", ""),
    ],
)
def test_another_value_never_matches(given, true):
    assert not answers_match(given, true)


def test_a_tolerance_is_relative_and_spares_years():
    matches = [answers_match(*pair, 0.05) for pair in (("104", "100"), ("106", "100"), ("2019", "2018"))]
    assert matches == [True, False, False]
