import io
import os
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from chartloom.digitizing.files import FileResult
from chartloom.digitizing.originals import Original
from chartloom.digitizing.report import survey, write_report
from chartloom.errors import InputError
from chartloom.storage import locate
from hand_made_runs import bars, write_run

MIXED = [
    bars("/in/sure.pdf", confidence=0.99),
    bars("/in/doubtful.pdf", "unverified", 0.4, "2 bars miss their labels", text="Costs"),
    bars("/in/blank.pdf", "unreadable", 0.0, "no axis"),
    FileResult("/in/a.pdf", "failed", "page 3: damaged"),
    FileResult("/in/b.pdf", "failed", "page 12: damaged"),
    FileResult("/in/c.mp3", "skipped", "unsupported type"),
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def review(browser, tmp_path):
    """Opens the report of the given parts, and fails if it logs an error or asks for anything."""
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: request.url.endswith("report.html") or complaints.append(request.url))

    def opened(*parts, **options):
        write_report(write_run(locate(tmp_path), *parts), **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    page.close()
    assert complaints == []


def shown(page):
    return [card.get_attribute("data-status") for card in page.locator("article:visible").all()]


def test_a_run_with_only_unreadable_charts_has_a_page(tmp_path):
    write_run(locate(tmp_path), [bars("/in/blank.pdf", "unreadable", 0.0, "no axis")])
    (tmp_path / "points/part-0.parquet").unlink()  # a job writes no file for a table without rows
    write_report(tmp_path)
    assert "blank.pdf" in (tmp_path / "report.html").read_text()


def test_totals_and_failures_by_reason_come_first(review):
    page = review(MIXED)
    assert page.locator("#files li").all_inner_texts() == ["3 done", "0 partial", "1 skipped", "2 failed"]
    assert page.locator("#points .total").inner_text() == "4"
    commonest = page.locator("#file-reasons tbody tr").first.locator("td").all_inner_texts()
    assert commonest == ["2", "failed", "page 3: damaged (and the like)", "a.pdf\nb.pdf"]
    assert page.locator("#sample").count() == 0


def test_the_least_sure_come_first_and_can_be_filtered(review):
    page = review(MIXED)
    assert shown(page) == ["unreadable", "unverified", "verified"]
    page.locator("#filters label.verified").click()
    assert shown(page) == ["verified"]
    page.get_by_role("searchbox").fill("costs")
    assert (shown(page), page.locator("#none").is_visible()) == ([], True)
    page.locator("#filters label").first.click()
    assert shown(page) == ["unverified"]


def test_a_point_is_drawn_on_the_top_of_its_bar_and_lights_its_value(review):
    page = review([bars("a.pdf")])
    picture = page.locator(".picture")
    dot, frame = page.locator("path[data-point='1']").bounding_box(), picture.bounding_box()
    x, y = dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2
    page.mouse.move(x, y)
    assert page.locator("td.lit").inner_text() == "5"
    page.get_by_label("Show points").uncheck()
    red = np.array(Image.open(io.BytesIO(picture.screenshot())))[..., 0]
    row, column = round(y - frame["y"]), round(x - frame["x"])
    assert red[row - 4, column] > 200 > 60 > red[row + 4, column]


def test_the_original_is_shown_and_a_redrawing_says_that_it_is_one(review):
    def originals(places):
        if places[0].source == "gone.pdf":
            raise InputError("gone")
        return [Original(np.zeros((40, 60, 3), np.uint8), place.bbox) for place in places]

    page = review([bars("here.pdf", confidence=0.1), bars("gone.pdf")], originals=originals)
    here, gone = page.locator("article").all()
    assert (here.locator("img").get_attribute("width"), here.locator(".note").count()) == ("60", 0)
    assert "Redrawn from the stored SimVec" in gone.locator(".note").text_content()


def test_text_from_a_document_stays_text(review):
    text = '"></script><b id="markup">{{ 1 + 1 }}</b>'
    page = review([bars(text, "unverified", 0.5, text, text), FileResult(text, "failed", text)])
    assert page.locator("#markup").count() == 0
    assert page.locator("h3").inner_text() == page.locator("article td").first.inner_text() == text


def test_a_large_run_shows_the_least_sure_of_every_status_and_says_so(review, monkeypatch):
    monkeypatch.setattr(survey, "ROWS_AT_ONCE", 10)
    parts = [[bars(f"{n}.pdf", "unverified", n * 7 % 60 / 100) for n in range(k, 60, 20)] for k in range(20)]
    page = review(*parts, [bars("sure.pdf")], sample_size=4)
    assert [card.get_attribute("data-confidence") for card in page.locator("article").all()] == [
        "0.0",
        "0.01",
        "0.02",
        "0.9",
    ]
    assert "a sample of 4 of the 61 charts" in page.locator("#sample").inner_text()


def test_a_chart_of_many_points_is_thinned_and_says_so(review):
    page = review([bars("a.pdf", values=[1] * 1000)])
    assert page.locator("td[data-point]").count() == 200
    assert "200 of 1,000 points" in page.locator(".values").inner_text()


def test_a_run_with_no_charts_says_so(review):
    assert review([]).locator("#none").inner_text() == "No charts were found."


def test_the_report_is_written_beside_the_tables_on_disk_or_in_a_bucket(folder):
    totals = write_report(write_run(folder, MIXED))
    assert totals.charts == {"verified": 1, "unverified": 1, "unreadable": 1}
    assert b"2 bars miss their labels" in (folder / "report.html").read_bytes()
