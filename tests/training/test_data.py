import shutil

import numpy as np
import pytest

from chartloom.errors import SetupError
from chartloom.storage.provenance import RunInfo
from chartloom.training.census import ROW, take_census
from chartloom.training.data import data_fingerprint, find_parts, read_rows
from chartloom.training.presets import load_settings, open_recipe
from chartloom.training.world import World
from training_rows import picture, row, write_rows


def read(source, columns, wanted=slice(None)):
    return [found for part in find_parts([str(source)], columns) for _, found in read_rows(part, columns, wanted)]


def test_rows_are_picked_across_row_groups(folder):
    write_rows(folder, [{"code": str(number)} for number in range(700)], row_group_size=300)
    wanted = [0, 127, 128, 299, 300, 650]
    assert [int(each["code"]) for each in read(folder, ["code"], np.array(wanted))] == wanted


def test_a_jobs_output_gives_the_table_that_has_the_columns_and_never_its_rejects(tmp_path):
    for table in ("samples", "rejected"):
        write_rows(tmp_path, [{"code": table}], f"{table}/part.parquet")
    write_rows(tmp_path, [{"question": "Why?"}], "questions/part.parquet")
    assert [each["code"] for each in read(tmp_path, ["code", "table?"])] == ["samples"]
    assert [each["question"] for each in read(tmp_path, ["question|query"])] == ["Why?"]
    with pytest.raises(SetupError, match="needs the column `summary`; there are code"):
        read(tmp_path, ["summary"])


def test_files_that_are_named_by_split_keep_their_test_rows_out(tmp_path):
    for name in ("train", "Validation", "test"):
        write_rows(tmp_path / "latest", [{"code": name, "image": b"a"}], f"data/{name}-00000-of-00001.parquet")
    splits = {each["code"]: each["split"] for each in read(tmp_path / "latest", ["code"])}
    assert splits == {"train": "train", "Validation": "validation", "test": "test"}


def test_what_is_not_training_data_is_named(folder):
    with pytest.raises(SetupError, match="no training data here"):
        read(folder, ["code"])
    (folder / "rows.parquet").write_bytes(b"code\n1\n")
    with pytest.raises(SetupError, match=r"rows\.parquet: damaged, or not Parquet"):
        read(folder, ["code"])
    RunInfo(format_version=1, job="distill", state="running", code_version="1", config={}, settings={}).save(folder)
    with pytest.raises(SetupError, match="`distill` run is still going, or was killed"):
        read(folder, ["code"])


def test_data_is_known_by_its_content_and_not_by_its_place(tmp_path):
    first = data_fingerprint([write_rows(tmp_path / "a", [{"code": "1"}])])
    assert data_fingerprint([str(shutil.copytree(tmp_path / "a", tmp_path / "b"))]) == first
    assert data_fingerprint([write_rows(tmp_path / "a", [{"code": "2"}])]) != first


def test_each_row_is_used_or_counted_and_none_is_cut(tmp_path):
    rows = [
        row("red"),
        row("red", split=None),
        row("red", split="val"),
        row("red", split="test"),
        row("red", code=" "),
        row("red", code="x" * 400),
        row("red", image={"bytes": picture("red")[:60], "path": None}),
        row("red", image={"bytes": None, "path": "a.png"}),
        row("red", image={"bytes": picture("red", (4000, 10)), "path": None}),
    ]
    settings = load_settings("chart2code", "tiny", max_length=800)
    recipe, (stage,) = open_recipe("chart2code", settings), settings.planned_stages()
    parts = find_parts([write_rows(tmp_path, rows)], recipe.columns(stage))
    census = take_census(recipe, stage, parts, World(), lambda: None)
    assert (census.train[:, ROW].tolist(), census.validation[:, ROW].tolist()) == ([0, 1], [2])
    assert census.left_out == {
        "in the split `test`": 1,
        "`code` is empty": 1,
        "longer than max_length": 1,
        "truncated or damaged picture": 1,
        "`image` holds no picture file": 1,
        "the model's processor refused the picture": 1,
    }
