import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from chartloom.errors import SetupError
from chartloom.storage import locate
from run_output import names_in


def test_a_file_is_written_listed_read_and_deleted(folder):
    file = folder / "sub" / "é +%20#?.pdf"
    file.write_bytes(b"one")
    assert [(entry, entry.size) for entry in folder.walk()] == [(file.entry(), 3)]
    assert locate(str(file)).read_bytes() == b"one"
    file.delete()
    file.delete()
    assert file.entry() is None
    with pytest.raises(FileNotFoundError):
        file.read_bytes()


def test_a_write_that_fails_midway_leaves_the_old_content(folder):
    file = folder / "a"
    file.write_bytes(b"old")
    with pytest.raises(ZeroDivisionError), file.writing() as stream:
        stream.write(b"ne")
        raise ZeroDivisionError
    assert (file.read_bytes(), names_in(folder)) == (b"old", ["a"])
    with file.writing() as stream:
        stream.write(b"new")
    assert file.read_bytes() == b"new"


def test_exactly_one_of_many_creators_wins(folder):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda number: (folder / "a").create(b"%d" % number), range(8)))
    assert won.count(True) == 1
    assert (folder / "a").read_bytes() == b"%d" % won.index(True)


def test_a_replacement_with_the_same_size_and_date_has_a_new_version(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(b"one")
    before, status = locate(path).entry(), path.stat()
    while path.stat().st_ctime_ns == status.st_ctime_ns:  # the file system's clock moves in steps
        path.write_bytes(b"two")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert locate(path).entry().version != before.version


def test_every_spelling_of_a_folder_is_one_location(tmp_path, monkeypatch):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    monkeypatch.chdir(tmp_path)
    assert {locate(name) for name in ("real", "./real/", "link", "real/../real")} == {locate(tmp_path / "real")}


def test_a_prefix_holds_neither_its_neighbours_nor_folder_markers(bucket):
    for key in ("in/a", "in/sub/", "inner/b"):
        (locate(bucket) / key).write_bytes(b"")
    assert names_in(locate(f"{bucket}/in/")) == ["a"]


def test_a_listing_goes_past_the_first_page(bucket):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: (locate(bucket) / str(number)).write_bytes(b""), range(1_005)))
    assert len(set(names_in(locate(bucket)))) == 1_005


def test_another_kind_of_url_is_refused():
    with pytest.raises(SetupError, match="local path or s3://"):
        locate("gs://bucket/reports")
