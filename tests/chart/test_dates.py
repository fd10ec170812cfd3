from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartloom.chart.dates import date_at, fractional_year, parse_date, parse_dates, position_of


@pytest.mark.parametrize(
    "text",
    [
        "2021-04-01",
        "2021-04",
        "Apr 2021",
        "April '21",
        "Apr-21",
        "1-Apr-21",
        "Apr 1, 2021",
        "Q2 2021",
        "2021Q2",
        "04/2021",
    ],
)
def test_dates_are_read_as_axes_print_them(text):
    assert parse_date(text) == date(2021, 4, 1)


def test_an_ambiguous_date_is_settled_by_the_rest_of_its_axis():
    assert parse_date("01/02/2024") is None
    assert parse_dates(["01/02/2024", "15/02/2024", "29/02/2024"])[0] == date(2024, 2, 1)


def test_months_borrow_their_year_from_their_neighbours():
    assert parse_dates(["October", "2021", "April"]) == [date(2020, 10, 1), date(2021, 1, 1), date(2021, 4, 1)]


def test_a_category_has_a_position_only_where_it_is_a_number_or_a_date():
    assert [position_of(label) for label in ("2019", "2020-07-02", "North")] == [2019.0, 2020.5, None]


@settings(derandomize=True, max_examples=200)
@given(st.dates(date(1600, 1, 1), date(2400, 1, 1)))
def test_a_fractional_year_gives_back_its_day(day):
    assert date_at(fractional_year(day)) == day
