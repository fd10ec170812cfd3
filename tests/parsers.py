"""The parsers that this project wrote, each as a function of any text, with a sample to start from.

Each may refuse its input with one of the project's errors. Anything else that it raises is a fault.
"""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache
from math import isfinite

from chartloom.chart.dates import parse_dates, position_of
from chartloom.chart.numbers import parse_multiplier, parse_number
from chartloom.code.extraction import extract_code
from chartloom.code.from_echarts import from_echarts
from chartloom.code.latex_text import from_latex
from chartloom.digitizing.files import ReadOptions, read_file
from chartloom.digitizing.tables import to_tables
from chartloom.documents.office.number_formats import parse_format
from chartloom.errors import ChartloomError
from chartloom.metrics.answers import chartqa, chartqapro, final_answer
from chartloom.reasoning.answers import answers_match
from chartloom.scene.simvec import parse_simvec, to_simvec
from drawn_documents import archive, workbook
from raw_pdf import raw_pdf

_CHART_PART = "xl/charts/chart1.xml"


@cache
def _workbook_parts():
    with zipfile.ZipFile(io.BytesIO(workbook(3, 5))) as file:
        return {name: file.read(name) for name in file.namelist()}


def _read(data):
    results = list(read_file(data, "file", ReadOptions()))
    assert "could not be read (" not in results[-1].reason, results[-1].reason  # how an unforeseen error is told
    values = to_tables(results)["points"]["y"].to_pylist()
    assert all(map(isfinite, values))
    return values


def labels(text):
    number = parse_number(text) or parse_number(text, ",")
    assert number is None or isfinite(number.value)
    parse_multiplier(text), position_of(text), parse_dates(text.split("|")), parse_format(text)


def replies(text):
    given, _, true = text.partition("|")
    answers_match(given, true, 0.05), chartqa(final_answer(given), true), chartqapro(given, true)
    extract_code(text), from_latex(text)


def simvec(text):
    with suppress(ChartloomError):
        to_simvec(parse_simvec(text))


def option(text):
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return
    with suppress(ChartloomError):
        from_echarts(value if isinstance(value, dict) else {})


def svg(text):
    return _read(f'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">{text}</svg>'.encode())


def pdf(text):
    return _read(raw_pdf(text.encode("ascii", "ignore").decode()))


def office(text):
    return _read(archive(_workbook_parts() | {_CHART_PART: text}))


SAMPLES = {
    labels: "$1,200.5M|12 Mar 2020|2020 Q3|×10⁴|0.0%;[Red]-0.0",
    replies: "```json\n{a}\n``` \\textbf{5\\%} <answer>[1,200, 12%]</answer>|[1200, 0.12]",
    simvec: '{text "a" [1, 2, 30, 9] hsl (0, 0, 0)}\n{rect [1, 2, 3, 4] hsl (1, 9, 9)}\n'
    "{line [(1, 2), (3, 4)] hsl (1, 9, 9)}",
    option: '{"xAxis":{"data":["a","b"]},"yAxis":{"type":"log","min":1},"dataset":{"source":[["a",1]]},'
    '"series":[{"type":"bar","stack":"s","data":[1,{"value":[0,2]}],"encode":{"x":0}}]}',
    svg: '<g transform="rotate(0 1 1) scale(1)" font-size="10"><text x="20" y="254">0</text>'
    '<text x="20" y="154">5</text><text x="14" y="54">10</text><text x="80" y="270">A</text>'
    '<text x="180" y="270">B</text></g>'
    '<path d="M35 50V250H300M60 9a4 4 0 1 1 8 0q1 1 2 2t3 3z" stroke="hsl(0,0%,9%)" stroke-dasharray="2" fill="none"/>'
    '<rect x="60" y="90" width="50" height="160" rx="1" fill="#28c"/><circle cx="185" cy="99" r="3"/>'
    '<rect x="160" y="150" width="50" height="100" fill="rgb(34,136,204)"/>',
    pdf: "BT /F 10 Tf 20 46 Td (0) Tj 0 100 Td (5) Tj -6 100 Td (10) Tj 66 -216 Td (A) Tj 100 0 Td (B) Tj ET "
    "35 250 m 35 50 l 300 50 l S 0 0 1 rg 60 50 50 160 re f 160 50 50 100 re f 1 0 0 1 0 0 cm "
    "[2 1] 0 d 85 90 m 120 99 150 120 185 130 c S /Form Do",
    office: _workbook_parts()[_CHART_PART].decode(),
}
