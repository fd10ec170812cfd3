import os

import pytest

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.listing import list_files

FILES = ["a.pdf", "b [final].pdf", "c.png", "y2020/d.pdf", "y2020/deep/e.pdf", "y2021/f.png"]


def fill(folder, names=FILES):
    for name in names:
        (folder / name).write_bytes(b"x")


def listed(folder, *sources, dest=None):
    entries = list_files([f"{folder}/{source}" for source in sources], dest)
    return sorted(entry.location.relative_to(folder) for entry in entries)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([""], FILES),
        (["a.pdf"], ["a.pdf"]),
        (["b [final].pdf"], ["b [final].pdf"]),
        (["*.pdf"], ["a.pdf", "b [final].pdf"]),
        (["**/*.png"], ["c.png", "y2021/f.png"]),
        (["y202[0]/*.pdf"], ["y2020/d.pdf"]),
        (["y*"], FILES[3:]),
        (["y2020", "y2020/d.pdf", "c.png"], FILES[2:5]),
    ],
)
def test_a_source_is_a_file_a_folder_or_a_glob(folder, sources, expected):
    fill(folder)
    assert listed(folder, *sources) == expected


@pytest.mark.parametrize("source", ["missing", "*.docx"])
def test_a_source_that_names_nothing_is_an_error(folder, source):
    fill(folder)
    with pytest.raises(SetupError, match="no such file"):
        listed(folder, "a.pdf", source)


def test_a_destination_inside_the_source_is_left_out(folder):
    fill(folder, ["a.pdf", "out/run.json", "out/export.xlsx", "outer/b.pdf"])
    assert listed(folder, "", dest=folder / "out") == ["a.pdf", "outer/b.pdf"]


def test_a_destination_that_is_the_source_hides_only_the_output(folder):
    ours = ["run.json", "report.html", "_chartloom/ray.log", "charts/chartloom-0000000001-0123abcd.parquet"]
    fill(folder, ["a.pdf", "charts/sales.png", *ours])
    assert listed(folder, "", dest=folder) == ["a.pdf", "charts/sales.png"]


def test_links_are_followed_once_and_never_upward(tmp_path):
    fill(locate(tmp_path), ["in/real/a.pdf", "elsewhere/b.pdf", "private/c.pdf", "out/run.json"])
    links = {"alias": "real", "real/loop": "..", "up": "..", "more": "../elsewhere", "results": "../out"}
    for name, target in links.items():
        (tmp_path / "in" / name).symlink_to(target)
    (tmp_path / "elsewhere/again").symlink_to(".")
    assert listed(locate(tmp_path / "in"), "", dest=locate(tmp_path / "out")) == ["more/b.pdf", "real/a.pdf"]


def test_what_cannot_be_read_is_listed_and_says_why(tmp_path):
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "circle").symlink_to("circle")
    os.mkfifo(tmp_path / "pipe")
    entries = list(list_files([str(tmp_path)]))
    assert [entry.location.name for entry in entries] == ["circle", "dangling", "pipe"]
    for entry, cause in zip(entries, ["symbolic links", "No such file", "Not a regular file"], strict=True):
        with pytest.raises(OSError, match=cause):
            entry.location.read_bytes()


def test_a_name_that_is_not_utf8_is_spelled_out_and_still_opens(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9\n.pdf")).write_bytes(b"x")
    (entry,) = list_files([str(tmp_path)])
    assert (entry.location.name, entry.location.read_bytes()) == ("caf\\xe9\n.pdf", b"x")
