import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from chartloom.errors import SetupError
from chartloom.storage.pointer import Pointer, PointerMovedError, resolve_model


def promoted(folder, *models):
    pointer = Pointer(folder)
    for model in models:
        pointer.promote(model, over=pointer.current() or "hub/base")
    return pointer


def test_a_name_with_the_mark_is_the_current_model(folder):
    with pytest.raises(SetupError, match="no model has been promoted"):
        resolve_model(f"@{folder}")
    promoted(folder / "nested", "hub/x", "hub/y", "hub/z")
    promoted(folder, "hub/a", "hub/b")
    assert (resolve_model(f"@{folder}"), resolve_model("hub/c")) == ("hub/b", "hub/c")


@pytest.mark.parametrize("before", [(), ("hub/a",)])
def test_of_writers_who_saw_the_same_revision_exactly_one_wins(folder, before):
    pointer = promoted(folder, *before)
    seen = pointer.current() or "hub/base"

    def promote(number):
        with suppress(PointerMovedError):
            return Pointer(folder).promote(f"hub/{number}", over=seen)

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(promote, range(8)))
    assert [revision.model for revision in pointer.history()] == [*before, winner.model]


def test_a_write_that_is_sent_twice_still_wins(folder, monkeypatch):
    create = type(folder).create_whole
    monkeypatch.setattr(type(folder), "create_whole", lambda *given: create(*given) and create(*given))
    assert promoted(folder, "hub/a").current().model == "hub/a"


def test_each_rollback_goes_one_further_back_and_history_stays(folder):
    pointer = promoted(folder, "hub/a", "hub/b")
    assert [pointer.roll_back().model for _ in range(2)] == ["hub/a", "hub/base"]
    with pytest.raises(SetupError, match="no model came before hub/base"):
        pointer.roll_back()
    assert pointer.roll_back(to=2).model == "hub/b"
    assert [revision.action for revision in pointer.history()] == ["promote"] * 2 + ["rollback"] * 3
    with pytest.raises(SetupError, match="no revision 9"):
        pointer.roll_back(to=9)


def test_a_rollback_to_deleted_files_is_refused(folder):
    pointer = promoted(folder, str(folder / "gone"), "hub/b")
    with pytest.raises(SetupError, match="files are gone"):
        pointer.roll_back()
    assert pointer.current().model == "hub/b"


def test_the_first_format_opens_and_a_later_or_damaged_one_is_named(tmp_path):
    first = {"format_version": 1, "number": 1, "action": "promote", "model": "hub/a", "replaced": "hub/base"}
    (tmp_path / "revision-00000001.json").write_text(json.dumps(first | {"at": "2027-01-02", "writer": "0"}))
    assert resolve_model(f"@{tmp_path}") == "hub/a"
    for content, message in (('{"format_version": 2}', "later Chartloom"), ("{", "damaged")):
        (tmp_path / "revision-00000002.json").write_text(content)
        with pytest.raises(SetupError, match=message):
            resolve_model(f"@{tmp_path}")
