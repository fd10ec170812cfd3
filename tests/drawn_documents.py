"""Small real documents with known values, for tests of the job."""

import io
import zipfile

import openpyxl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from openpyxl.chart import BarChart, Reference


def workbook(*values):
    """An xlsx file with one bar chart."""
    book, chart, stream = openpyxl.Workbook(), BarChart(), io.BytesIO()
    for number, value in enumerate(values):
        book.active.append([f"item {number}", value])
    chart.add_data(Reference(book.active, min_col=2, min_row=1, max_row=len(values)))
    chart.set_categories(Reference(book.active, min_col=1, min_row=1, max_row=len(values)))
    book.active.add_chart(chart)
    book.save(stream)
    return stream.getvalue()


def report(pages, chart_pages=()):
    """A PDF that is blank but for a bar chart on each of the given pages."""
    stream = io.BytesIO()
    with PdfPages(stream) as pdf:
        for page in range(1, pages + 1):
            figure = Figure()
            if page in chart_pages:
                figure.subplots().bar(["North", "South", "East"], [10, 20, 30 + page])
            pdf.savefig(figure)
    return stream.getvalue()


def archive(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        for name, data in members.items():
            file.writestr(name, data)
    return stream.getvalue()
