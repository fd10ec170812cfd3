from itertools import count

import pyarrow as pa
import pytest

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.ledger import Ledger, Record
from chartloom.storage.local import LocalPath
from chartloom.storage.tables import table_parts
from run_output import names_in, rows_of

SCHEMA = pa.schema({"input": pa.string(), "version": pa.string()})
SCHEMAS = {"left": SCHEMA, "right": SCHEMA}


def bring_up_to_date(dest, wanted, per_part=2):
    """What the runner does, in small."""
    ledger = Ledger(dest, SCHEMAS)
    due = [key for key in wanted if key not in ledger.records or ledger.records[key].version != wanted[key]]
    for start in range(0, len(due), per_part):
        keys = due[start : start + per_part]
        rows = pa.Table.from_pylist([{"input": key, "version": wanted[key]} for key in keys], SCHEMA)
        ledger.commit({key: Record(wanted[key], "", "done", "", "") for key in keys}, {"left": [rows], "right": [rows]})
    ledger.forget(ledger.records.keys() - wanted.keys())
    ledger.settle()
    return due


def assert_holds(dest, wanted):
    for table in SCHEMAS:
        assert sorted((row["input"], row["version"]) for row in rows_of(dest, table)) == sorted(wanted.items())


def test_replaced_and_forgotten_inputs_lose_their_rows(folder):
    bring_up_to_date(folder, dict.fromkeys("abcd", "1"))
    wanted = {"a": "2", "b": "1", "d": "1", "e": "1"}
    assert bring_up_to_date(folder, wanted) == ["a", "e"]
    assert_holds(folder, wanted)
    assert bring_up_to_date(folder, wanted) == []


class Killed(BaseException):
    pass


@pytest.mark.parametrize("per_part", [1, 3], ids=["parts are merged", "parts are rewritten"])
def test_a_kill_before_any_single_write_or_delete_leaves_each_input_once(tmp_path, monkeypatch, per_part):
    wanted = dict.fromkeys("bcdefghij", "1") | {"b": "2", "e": "2"}
    for allowed in count():
        dest, changes = locate(tmp_path / str(allowed)), count()
        bring_up_to_date(dest, dict.fromkeys("abcdefg", "1"), per_part)

        def mortal(method, changes=changes, allowed=allowed):
            def change(*args):
                if next(changes) == allowed:
                    raise Killed
                return method(*args)

            return change

        with monkeypatch.context() as patch:
            patch.setattr("os.fsync", lambda descriptor: None)
            for name in ("write_bytes", "delete"):
                patch.setattr(LocalPath, name, mortal(getattr(LocalPath, name)))
            try:
                bring_up_to_date(dest, wanted, per_part)
                break
            except Killed:
                bring_up_to_date(dest, wanted, per_part=2)
        assert_holds(dest, wanted)
    assert allowed > 15


def test_many_small_parts_become_one(folder):
    wanted = dict.fromkeys("abcdefghijkl", "1")
    bring_up_to_date(folder, wanted, per_part=1)
    assert len(table_parts(folder, "left")) == 1
    assert_holds(folder, wanted)


def test_inputs_whose_part_was_deleted_are_worked_on_again(folder):
    wanted = dict.fromkeys("abcd", "1")
    bring_up_to_date(folder, wanted)
    table_parts(folder, "right")[0].delete()
    assert bring_up_to_date(folder, wanted) == ["a", "b"]
    assert_holds(folder, wanted)


def test_only_our_own_leftovers_are_cleared_away(folder):
    ours = ["left/.chartloom-0123456789abcdef.tmp", "left/chartloom-0000000009-0123abcd.parquet"]
    theirs = ["left/copy/chartloom-0000000009-0123abcd.parquet", "left/notes.txt", "left/part-0.parquet"]
    for name in ours + theirs:
        (folder / name).write_bytes(b"x")
    Ledger(folder, SCHEMAS)
    assert names_in(folder) == theirs


def test_nothing_is_written_once_the_guard_objects(tmp_path):
    objections = []

    def guard():
        if objections:
            raise objections[0]

    ledger = Ledger(locate(tmp_path), SCHEMAS, guard)
    objections.append(SetupError("taken over"))
    with pytest.raises(SetupError):
        ledger.commit({"a": Record("1", "", "done", "", "")}, {})
    with pytest.raises(SetupError):
        ledger.settle()
    assert names_in(locate(tmp_path)) == []
