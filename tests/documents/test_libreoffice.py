import io
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import pytest
from docx.oxml.ns import qn

from chartloom.digitizing.files import ReadOptions
from chartloom.digitizing.originals import original
from chartloom.documents import file_types
from chartloom.documents.libreoffice import convert
from chartloom.documents.limits import Limits
from office_files import NORTH, deck, edited, excel, needs_libreoffice, pairs, result, saved, slide_with_chart, swatch

RED_SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><path d="M0 0H400V300H0Z" fill="red"/></svg>'
)


def converted(data, to):
    return convert([(data, file_types.identify(data))], to, Limits())[0]


@pytest.fixture(scope="module")
def xls():
    rows = [["Day", "Share"], [date(2024, 2, 1), 0.415], [date(2024, 3, 1), 0.5]]
    data = excel(
        rows, "line", formats=["dd/mm/yyyy"], then=lambda _, sheet, chart: chart.set_y_axis({"num_format": "0%"})
    )
    return converted(data, file_types.XLS)


@pytest.fixture(scope="module")
def emf():
    return converted(RED_SVG, file_types.EMF)


@needs_libreoffice
def test_a_legacy_workbook_gives_its_stored_values(xls):
    (found,) = result(xls, "a.xls").charts
    assert (found.method, pairs(found)) == ("office", [("2024-02-01", 41.5), ("2024-03-01", 50)])


@needs_libreoffice
def test_a_presentation_that_libreoffice_saved_does_too():
    (found,) = result(converted(slide_with_chart(), file_types.PPTX), "a.pptx").charts
    assert (found.page, pairs(found)) == (1, NORTH)


@needs_libreoffice
def test_a_metafile_on_a_slide_is_opened_as_a_drawing(emf):
    presentation = deck()
    presentation.slides[0].shapes.add_picture(io.BytesIO(swatch("blue")), 0, 0)
    data = edited(saved(presentation), "media/image1", lambda _: emf)
    assert result(data).status == "done"
    pixels = original(data, "a.pptx", 1, "ppt/media/image1.png", None, ReadOptions()).pixels
    assert pixels[len(pixels) // 2, pixels.shape[1] // 2].tolist() == [255, 0, 0]


@needs_libreoffice
def test_without_the_program_the_reason_says_to_install_it(xls, emf, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda _: None)
    for outcome in (result(xls, "a.xls"), result(emf, "a.emf")):
        assert (outcome.status, "LibreOffice; install it" in outcome.reason) == ("failed", True)


@needs_libreoffice
def test_a_slow_conversion_is_ended(xls):
    assert result(xls, conversion_seconds=0.05).reason == "LibreOffice did not convert it within 0.05 seconds"


@needs_libreoffice
@pytest.mark.parametrize("cut", [600, -1500])
def test_a_truncated_legacy_file_fails(xls, cut):
    outcome = result(xls[:cut], "a.xls")
    assert (outcome.status, "truncated" in outcome.reason) == ("failed", True)


@needs_libreoffice
def test_a_linked_picture_is_not_fetched():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            requests.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        document = docx.Document()
        blip = document.add_picture(io.BytesIO(swatch()))._inline.find(".//" + qn("a:blip"))
        kind = document.part.rels[blip.attrib.pop(qn("r:embed"))].reltype
        address = f"http://127.0.0.1:{server.server_port}/a.png"
        blip.set(qn("r:link"), document.part.relate_to(address, kind, is_external=True))
        outcome = result(converted(converted(saved(document), file_types.ODT), file_types.DOC))
        server.shutdown()
    assert (outcome.status, requests) == ("done", [])


@needs_libreoffice
def test_a_formula_cannot_read_another_file(tmp_path):
    (other := tmp_path / "other.csv").write_text("4242\n")
    address = other.as_uri()
    rows = [["", "v"], ["a", "=1+1"], ["b", f"='{address}'#$other.A1"], ["c", f'=VALUE(_xlfn.WEBSERVICE("{address}"))']]
    (found,) = result(excel([*rows, ["d", f"=INDIRECT(\"'{address}'#$other.A1\")"]])).charts
    assert (pairs(found)[0], 4242 in dict(pairs(found)).values()) == (("a", 2), False)


@needs_libreoffice
@pytest.mark.parametrize("kind", [file_types.PPT, file_types.DOC], ids=["ppt", "doc"])
def test_pictures_in_legacy_files_are_found(kind, monkeypatch):
    shapes = []
    monkeypatch.setattr("chartloom.reading.figures.read_picture", lambda pixels: shapes.append(pixels.shape) or [])
    document = deck() if kind is file_types.PPT else docx.Document()
    holder = document.slides[0].shapes if kind is file_types.PPT else document
    holder.add_picture(io.BytesIO(swatch()), 900_000, 900_000)
    assert (result(converted(saved(document), kind)).status, shapes) == ("done", [(40, 60, 3)])
