import gzip
import io
import random
import struct
import zipfile

import pytest
from PIL import Image

import chartloom
from chartloom.code.drawing import draw
from chartloom.digitizing.files import ReadOptions, count_pages, merge_ranges
from chartloom.digitizing.tables import to_tables
from chartloom.errors import SetupError
from chartloom.scene.render import render
from example_charts import chart, found, series
from office_files import NORTH, deck, edited, encoded, excel, frames, pairs, result, results, saved, swatch, zipped

PDF = encoded(Image.new("RGB", (60, 40)), "PDF")


@pytest.fixture
def pictures_read(monkeypatch):
    """Stands in for the pixel reader: two charts in each picture, and a fault in a blue one."""
    colors = []

    def read_picture(pixels):
        colors.append(pixels[0, 0].tolist())
        if colors[-1] == [0, 0, 255]:
            raise IndexError("no such tick")
        return [found(), found()]

    monkeypatch.setattr("chartloom.reading.figures.read_picture", read_picture)
    return colors


@pytest.mark.parametrize(
    ("name", "data", "status", "cause"),
    [
        ("a.pdf", b"", "failed", "empty"),
        ("a.pdf", PDF[:100], "failed", "truncated"),
        ("a.png", swatch()[:60], "failed", "truncated"),
        ("a.jpg", swatch(format="JPEG")[:-30], "failed", "truncated"),
        ("a.xlsx", excel()[:3000], "failed", "truncated"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "failed", "damaged"),
        ("a.pdf", b"\n<!DOCTYPE html><html><svg/>404</html>", "failed", "named .pdf, but it is an HTML page"),
        ("a.txt", b"notes", "skipped", "unsupported type: a text file"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", "skipped", "a 7z archive"),
        ("~$a.docx", b"\x05Alice" + bytes(156), "skipped", "lock"),
        ("a.pdf", excel(), "done", "named .pdf, but it is an Excel workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_file_gets_its_cause(name, data, status, cause):
    (outcome,) = results(data, name)
    assert (outcome.status, cause in outcome.reason) == (status, True), outcome


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_svg_is_one_page(pack):
    svg = b'<?xml version="1.0"?><!-- <html> --><svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    outcome = result(pack(svg), "a.svg")
    assert (outcome.status, outcome.reason, outcome.pages) == ("done", "", 1)


def test_a_picture_on_a_slide_is_read_by_its_pixels():
    drawn = chart(series("", values=(30, 50, 20), xs=["Apples", "Pears", "Plums"]))
    presentation = deck(2)
    presentation.slides[1].shapes.add_picture(io.BytesIO(encoded(Image.fromarray(render(draw(drawn), 1.5)))), 0, 0)
    (read,) = result(saved(presentation)).charts
    assert (read.page, read.part, read.method) == (2, "ppt/media/image1.png", "pixels")
    assert dict(pairs(read)) == pytest.approx({"Apples": 30, "Pears": 50, "Plums": 20}, abs=1)


def test_a_picture_on_many_slides_is_read_once_and_a_bad_one_is_named(pictures_read):
    presentation = deck(3)
    for slide, color in zip(presentation.slides, ["red", "blue", "red"], strict=True):
        slide.shapes.add_picture(io.BytesIO(swatch(color)), 0, 0)
    outcome = result(saved(presentation))
    assert (len(pictures_read), [each.page for each in outcome.charts], outcome.status) == (2, [1, 1, 3, 3], "partial")
    assert outcome.reason == "slide 2, ppt/media/image2.png: could not be read (IndexError: no such tick)"


def test_an_svg_on_a_slide_is_read_in_place_of_its_bitmap(pictures_read, monkeypatch):
    monkeypatch.setattr("chartloom.reading.figures.read_page", lambda *_: [found()])
    presentation = deck()
    for color in ("red", "green"):
        presentation.slides[0].shapes.add_picture(io.BytesIO(swatch(color)), 0, 0)
    data = edited(saved(presentation), "image2", lambda _: b'<svg xmlns="http://www.w3.org/2000/svg"/>')
    nested = b'<a:blip r:embed="rId2"><a:extLst><a:ext><svgBlip r:embed="rId3"/></a:ext></a:extLst></a:blip>'
    data = edited(
        data,
        "slides/slide1.xml",
        lambda xml: xml.replace(b'<a:blip r:embed="rId3"/>', b"").replace(b'<a:blip r:embed="rId2"/>', nested),
    )
    assert ([each.part for each in result(data).charts], pictures_read) == (["ppt/media/image2.png"], [])


def test_a_lone_picture_has_no_page(pictures_read):
    outcome = result(swatch(format="TIFF"))
    assert (outcome.pages, outcome.charts[0].page) == (None, None)


def test_only_files_with_pages_can_be_split():
    files = [PDF, frames("red", "red"), swatch(format="TIFF"), excel(), PDF[:100], b""]
    assert [count_pages(data, ReadOptions()) for data in files] == [1, 2, None, None, None, None]


def test_page_ranges_give_the_same_tables_as_the_whole_file(pictures_read):
    data = frames("red", *["blue"] * 9, "red", "red")
    whole = result(data)
    assert (whole.status, whole.reason[:7], whole.reason[-10:]) == ("partial", "page 2:", "and 4 more")
    merged = merge_ranges([result(data, pages=range(start, start + 8)) for start in (0, 8)])
    assert to_tables([merged]) == to_tables([whole])


def test_a_tiff_that_is_cut_short_keeps_its_first_pages(pictures_read):
    data = frames("red", "red", "red")
    for size in (len(data) // 2, len(data) * 2 // 3 + 4):
        outcome = result(data[:size])
        assert (outcome.status, outcome.charts[0].page, "truncated" in outcome.reason) == ("partial", 1, True)


def test_a_fault_in_the_set_up_is_not_blamed_on_the_file(monkeypatch):
    def read_picture(pixels):
        raise SetupError("no OCR model")

    monkeypatch.setattr("chartloom.reading.figures.read_picture", read_picture)
    with pytest.raises(SetupError):
        result(zipped({"a.tif": frames("red", "red")}))


def test_an_archive_accounts_for_itself_and_each_member():
    data = zipped({"d/": b"", "d/a.xlsx": excel(), "b.zip": zipped({"c.xlsx": excel(), "e.pdf": b""}), "n.txt": b"hi"})
    outcomes = results(data, "x.zip")
    assert [(each.source, each.status, len(each.charts)) for each in outcomes] == [
        ("x.zip!d/a.xlsx", "done", 1),
        ("x.zip!b.zip!c.xlsx", "done", 1),
        ("x.zip!b.zip!e.pdf", "failed", 0),
        ("x.zip!b.zip", "partial", 0),
        ("x.zip!n.txt", "skipped", 0),
        ("x.zip", "partial", 0),
    ]
    assert {each.input for each in outcomes} == {"x.zip"}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_stay_apart():
    charts = to_tables(results(zipped([("a.xlsx", excel())] * 2), "x.zip"))["charts"]
    assert len(set(charts["chart_id"].to_pylist())) == len(set(charts["source"].to_pylist())) == 2


def with_header_field(data, offset, layout, value):
    """The zip with a field of its first directory entry changed."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def test_an_encrypted_member_fails_alone():
    data = with_header_field(zipped({"a.pdf": PDF, "b.xlsx": excel()}), 8, "<H", 1)
    locked, free, _ = results(data, "x.zip")
    assert (locked.reason, free.status) == ("encrypted; pass --password-env NAME", "done")
    assert results(data, "x.zip", password="other")[0].status == "failed"


def test_a_member_is_held_to_the_size_that_it_declares():
    data = with_header_field(zipped({"a.pdf": PDF + bytes(10**7)}), 24, "<I", 100)
    assert "damaged inside the archive" in results(data, "x.zip")[0].reason


@pytest.mark.parametrize(
    "limit", [{"archive_depth": 2}, {"archive_members": 5}, {"unpacked_bytes": 1_500_000}, {"member_bytes": 500_000}]
)
def test_limits_hold_across_nested_archives(limit):
    inner = zipped({"a.svg": b"<svg/>" + b" " * 10**6})
    data = zipped({"b.zip": zipped({"c.zip": inner, "d.zip": inner, "e.zip": inner})})
    assert result(data).status == "done"
    assert f"limit of {next(iter(limit.values())):,}" in result(data, **limit).reason


def test_a_member_of_an_unread_type_is_not_unpacked():
    assert results(zipped({"a.csv": b"1," * 10**6}), "x.zip", member_bytes=1000)[0].status == "skipped"


def test_a_packing_method_without_a_bound_is_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.pdf", PDF)
    assert "packed with bzip2" in result(file.getvalue()).reason


def test_damage_anywhere_never_raises(pictures_read):
    chance = random.Random(1)
    for data in [
        excel(),
        frames("red", "red"),
        swatch(format="GIF"),
        zipped({"a.png": swatch(), "b.png": swatch()}),
    ] * 40:
        damaged = bytearray(data)
        for _ in range(3):
            damaged[chance.randrange(len(data))] = chance.randrange(256)
        outcomes = results(bytes(damaged), "a", pixels=10**6)
        assert outcomes[-1].source == "a"
        assert all(each.status == "done" or each.reason for each in outcomes)


def test_read_returns_charts_with_rows(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(excel())
    (read,) = chartloom.read(path)
    assert ([(row.x, row.y) for row in read.rows if row.series == "North"], read.source) == (NORTH, str(path))


def test_read_names_the_file_and_the_cause(tmp_path):
    with pytest.raises(chartloom.InputError, match=r"a\.pdf: No such file"):
        chartloom.read(tmp_path / "a.pdf")
    (tmp_path / "a.pdf").touch()
    with pytest.raises(chartloom.InputError, match=r"a\.pdf: the file is empty"):
        chartloom.read(tmp_path / "a.pdf")


def test_read_warns_of_what_it_left_out(tmp_path):
    (path := tmp_path / "a.zip").write_bytes(zipped({"a.xlsx": excel(), "b.pdf": b""}))
    with pytest.warns(chartloom.PartialReadWarning, match=r"b\.pdf: the file is empty"):
        assert len(chartloom.read(path)) == 1
