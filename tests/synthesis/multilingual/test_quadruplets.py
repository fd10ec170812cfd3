import json
from concurrent.futures import Future
from pathlib import Path

import pytest

from chartloom.chart.style import SeriesStyle, Style
from chartloom.code.scripts import PLAIN, to_script
from chartloom.engines import Engine, Reply
from chartloom.errors import InputError
from chartloom.sandbox import LANGUAGES
from chartloom.synthesis.multilingual import aligned, quadruplet
from chartloom.synthesis.multilingual.quadruplet import Quadruplet, repair
from chartloom.synthesis.multilingual.readback import difference
from example_charts import chart, series
from sandboxes import sandbox
from script_charts import CHARTS

SCRIPTS = Path(__file__).with_name("scripts")
SALES = {"Tea": [12, 21, 30], "Coffee": [15, 22, 29]}


@pytest.fixture(autouse=True)
def shared_sandboxes(monkeypatch):
    for module in (aligned, quadruplet):
        monkeypatch.setattr(module, "sandbox_for", sandbox)


@pytest.mark.parametrize(
    ("file", "language", "subtype"),
    [
        ("grouped.py", "python", "grouped column"),
        ("stacked.R", "r", "stacked column"),
        ("lines.tex", "latex", "multiple lines"),
    ],
)
def test_a_script_in_any_language_gets_the_other_two(file, language, subtype):
    script = (SCRIPTS / f"{file}.txt").read_text()
    made = aligned.aligned_quadruplet(script, language)
    assert made.fault == ""
    (row,) = made.samples()
    assert (row["subtype"], row[language], row["repaired"]) == (subtype, script, [])
    assert row["image"]["bytes"].startswith(b"\x89PNG")
    assert {s["name"]: sorted(p["y"] for p in s["points"]) for s in json.loads(row["chart"])["series"]} == SALES


@pytest.mark.parametrize(
    ("file", "subtype", "names", "first"),
    [
        ("bar_by_bar.py", "column", [""], ("Rust", 83)),
        ("offset_ticks.py", "column with error bars", ["Sun", "Shade"], ("Oak", 20)),
        ("datetimes.py", "line", [""], ("2024-01-01", 120)),
        ("bubbles.py", "bubble", [""], ("1.5", 62)),
        ("lines.R", "multiple lines", ["A", "B"], ("Low", 6.8)),
        ("dates.R", "line", [""], ("2022-01-01", 5)),
        ("fill.R", "stacked column", list("JIHGFED"), ("Fair", 7.391304)),
        ("donut.R", "doughnut", [""], ("Coal", 10)),
        ("twin.tex", "dual-axis lines", ["", ""], ("1", 20)),
        ("hist.tex", "histogram", [""], ("5", 5)),
    ],
)
def test_scripts_as_people_write_them_are_understood(file, subtype, names, first, monkeypatch):
    monkeypatch.setattr(Quadruplet, "complete", lambda self: None)
    language = aligned.SUFFIXES[Path(file).suffix.lower()]
    made = aligned.aligned_quadruplet((SCRIPTS / f"{file}.txt").read_text(), language)
    point = made.chart.series[0].points[0]
    assert (made.labels["subtype"], made.faults[language]) == (subtype, "")
    assert ([each.name for each in made.chart.series], (point.x, point.y)) == (names, first)


@pytest.mark.parametrize(
    ("values", "step", "agrees"),
    [((1, 2, 3), False, True), ((1, 2.1, 3), False, False), ((1, 1, 3), True, True), ((1, 1, 3), False, False)],
)
def test_a_line_needs_no_corner_where_it_runs_straight_on(values, step, agrees):
    meant, read = (chart(series("", "line", own)) for own in (values, (1, None, 3)))
    assert (difference(meant, read, Style(series=(SeriesStyle(step=step),))) == "") == agrees


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "name", ["grouped bar", "stacked area", "column with error bars", "grouped scatter", "log line"]
)
def test_the_subtype_and_values_are_recognised_from_the_objects(name, language, monkeypatch):
    monkeypatch.setattr(Quadruplet, "complete", lambda self: None)
    meant, style = CHARTS[name]
    made = aligned.aligned_quadruplet(to_script(meant, language, style), language)
    assert (made.labels["subtype"], difference(meant, made.chart, PLAIN)) == (name, "")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("plt.subplots(2)", "2 panels"),
        ("plt.bar('ab', [1, 2], bottom=[3, 1])", "rest neither"),
        ("plt.step([1, 2, 3], [3, 1, 2])", "only steps"),
        ("1 / 0", "ZeroDivision"),
    ],
)
def test_what_cannot_be_aligned_says_why(body, cause):
    with pytest.raises(InputError, match=cause):
        aligned.aligned_quadruplet(f"import matplotlib.pyplot as plt\n{body}", "python")


@pytest.mark.parametrize(
    "wrong",
    [
        (series("a", values=(3, 5.1, 2)), series("b", values=(1, 2, 3))),
        (series("b", values=(3, 5, 2)), series("a", values=(1, 2, 3))),
        (series("a", values=(3, 5, None)), series("b", values=(1, 2, 3))),
        (series("a", values=(3, 5, 2), xs="ACB"), series("b", values=(1, 2, 3))),
        (series("a", values=(3, 5, 2)),),
    ],
)
def test_a_wrong_value_name_or_category_is_a_difference(wrong):
    meant = chart(series("a", values=(3, 5, 2)), series("b", values=(1, 2, 3)))
    assert difference(meant, meant, PLAIN) == ""
    assert difference(meant, chart(*wrong), PLAIN)


class Scripted(Engine):
    def __init__(self, *texts):
        self.texts, self.prompts = list(texts), []

    def submit(self, requests):
        self.prompts.append(requests[0].messages[0].text)
        future = Future()
        future.set_result(Reply(f"Here:\n```r\n{self.texts.pop(0)}```", completion_tokens=7))
        return [future]

    def close(self):
        pass


def test_a_repair_counts_only_once_it_has_been_read_back():
    meant = CHARTS["grouped column"][0]
    right = to_script(meant, "r")
    made = Quadruplet(meant, PLAIN, {"subtype": "grouped column"}, "r")
    made.record("r", "no_such_function()", sandbox("r").run("no_such_function()"), "emitter")
    made.complete()
    made, *_ = repair(made, engine := Scripted(right.replace("3400", "3100")), attempts=1)
    assert "could not find function" in engine.prompts[0]
    assert made.samples() == [] and "not 3400" in made.fault
    made, calls, tokens = repair(made, Scripted(right), attempts=2)
    assert (made.samples()[0]["repaired"], calls, tokens) == (["r"], 1, 7)
