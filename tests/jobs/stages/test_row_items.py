import json

import pytest

from chartloom.storage import locate
from chartloom_jobs.stages.row_items import RowItems


def items_of(source, wanted):
    return list(RowItems([str(source)], wanted)(locate("/nowhere")))


@pytest.fixture
def pictures(tmp_path):
    (tmp_path / "png").mkdir()
    (tmp_path / "png/a.png").write_bytes(b"picture")
    (tmp_path / "list.csv").write_text("Image;Note\npng\\a.png;x\npng/gone.png;y\n")
    return tmp_path


def test_a_manifests_paths_are_relative_to_it_and_a_missing_file_costs_its_row(pictures):
    found, missing = (item.value for item in items_of(pictures / "list.csv", "image"))
    assert (found.content(), "no such file" in missing.problem) == (b"picture", True)


def test_a_manifest_among_its_pictures_does_not_list_them_twice(pictures):
    assert sorted(item.value.id for item in items_of(pictures, "image")) == ["list.csv", "png/a.png"]


def test_rows_with_one_id_keep_their_own_keys_and_only_a_changed_row_gets_a_new_version(tmp_path):
    def listed(*codes):
        (tmp_path / "rows.json").write_text(json.dumps([{"id": 7, "code": code} for code in codes]))
        return {item.key: item.version for item in items_of(tmp_path / "rows.json", "code")}

    before, after = listed("a", "b"), listed("a", "c")
    assert [before[key] == after[key] for key in before] == [True, False]


def test_pruning_spares_the_rows_of_a_manifest_that_was_not_read(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_text('{"code": "x"}')
    rows = RowItems([str(tmp_path / "a.jsonl")], "code")
    list(rows(locate("/nowhere")))
    assert [rows.exists(f"{tmp_path}/{name}.jsonl#line 2") for name in "abc"] == [False, True, False]
