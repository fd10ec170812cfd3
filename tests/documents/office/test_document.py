import io
import re

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from msoffcrypto.format.ooxml import OOXMLFile
from pptx.util import Pt

from chartloom.scene import Box
from office_files import (
    NORTH,
    add_chart,
    deck,
    edited,
    excel,
    only_chart,
    pairs,
    parts_of,
    result,
    saved,
    slide_with_chart,
)

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def test_slides_are_numbered_in_the_order_shown_and_lend_their_titles():
    presentation = deck(3)
    presentation.slides[0].shapes.title.text = "Harvest"
    add_chart(presentation.slides[0].shapes)

    def first_slide_last(xml):
        first, *rest = re.findall(rb"<p:sldId .*?/>", xml)
        return xml.replace(first, b"").replace(rest[-1], rest[-1] + first)

    outcome = result(edited(saved(presentation), "ppt/presentation.xml", first_slide_last))
    (found,) = outcome.charts
    assert (outcome.pages, found.page, found.caption, found.bbox) == (3, 3, "Harvest", Box(100, 50, 500, 350))
    assert found.part.startswith("ppt/charts/")


def test_a_chart_in_a_group_is_placed_on_the_slide():
    presentation = deck()
    group = presentation.slides[0].shapes.add_group_shape()
    add_chart(group.shapes)
    group.left, group.top, group.width, group.height = Pt(10), Pt(20), Pt(200), Pt(150)
    assert only_chart(saved(presentation)).bbox == Box(10, 20, 210, 170)


def test_a_chart_on_a_sheet_is_placed_by_the_grid():
    def widen(book, sheet, chart):
        sheet.set_column_pixels(0, 0, 200)
        sheet.set_row(0, 45)

    assert only_chart(excel(then=widen)).bbox == pytest.approx((294, 45, 654, 261), abs=1)


def test_a_chart_sheet_counts_as_a_page():
    def on_its_own(book, sheet, chart):
        book.add_chartsheet().set_chart(chart)
        return True

    found = only_chart(excel(then=on_its_own))
    assert (found.page, pairs(found)) == (2, NORTH)


@pytest.mark.parametrize("order", ["F1F2", "1F2F"])
def test_a_word_chart_gets_its_own_caption_whether_above_or_below(order):
    document = docx.Document()
    chart_xml = parts_of(excel())["xl/charts/chart1.xml"]
    for index, item in enumerate(order):
        if item != "F":
            document.add_paragraph(f"Figure {item}", "Caption")
            continue
        part = Part(PackURI(f"/word/charts/chart{index}.xml"), "application/xml", chart_xml, document.part.package)
        key = document.part.relate_to(part, f"{RELATIONSHIPS}/chart")
        namespaces = f'xmlns="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:r="{RELATIONSHIPS}"'
        document.add_paragraph().add_run().element.append(parse_xml(f'<chart {namespaces} r:id="{key}"/>'))
    charts = result(saved(document), "a.docx").charts
    assert [(found.page, found.caption, pairs(found)) for found in charts] == [
        (None, f"Figure {n}", NORTH) for n in "12"
    ]


@pytest.mark.parametrize("data", [excel(), slide_with_chart()], ids=["xlsx", "pptx"])
def test_strict_files_read_alike(data):
    def strict(xml):
        pattern = rb"schemas\.openxmlformats\.org/(officeDocument|drawingml|spreadsheetml|presentationml)/2006"
        return re.sub(pattern, rb"purl.oclc.org/ooxml/\1", xml)

    assert pairs(only_chart(edited(edited(data, ".xml", strict), ".rels", strict))) == NORTH


@pytest.mark.parametrize("extension", ["xlsm", "xltx", "XLSX"])
def test_macro_and_template_names_are_not_misnamed(extension):
    outcome = result(excel(), f"a.{extension}")
    assert (outcome.status, outcome.reason) == ("done", "")


@pytest.mark.parametrize("damage", [lambda xml: xml[:200], lambda _: None], ids=["cut", "missing"])
def test_one_damaged_slide_costs_only_itself(damage):
    presentation = deck(2)
    for slide in presentation.slides:
        add_chart(slide.shapes)
    outcome = result(edited(saved(presentation), "slides/slide1.xml", damage))
    assert (outcome.status, [found.page for found in outcome.charts]) == ("partial", [2])
    assert outcome.reason.startswith("slide 1: damaged")


def test_an_encrypted_file_needs_its_password():
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(excel())).encrypt("sesame", locked)
    data = locked.getvalue()
    assert result(data, "a.xlsx").reason == "encrypted; pass --password-env NAME"
    assert result(data, "a.xlsx", password="other").reason == "encrypted, and the password is wrong"
    assert pairs(result(data, "a.xlsx", password="sesame").charts[0]) == NORTH


@pytest.mark.parametrize("limit", ["xml_bytes", "xml_nodes", "unpacked_bytes"])
def test_a_swollen_part_is_refused(limit):
    data = edited(excel(), "charts/", lambda xml: xml.replace(b"<c:chart>", b"<c:chart>" + b"<a/>" * 200_000))
    outcome = result(data, **{limit: 100_000})
    assert (outcome.charts, "limit of 100,000" in outcome.reason) == ((), True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_never_expanded(tmp_path, encoding):
    (secret := tmp_path / "secret").write_text("hidden words")

    def with_entity(xml):
        body = xml.decode().partition("?>")[2].replace("Apples", "&e;")
        return f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>{body}'.encode(encoding)

    outcome = result(edited(excel(), "charts/", with_entity))
    assert "declares XML entities" in outcome.reason or len(outcome.charts[0].rows) == 6
    assert "hidden words" not in repr([found.rows for found in outcome.charts])
