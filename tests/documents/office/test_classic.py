from datetime import date, datetime

import pytest
from pptx.chart.data import BubbleChartData, CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from office_files import FRUIT, NORTH, edited, excel, only_chart, pairs, slide_with_chart


@pytest.mark.parametrize(
    ("type", "subtype", "kind", "stacked", "horizontal"),
    [
        ("column", None, "bar", False, False),
        ("column", "percent_stacked", "bar", True, False),
        ("bar", "stacked", "bar", True, True),
        ("line", None, "line", False, False),
        ("area", "stacked", "area", True, False),
        ("radar", "filled", "radar", False, False),
        ("doughnut", None, "pie", False, False),
    ],
)
def test_each_type_gives_its_stored_values(type, subtype, kind, stacked, horizontal):
    found = only_chart(excel(type=type, subtype=subtype))
    assert (found.kind, found.method, found.status) == (kind, "office", "verified")
    assert [(series.name, series.stacked) for series in found.series] == [("North", stacked), ("South", stacked)]
    assert pairs(found) == NORTH
    assert (found.chart.horizontal, found.chart.hole, found.chart.y_axis.unit) == (
        horizontal,
        0.5 * (kind == "pie"),
        "",
    )


def test_a_pie_shows_only_its_first_series():
    assert [series.name for series in only_chart(excel(type="pie")).series] == ["North"]


@pytest.mark.parametrize(("subtype", "kind"), [(None, "scatter"), ("smooth", "line")])
def test_an_xy_chart_has_numbers_on_x(subtype, kind):
    found = only_chart(excel([["x", "y"], [0.5, 1], [20, 4]], "scatter", subtype))
    assert (found.kind, found.chart.x_axis.scale) == (kind, "linear")
    assert [(row.x_value, row.y) for row in found.rows] == [(0.5, 1), (20, 4)]


def test_an_xy_chart_with_text_on_x_is_plotted_at_one_two_three():
    assert [(row.x, row.x_value) for row in only_chart(excel(type="scatter")).rows[:2]] == [("Apples", 1), ("Pears", 2)]


def test_bubbles_keep_their_sizes():
    data = BubbleChartData()
    data.add_series("Towns").add_data_point(1, 2, 300)
    (row,) = only_chart(slide_with_chart(XL_CHART_TYPE.BUBBLE, data)).rows
    assert (row.x_value, row.y, row.size) == (1, 2, 300)


def test_a_combination_keeps_its_second_axis_titles_and_colours():
    def add_line(book, sheet, chart):
        line = book.add_chart({"type": "line"})
        line.add_series({"values": [sheet.name, 1, 2, 3, 2], "y2_axis": True, "line": {"color": "#102030"}})
        line.set_y2_axis({"name": "Rain", "log_base": 10, "min": 1, "max": 100})
        chart.combine(line)
        chart.set_title({"name": "Harvest\nby fruit"})
        chart.set_x_axis({"name": [sheet.name, 0, 0]})
        chart.set_y_axis({"name": "Tonnes"})

    found = only_chart(excel(then=add_line))
    chart = found.chart
    assert (found.kind, chart.title, chart.x_axis.title, chart.y_axis.title) == (
        "combo",
        "Harvest by fruit",
        "Fruit",
        "Tonnes",
    )
    assert (chart.y2_axis.title, chart.y2_axis.scale, chart.y2_axis.limits) == ("Rain", "log", (1, 100))
    assert [series.secondary for series in chart.series] == [False, False, True]
    assert [series.color for series in chart.series] == [(79, 129, 189), (192, 80, 77), (16, 32, 48)]
    assert pairs(found, 2) == [("Apples", 4), ("Pears", 6), ("Plums", 8)]


SHARES = [["Year", "Share"], [2019, 0.415], [2020, 0.07]]


@pytest.mark.parametrize(
    "options",
    [
        {"formats": [None, "0.0%"]},
        {"then": lambda book, sheet, chart: chart.set_y_axis({"num_format": "0%"})},
        {"series": {"data_labels": {"value": True, "num_format": "0.0%"}}},
    ],
    ids=["cells", "axis", "labels"],
)
def test_a_value_shown_as_a_percentage_is_given_as_shown(options):
    found = only_chart(excel(SHARES, **options))
    assert [(row.x, row.x_value, row.y) for row in found.rows] == [("2019", 2019, 41.5), ("2020", 2020, 7)]
    assert found.chart.y_axis.unit == "%"


@pytest.mark.parametrize(
    ("code", "unit"),
    [('0"%"', "%"), ("[$€-407]#,##0", "€"), ('0.0 "kg"', "kg"), ('$#,##0,"k"', "$"), ("#,##0_);[Red](#,##0)", "")],
)
def test_other_formats_give_a_unit_and_leave_the_value(code, unit):
    found = only_chart(excel(SHARES, formats=[None, code]))
    assert (found.rows[0].y, found.chart.y_axis.unit) == (0.415, unit)


def test_a_pie_labelled_with_shares_keeps_its_stored_values():
    labels = {"data_labels": {"percentage": True, "num_format": "0%"}}
    assert pairs(only_chart(excel(type="pie", series=labels))) == NORTH


@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_are_iso_text_and_fractional_years(from_1904):
    rows = [["Day", "Level"], [date(2020, 7, 2), 1], [datetime(2021, 1, 1, 12), 2]]
    data = excel(
        rows,
        "line",
        formats=["d mmm yy"],
        book_options={"date_1904": from_1904},
        then=lambda book, sheet, chart: chart.set_x_axis({"date_axis": True}),
    )
    found = only_chart(data)
    assert found.chart.x_axis.scale == "date"
    assert [(row.x, row.x_value) for row in found.rows] == [
        ("2020-07-02", 2020.5),
        ("2021-01-01T12:00:00", 2021 + 0.5 / 365),
    ]


def test_dates_before_the_false_leap_day_of_1900_are_right():
    data = CategoryChartData()
    data.categories = [date(1900, 2, 28), date(1900, 3, 1)]
    data.add_series("Level", [1, 2])
    assert pairs(only_chart(slide_with_chart(data=data))) == [("1900-02-28", 1), ("1900-03-01", 2)]


@pytest.mark.parametrize(
    ("groups", "labels"),
    [
        ({"2019": ["Q1", "Q2"], "2020": ["Q1"]}, ["2019 Q1", "2019 Q2", "2020 Q1"]),
        ({"Asia": ["Japan", "Laos"], "Africa": ["Mali"]}, ["Japan", "Laos", "Mali"]),
    ],
)
def test_outer_categories_are_added_where_inner_ones_repeat(groups, labels):
    data = CategoryChartData()
    for group, members in groups.items():
        category = data.add_category(group)
        for member in members:
            category.add_sub_category(member)
    data.add_series("Sales", [1, 2, 3])
    assert [row.x for row in only_chart(slide_with_chart(data=data)).rows] == labels


def test_blanks_and_errors_are_gaps_that_shift_nothing():
    rows = [["", "v"], ["a", 1], ["b", None], ["c", 77], ["e", 0]]
    data = edited(excel(rows, "line"), "charts/", lambda xml: xml.replace(b">77<", b">#N/A<"))
    assert pairs(only_chart(data)) == [("a", 1), ("e", 0)]


def test_every_series_takes_the_categories_that_the_axis_shows():
    data = edited(excel(), "charts/", lambda xml: b"Stale".join(xml.rsplit(b"Apples", 1)))
    assert pairs(only_chart(data), 1)[0] == ("Apples", 4)


@pytest.mark.parametrize(
    ("bars", "ends"),
    [
        ({"type": "fixed", "value": 1}, (3, 5)),
        ({"type": "percentage", "value": 10, "direction": "plus"}, (None, 4.4)),
        ({"type": "standard_deviation", "value": 1}, (4, 8)),
        ({"type": "standard_error"}, (4 - 2 / 3**0.5, 4 + 2 / 3**0.5)),
        ({"type": "custom", "plus_values": [2, 1, 1], "minus_values": [0.5]}, (3.5, 6)),
    ],
)
def test_error_bars_give_their_ends(bars, ends):
    row = only_chart(excel([[cells[0], cells[2]] for cells in FRUIT], series={"y_error_bars": bars})).rows[0]
    assert (row.y_low, row.y_high) == pytest.approx(ends)
