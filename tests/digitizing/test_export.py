import csv
import io
import json

import openpyxl
import pytest

from chartloom.digitizing import export as exporting
from chartloom.digitizing.export import COLUMNS, export
from chartloom.errors import SetupError
from chartloom.storage import locate
from hand_made_runs import bars, write_run


def rows_in(file):
    data = file.read_bytes()
    if file.name.endswith("csv"):
        return list(csv.DictReader(io.StringIO(data.decode(), newline="")))
    if file.name.endswith("jsonl"):
        return [json.loads(line) for line in data.decode().splitlines()]
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)  # a formula would read as None
    return [dict(zip(COLUMNS, row, strict=True)) for sheet in book for row in list(sheet.values)[1:]]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx"])
def test_each_point_is_a_row_beside_its_chart_and_an_unreadable_chart_shows_too(folder, suffix):
    first = [bars("a.pdf", values=(3, -5.5)), bars("b.pdf", text='Größe, "net"\nof tax', values=(7,))]
    run = write_run(folder / "run", first, [bars("c.pdf", "unreadable", 0, "no axis")], [])
    assert export(run, folder / f"out.{suffix}") == 4
    rows = rows_in(folder / f"out.{suffix}")
    assert [(row["source"], float(row["y"])) for row in rows[:3]] == [("a.pdf", 3), ("a.pdf", -5.5), ("b.pdf", 7)]
    assert rows[2]["title"] == 'Größe, "net"\nof tax'
    assert (rows[3]["status"], rows[3]["reason"], rows[3]["y"] or None) == ("unreadable", "no axis", None)


@pytest.mark.parametrize(
    ("suffix", "text", "stored"),
    [
        ("csv", "=1+1", "'=1+1"),
        ("csv", "-3", "-3"),
        ("jsonl", "=1\u2028\x01", "=1\u2028\x01"),
        ("xlsx", "=1+1", "=1+1"),
        ("xlsx", "007", "007"),
        ("xlsx", "a\x01b", "a\ufffdb"),
        pytest.param("xlsx", "a" * 40_000, "a" * 32_767, id="long"),
    ],
)
def test_text_from_a_document_stays_text(tmp_path, suffix, text, stored):
    export(write_run(locate(tmp_path), [bars("a.pdf", text=text)]), tmp_path / f"out.{suffix}")
    row = rows_in(tmp_path / f"out.{suffix}")[0]
    assert [row[column] for column in ("title", "caption", "series", "x")] == [stored] * 4


def test_rows_past_the_end_of_a_sheet_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "EXCEL_ROWS", 3)
    export(write_run(locate(tmp_path), [bars("a.pdf", values=range(5))]), tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames == ["points", "points 2", "points 3"]
    assert [row["y"] for row in rows_in(tmp_path / "out.xlsx")] == [0, 1, 2, 3, 4]


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    run = write_run(locate(tmp_path), [bars("a.pdf")], [bars("b.pdf")])
    (tmp_path / "points" / "part-1.parquet").write_bytes(b"damaged")
    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(SetupError, match=r"part-1\.parquet: damaged"):
        export(run, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "earlier"


@pytest.mark.parametrize(("name", "cause"), [("out.txt", "must end in"), ("out.CSV", "no charts table")])
def test_a_wrong_name_or_folder_is_refused(tmp_path, name, cause):
    with pytest.raises(SetupError, match=cause):
        export(tmp_path, tmp_path / name)
