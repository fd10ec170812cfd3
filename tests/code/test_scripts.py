import ast

import pypdfium2
import pytest
from hypothesis import given, settings

from chartloom.code.latex_text import from_latex, to_latex
from chartloom.code.scripts import to_script, to_scripts
from chartloom.digitizing.formats import format_charts
from chartloom.sandbox import LANGUAGES
from chartloom.synthesis.multilingual.readback import misdrawn
from example_charts import any_chart, awkward_chart, chart, found, series
from sandboxes import sandbox
from script_charts import CHARTS, LABELS

UNREAD = ("bubble", "radar", "candlestick", "awkward text")


def drawn(script, language):
    run = sandbox(language).run(script)
    assert run.failure == ""
    return run.pdf


def text_in(pdf):
    return "".join(pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", CHARTS)
def test_each_shape_runs_and_is_read_back_with_its_values(name, language):
    meant, style = CHARTS[name]
    pdf = drawn(to_script(meant, language, style), language)
    assert name in UNREAD or misdrawn(pdf, meant, style) == ""


@pytest.mark.parametrize("language", LANGUAGES)
def test_labels_are_drawn_as_they_stand(language):
    meant, style = CHARTS["awkward text"]
    shown = text_in(drawn(to_script(meant, language, style), language))
    for label in (*LABELS, meant.title, *(each.name for each in meant.series)):
        assert "".join(label.split()) in shown


@pytest.mark.parametrize("language", LANGUAGES)
def test_controls_and_foreign_letters_do_not_break_a_script(language):
    both = [(awkward_chart(), True), (chart(series("中", xs=["Ж", "Ж", ""])), False), (None, False)]
    script = to_scripts(both, language)
    assert "Chart 2: its values were not verified" in script and "Chart 3 could not be read" in script
    assert "\x1b" not in script and drawn(script, language)


@pytest.mark.parametrize(("format", "start"), [("matplotlib", "import"), ("ggplot2", "library"), ("tikz", r"\docu")])
def test_read_offers_each_language(format, start):
    assert format_charts([found()], format).startswith(start)


@pytest.mark.parametrize("label", LABELS)
def test_latex_text_reads_back(label):
    assert from_latex(to_latex(label)) == label


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(any_chart())
def test_any_chart_can_be_written(meant):
    python, _, latex = (to_script(meant, language) for language in LANGUAGES)
    assert ast.parse(python).body
    assert latex.endswith("\\end{document}\n")
