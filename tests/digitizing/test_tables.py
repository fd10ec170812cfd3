import json

from chartloom.digitizing.files import FileResult
from chartloom.digitizing.tables import SCHEMAS, to_tables
from chartloom.found import FoundChart
from chartloom.scene.simvec import parse_simvec
from example_charts import found
from office_files import excel, results, zipped


def test_rows_link_points_to_charts_and_everything_to_its_input():
    tables = to_tables(results(zipped({"b.xlsx": excel()}), "a.zip"))
    (chart,) = tables["charts"].to_pylist()
    assert (chart["source"], chart["page"], chart["part"], chart["points"]) == (
        "a.zip!b.xlsx",
        1,
        "xl/charts/chart1.xml",
        6,
    )
    assert json.loads(chart["echarts"])["series"][0]["data"] == [3, 5.5, -2]
    assert "Apples" in [text.content for text in parse_simvec(chart["simvec"]).texts]
    assert tables["points"]["chart_id"].to_pylist() == [chart["chart_id"]] * 6
    assert tables["files"]["charts"].to_pylist() == [1, 0]
    assert {name for table in tables.values() for name in table["input"].to_pylist()} == {"a.zip"}


def test_ids_differ_by_file_page_part_and_order_and_nothing_else():
    def ids(source, *charts):
        return to_tables([FileResult(source, "done", charts=charts)])["charts"]["chart_id"].to_pylist()

    every = ids("a", found(page=1), found(page=1), found(page=1, part="x"), found(page=2)) + ids("b", found(page=1))
    assert len(set(every)) == 5
    assert ids("a", found(page=2, caption="changed")) == [every[3]]


def test_an_unreadable_chart_has_a_row_and_no_points():
    tables = to_tables([FileResult("a", "done", charts=(FoundChart(None, "pixels", "unreadable", 0, "no axis"),))])
    assert (tables["charts"]["reason"].to_pylist(), tables["points"].num_rows) == (["no axis"], 0)


def test_empty_tables_keep_their_columns():
    assert {name: table.schema for name, table in to_tables([]).items()} == SCHEMAS


def test_a_file_name_that_is_not_unicode_is_spelled_out():
    assert to_tables([FileResult("caf\udce9.pdf", "done")])["files"]["source"].to_pylist() == ["caf\\udce9.pdf"]
