import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartloom.chart.numbers import parse_multiplier, parse_number, round_to


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,200", 1200, ""),
        ("1 200", 1200, ""),
        ("1\u202f200", 1200, ""),
        ("1'200.5", 1200.5, ""),
        ("1.200,5", 1200.5, ""),
        ("12,34,567", 1234567, ""),
        ("0,125", 0.125, ""),
        (".5", 0.5, ""),
        ("−3", -3, ""),
        ("(40)", -40, ""),
        ("12%", 12, "%"),
        ("$4.5M", 4_500_000, "$"),
        ("-€2bn", -2e9, "€"),
        ("£5m", 5e6, "£"),
        ("5m", 5, "m"),
        ("200k", 200_000, ""),
        ("1.5 million", 1_500_000, ""),
        ("3万", 30_000, ""),
        ("10⁻³", 0.001, ""),
        ("2×10⁴", 20_000, ""),
        ("2.4e+7", 24_000_000, ""),
        ("37.5 °C", 37.5, "°C"),
        ("2020*", 2020, ""),
    ],
)
def test_numbers_are_read_as_charts_print_them(text, value, unit):
    assert parse_number(text)[:2] == (value, unit)


@pytest.mark.parametrize("text", ["", "-", "Q1", "18-24", "1st", "2nd Qtr", "1,2,3", "12 34", "2019/20", "1e999", "5²"])
def test_other_text_is_no_number(text):
    assert parse_number(text) is None


def test_the_decimal_mark_settles_only_what_is_ambiguous():
    assert [parse_number(text, ",").value for text in ("1.200", "1,200", "1.25")] == [1200, 1.2, 1.25]


@pytest.mark.parametrize(
    ("text", "factor"), [("1e6", 1e6), ("×10⁴", 1e4), ("(x1000)", 1000), ("1000", None), ("x3", None)]
)
def test_multipliers_are_powers_of_ten_that_say_so(text, factor):
    assert parse_multiplier(text) == factor


@settings(derandomize=True, max_examples=200)
@given(st.integers(-(10**12), 10**12), st.sampled_from([(",", "."), (" ", "."), (" ", ","), (".", ","), ("", ".")]))
def test_a_printed_amount_reads_back(cents, marks):
    printed = f"{cents / 100:,.2f}".translate(str.maketrans({",": marks[0], ".": marks[1]}))
    assert parse_number(printed).value == cents / 100


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789.,- %$kMe×^⁻³()万", max_size=14))
def test_any_text_gives_a_finite_number_or_none(text):
    number = parse_number(text)
    assert number is None or abs(number.value) < float("inf")


def test_rounding_keeps_only_the_digits_that_the_error_allows():
    assert [round_to(1234.5678, error) for error in (0.03, 0.4, 25)] == [1234.57, 1234.6, 1230]
