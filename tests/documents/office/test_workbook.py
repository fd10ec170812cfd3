import re
from datetime import date

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.workbook.defined_name import DefinedName

from office_files import (
    FRUIT,
    NORTH,
    edited,
    excel,
    needs_libreoffice,
    only_chart,
    pairs,
    result,
    saved,
    slide_with_chart,
)

SUMS = [["", "v"], ["a", 2], ["b", 3], ["total", "=B2+B3"]]


def without_cache(data):
    return edited(data, "charts/", lambda xml: re.sub(rb"<c:(numCache|strCache)>.*?</c:\1>", b"", xml, flags=re.DOTALL))


def uncached_book(rows=FRUIT, across=False):
    """openpyxl stores no values in its charts."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "It's, here"
    for row in zip(*rows, strict=True) if across else rows:
        sheet.append(row)
    chart, last = BarChart(), len(rows)
    values, names = ((1, 2, last, 2), (2, 1, last, 1)) if across else ((2, 1, 2, last), (1, 2, 1, last))
    chart.add_data(Reference(sheet, *values), titles_from_data=True, from_rows=across)
    chart.set_categories(Reference(sheet, *names))
    sheet.add_chart(chart, "E2")
    return book, sheet, chart


@pytest.mark.parametrize("across", [False, True])
def test_values_come_from_the_cells_where_the_chart_stores_none(across):
    found = only_chart(saved(uncached_book(across=across)[0]))
    assert (found.series[0].name, pairs(found), found.status) == ("North", NORTH, "verified")


def test_a_slide_takes_them_from_its_embedded_workbook():
    assert pairs(only_chart(without_cache(slide_with_chart()))) == NORTH


def test_cells_written_inline_are_read():
    assert pairs(only_chart(excel(book_options={"constant_memory": True}))) == NORTH


def test_dates_and_percentages_follow_the_cells_formats():
    book, sheet, _ = uncached_book([["Day", "Share"], [date(2024, 2, 29), 0.415]])
    sheet["B2"].number_format = "0%"
    assert pairs(only_chart(saved(book))) == [("2024-02-29", 41.5)]


def test_hidden_rows_are_left_out_as_in_excel():
    book, sheet, _ = uncached_book()
    sheet.row_dimensions[3].hidden = True
    assert pairs(only_chart(saved(book))) == [NORTH[0], NORTH[2]]


@pytest.mark.parametrize(
    ("formula", "values"),
    [("[0]!Sales", [4, 6, 8]), ("({0}!$B$2,{0}!$C$3:$C$4)", [3, 6, 8]), ("{0}!$C$2:$C$1048576", [4, 6, 8])],
)
def test_names_unions_and_open_ended_ranges_are_followed(formula, values):
    book, _, chart = uncached_book()
    book.defined_names["Sales"] = DefinedName("Sales", attr_text="'It''s, here'!$C$2:$C$4")
    chart.series[0].val.numRef.f = formula.format("'It''s, here'")
    assert [row.y for row in only_chart(saved(book)).rows] == values


@pytest.mark.parametrize("formula", ["[1]Other!$B$2:$B$4", "OFFSET(A1,0,0,3)", "Gone!$B$2:$B$4", "#REF!"])
def test_values_that_are_nowhere_in_the_file_make_the_chart_unreadable(formula):
    book, _, chart = uncached_book()
    chart.series[0].val.numRef.f = formula
    found = only_chart(saved(book))
    assert (found.status, found.kind, found.rows) == ("unreadable", "bar", [])
    assert formula in found.reason


def test_a_chart_that_lost_one_series_keeps_the_rest_and_is_not_verified():
    data = edited(without_cache(excel()), "charts/", lambda xml: xml.replace(b"'Bob''s data'!$C$2", b"Gone!$C$2"))
    found = only_chart(data)
    assert (found.status, pairs(found), len(found.series)) == ("unverified", NORTH, 1)
    assert "Gone!" in found.reason


@needs_libreoffice
@pytest.mark.parametrize("data", [excel(SUMS), saved(uncached_book(SUMS)[0])], ids=["stored as zero", "not stored"])
def test_formulas_that_were_never_calculated_are_worked_out(data):
    found = only_chart(data)
    assert (pairs(found), found.status) == ([("a", 2), ("b", 3), ("total", 5)], "unverified")


def test_without_libreoffice_such_formulas_are_not_passed_off_as_zeros(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda _: None)
    found = only_chart(excel(SUMS))
    assert found.status == "unreadable"
    assert "never calculated" in found.reason


def test_a_sheet_stuffed_with_other_tags_is_refused():
    stuffed = b"<a/>" * 2**21 + b"<sheetData>"
    found = only_chart(edited(without_cache(excel()), "sheet1.xml", lambda xml: xml.replace(b"<sheetData>", stuffed)))
    assert (found.status, "more between its rows" in found.reason) == ("unreadable", True)


@pytest.mark.parametrize("data", [excel(), without_cache(excel())], ids=["stored", "cells"])
def test_a_chart_past_the_limit_of_points_is_refused(data):
    (found,) = result(data, chart_points=4).charts
    assert (found.status, "limit of 4" in found.reason) == ("unreadable", True)
