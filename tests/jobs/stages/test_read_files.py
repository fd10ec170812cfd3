import pytest

import faults
from chartloom.digitizing.files import ReadOptions, read_file
from chartloom.digitizing.tables import to_tables
from chartloom.storage import locate
from chartloom_jobs.runner.job import Item, Split, Task
from chartloom_jobs.stages.read_files import ReadFiles, merge_pieces
from drawn_documents import archive, report, workbook


@pytest.fixture(scope="module")
def stage():
    return ReadFiles(ReadOptions(), timeout_seconds=10, memory_gb=1)


def outcomes_of(stage, name, file, piece=None, size=0):
    (step,) = stage([Task(Item(name, "1", file, size), piece, file)])
    if isinstance(step, Split):
        return [outcome for piece in step.pieces for outcome in outcomes_of(stage, name, file, piece)]
    return [step]


def test_a_long_pdf_read_in_pieces_gives_the_rows_of_one_read_whole(stage, tmp_path):
    data = report(40, chart_pages=[1, 17, 40])
    (tmp_path / "long.pdf").write_bytes(data)
    pieces = outcomes_of(stage, "long.pdf", locate(tmp_path / "long.pdf"))
    whole = to_tables(read_file(data, "long.pdf", ReadOptions()))
    assert len(pieces) == 3
    assert merge_pieces(pieces).tables == {name: rows for name, rows in whole.items() if len(rows)}


@pytest.mark.parametrize(("fault", "cause"), [(faults.crash, "crashed"), (faults.hang, "timed out after 10 s")])
def test_a_file_that_crashes_or_hangs_the_reader_fails_alone(stage, tmp_path, fault, cause):
    (tmp_path / "good.xlsx").write_bytes(workbook(3, 4))
    (bad,) = outcomes_of(stage, "bad.xlsx", faults.TrappedFile(workbook(1, 2), fault))
    (good,) = outcomes_of(stage, "good.xlsx", locate(tmp_path / "good.xlsx"))
    (row,) = bad.tables["files"].to_pylist()
    assert (row["source"], row["status"]) == ("bad.xlsx", "failed")
    assert cause in row["reason"]
    assert good.tables["points"]["y"].to_pylist() == [3, 4]


def test_a_page_that_crashes_the_reader_costs_that_page(stage):
    pieces = outcomes_of(stage, "a.pdf", faults.TrappedFile(report(3), faults.crash, page=2))
    assert [outcome.status for outcome in pieces] == ["done", "failed", "done"]
    (row,) = merge_pieces(pieces).tables["files"].to_pylist()
    assert (row["status"], row["pages"]) == ("partial", 3)
    assert row["reason"].startswith("page 2: the reader crashed")


def test_a_member_that_crashes_the_reader_costs_that_member(stage):
    bad = workbook(3, 4)
    data = archive({"a.xlsx": workbook(1, 2), "in.zip": archive({"b.xlsx": bad, "c.xlsx": workbook(5)}), "d.xlsx": bad})
    (outcome,) = outcomes_of(stage, "z", faults.TrappedFile(data, faults.crash, member=bad))
    rows = outcome.tables["files"].to_pylist()
    assert [(row["source"], row["status"]) for row in rows] == [
        ("z!a.xlsx", "done"),
        ("z!in.zip!b.xlsx", "failed"),
        ("z!in.zip!c.xlsx", "done"),
        ("z!in.zip", "partial"),
        ("z!d.xlsx", "failed"),
        ("z", "partial"),
    ]
    assert "d.xlsx: the reader crashed" in rows[-1]["reason"]
    assert outcome.tables["points"]["y"].to_pylist() == [1, 2, 5]


def test_a_file_that_vanished_or_is_too_large_gets_a_row(stage, tmp_path):
    (gone,) = outcomes_of(stage, "gone.pdf", locate(tmp_path / "gone.pdf"))
    (huge,) = outcomes_of(stage, "huge.pdf", locate(tmp_path / "huge.pdf"), size=2**40)
    assert (gone.status, gone.reason, gone.unreachable) == (
        "failed",
        "could not be opened: No such file or directory",
        True,
    )
    assert huge.status == "failed"
    assert "larger than" in huge.reason
