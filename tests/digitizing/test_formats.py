import csv
import io
import json

import pytest

from chartloom.digitizing.formats import format_charts
from chartloom.digitizing.spreadsheet_text import as_csv_text
from chartloom.found import FoundChart
from example_charts import AWKWARD, awkward_chart, chart, found, series

UNREADABLE = FoundChart(None, "pixels", "unreadable", 0, "no axis")


def test_a_table_has_a_column_for_each_series_and_keeps_gaps_in_place():
    drawn = chart(series("North", values=(3, None, 2.5)), series("南", values=(None, 10, 1), error=1), title="Fruit")
    assert format_charts([found(drawn, page=2), UNREADABLE], "table").splitlines() == [
        "Chart 1: Fruit",
        "page 2, bar, office, verified",
        "",
        "   North          南",
        "-  -----  ----------",
        "A      3",
        "B         10 [9, 11]",
        "C    2.5    1 [0, 2]",
        "",
        "Chart 2",
        "pixels, unreadable (no axis)",
    ]


@pytest.mark.parametrize("format", ["table", "csv", "json", "simvec", "echarts"])
def test_no_format_passes_terminal_codes_on(format):
    text = format_charts([found(awkward_chart(), caption=AWKWARD, source=f"a!{AWKWARD}"), UNREADABLE], format)
    assert "=1+1" in text
    assert not {"\x1b", "\x9b", "\u202e"} & set(text)


def test_json_gives_the_text_back_unchanged():
    (record,) = json.loads(format_charts([found(awkward_chart())], "json"))
    assert (record["title"], record["points"][0]["x"], record["points"][0]["y"]) == (AWKWARD, AWKWARD, 3)


def test_csv_guards_text_and_lists_unreadable_charts():
    rows = list(csv.DictReader(io.StringIO(format_charts([found(awkward_chart()), UNREADABLE], "csv"))))
    assert [row["x"][:3] for row in rows] == ["'=1", "-3", "'@C", ""]
    assert (rows[0]["title"][:2], rows[0]["series"][:2], rows[-1]["status"]) == ("'=", "'=", "unreadable")


@pytest.mark.parametrize("text", ["=A1", "+A1", "-1+2", "@SUM(A1)", "\t1", "\r1", "  =A1", "＝A1"])
def test_formulas_get_an_apostrophe(text):
    assert as_csv_text(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "a=b", "-3.5", "+2%", "-1e-3", "2019-20"])
def test_other_text_is_left_alone(text):
    assert as_csv_text(text) == text
