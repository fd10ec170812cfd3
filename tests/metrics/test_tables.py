import pytest

from chartloom.chart import Chart, Point, Series
from chartloom.metrics.tables import Cell, cells_of, table_score

TRUE = [Cell("Wind", "2020", 10), Cell("Wind", "2021", 20), Cell("Solar", "2020", 0), Cell("Solar", "2021", -8)]


def test_order_case_and_transposition_make_no_difference():
    assert table_score([Cell(cell.x, cell.series.upper(), cell.y) for cell in reversed(TRUE)], TRUE) == 1


@pytest.mark.parametrize(("value", "credit"), [(10.5, 0.95), (9.01, 0.901), (11, 0), (-10, 0), (float("nan"), 0)])
def test_a_value_loses_its_relative_error_and_all_from_a_tenth_up(value, credit):
    assert table_score([Cell("Wind", "2020", value), *TRUE[1:]], TRUE) == pytest.approx((3 + credit) / 4)


def test_a_key_loses_its_edit_distance_and_all_from_a_half_up():
    true = [Cell("", "Peru", 5)]
    assert [table_score([Cell("", name, 5)], true) for name in ("Pery", "Pexy")] == [0.75, 0]


def test_missing_cells_and_padding_both_cost():
    assert table_score(TRUE[:2], TRUE) == table_score(TRUE * 2, TRUE) == pytest.approx(2 / 3)
    assert table_score([], TRUE) == 0


def test_a_name_for_the_only_series_is_not_held_against_a_reading():
    chart = Chart((Series("Share", "bar", (Point("Peru", 5), Point("Chad", 7))),))
    true = cells_of([{"series": "", "x": "Peru", "y": 5}, {"series": None, "x": "Chad", "y": 7}])
    assert table_score(cells_of(chart), true) == 1


def test_points_at_one_position_are_paired_by_value():
    true = [Cell("", "3", 1), Cell("", "3", 2), Cell("", "3", 4)]
    assert table_score(true[::-1], true) == 1
