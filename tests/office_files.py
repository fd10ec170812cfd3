"""Office files and pictures for tests, written by the libraries that people use."""

import io
import os
import shutil
import zipfile

import pptx
import pytest
import xlsxwriter
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from chartloom.digitizing.files import ReadOptions, read_file
from chartloom.documents.limits import Limits

needs_libreoffice = pytest.mark.skipif(
    not shutil.which("soffice") and not os.environ.get("CI"), reason="LibreOffice is not installed"
)
FRUIT = [["Fruit", "North", "South"], ["Apples", 3, 4], ["Pears", 5.5, 6], ["Plums", -2, 8]]
NORTH = [("Apples", 3), ("Pears", 5.5), ("Plums", -2)]


def results(data, name, password=None, pages=None, **limits):
    return list(read_file(data, name, ReadOptions(Limits(**limits), password), pages))


def result(data, name="file", **options):
    return results(data, name, **options)[-1]


def only_chart(data):
    outcome = result(data)
    assert (outcome.status, len(outcome.charts)) == ("done", 1), outcome
    return outcome.charts[0]


def pairs(found, series=0):
    return [(point.x, point.y) for point in found.series[series].points]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def excel(rows=FRUIT, type="column", subtype=None, series=None, formats=(), book_options=None, then=None):
    """One chart of each column after the first. `series` adds options to each, and `then` may change anything."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, book_options) as book:
        sheet = book.add_worksheet("Bob's data")
        styles = {column: book.add_format({"num_format": code}) for column, code in enumerate(formats) if code}
        for row, cells in enumerate(rows):
            for column, value in enumerate(cells):
                sheet.write(row, column, value, styles.get(column))
        chart = book.add_chart({"type": type} | ({"subtype": subtype} if subtype else {}))
        for column in range(1, len(rows[0])):
            cells = {key: [sheet.name, 1, at, len(rows) - 1, at] for key, at in (("categories", 0), ("values", column))}
            chart.add_series({"name": [sheet.name, 0, column]} | cells | (series or {}))
        if not (then and then(book, sheet, chart)):
            sheet.insert_chart("E2", chart)
    return file.getvalue()


def deck(slides=1):
    presentation = pptx.Presentation()
    for _ in range(slides):
        presentation.slides.add_slide(presentation.slide_layouts[5])
    return presentation


def add_chart(shapes, type=XL_CHART_TYPE.COLUMN_CLUSTERED, data=None):
    if data is None:
        data = CategoryChartData()
        data.categories = [name for name, _ in NORTH]
        data.add_series("North", [value for _, value in NORTH])
    return shapes.add_chart(type, Pt(100), Pt(50), Pt(400), Pt(300), data)


def slide_with_chart(type=XL_CHART_TYPE.COLUMN_CLUSTERED, data=None):
    presentation = deck()
    add_chart(presentation.slides[0].shapes, type, data)
    return saved(presentation)


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return file.getvalue()


def edited(data, within, change):
    """The package with `change` applied to each part whose name holds `within`. A result of None drops the part."""
    parts = {name: change(content) if within in name else content for name, content in parts_of(data).items()}
    assert parts != parts_of(data)
    return zipped({name: content for name, content in parts.items() if content is not None})


def encoded(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def swatch(color="red", size=(60, 40), format="PNG"):
    return encoded(Image.new("RGB", size, color), format)


def frames(*colors):
    first, *rest = (Image.new("RGB", (60, 40), color) for color in colors)
    return encoded(first, "TIFF", save_all=True, append_images=rest)
