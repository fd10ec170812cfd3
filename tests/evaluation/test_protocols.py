import json
from pathlib import Path

import pytest

from chartloom.chart import Chart, Point, Series
from chartloom.code.echarts import to_echarts
from chartloom.code.scripts import to_script
from chartloom.errors import SetupError
from chartloom.evaluation.benchmarks import Benchmark
from chartloom.evaluation.sheets import sheets_of
from chartloom.synthesis.dataset import image_cell, table_cell
from chat_server import Fault
from evaluations import evaluated, figures, rows, saying, write_json, write_samples
from helm_chart import lacking
from question_sets import NAMES, chart_png
from sandboxes import sandbox

FORMATS = Path(__file__).parents[3] / "shared/bench/formats"
CHART = Chart((Series("Sales", "bar", tuple(map(Point, NAMES, (10, 50, 70, 30)))),))


def sample(split="test", **columns):
    return {"image": image_cell(chart_png()), "split": split, "category": "bar"} | columns


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data/test/png").mkdir(parents=True)
    (tmp_path / "data/test/png/1.png").write_bytes(chart_png())
    return tmp_path / "data"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_chartqa_reports_its_halves_apart_and_every_kind_of_failure_counts_as_wrong(data, out):
    def row(query, label, name="1.png"):
        return {"imgname": name, "query": query, "label": label}

    (data / "test/png/2.png").write_bytes(b"no picture")
    human = [row("East?", "70"), row("East?", "70"), row("Down?", "1"), row("Long?", "1"), row("Blank?", "")]
    write_json(data / "test/test_human.json", [*human, row("East?", "70", "gone.png"), row("East?", "70", "2.png")])
    write_json(data / "test/test_augmented.json", [row("Top?", "East")])
    write_json(data / "train/train_human.json", [row("Top?", "West")])
    cut_off = {"content": "1", "finish_reason": "length"}
    results = evaluated(
        data, out, saying({"East?": "72.", "Top?": "east", "Down?": Fault(500), "Long?": cut_off, "": "Hello"})
    )
    scores = json.loads((out / "scores.json").read_text())
    assert (scores["protocol"], scores["items"], figures(results)) == ("chartqa", 8, {"accuracy": 37.5})
    assert scores["failures"] == {"picture": 2, "error": 1, "cut_off": 1, "load": 1}
    assert scores["by_part"]["augmented"]["figures"]["accuracy"]["value"] == 100
    assert scores["by_chart_type"]["bar"]["items"] == 5


def test_chartbench_needs_both_forms_of_a_statement(data, out):
    def row(task, form, *turns):
        turns = [{"query": query, "label": label} for query, label in turns]
        return {"image": "test/png/1.png", "type": {"chart": "bar", "task": task, "QA": form}, "conversation": turns}

    statements = [row("VE", "Acc+", (f"{name} is 70.", "Yes"), (f"{name} is 9.", "No")) for name in ("East", "West")]
    write_json(data / "test.jsonl", [*statements, row("NQA", "GPT-acc", ("What is North?", "10.0"))])
    results = evaluated(data, out, saying({"East is 9": "No, it is 70.", "North": "10.4", "": "Yes"}))
    assert figures(results) == {"accuracy": 66.7, "acc_plus": 50}


def test_chartqapro_scores_a_conversations_last_answer_with_its_own_year_flag(data, out):
    def row(kind, questions, answers, years):
        turns = {"Question": questions, "Answer": answers, "Year": years, "Question Type": kind}
        return {"image": "test/png/1.png", "Paragraph": ""} | turns

    talk = row("Conversational", ["Top?", "When?"], ["East", "2020"], ["NO", "YES"])
    others = [row("Factoid", ["Low?"], ["North"], ["NO"]), row("Fact Checking", ["It fell."], ["False"], ["NO"])]
    write_json(data / "pro.jsonl", [talk, *others])
    results = evaluated(data, out, saying({"When?": "2019", "Low?": "Norts", "fell": "Fals"}))
    assert {row["part"]: row["accuracy"] for row in rows(results)} == {
        "Conversational": 0,
        "Factoid": 80,
        "Fact Checking": 0,
    }


def test_evochart_forgives_only_what_is_not_clear(data, out):
    row = {"image": "test/png/1.png", "question": "East?", "answer": "70"}
    write_json(data / "evochart.json", [row | {"is_clear": True}, row | {"is_clear": False}])
    assert [row["accuracy"] for row in rows(evaluated(data, out, lambda call: "71"))] == [0, 100]


def test_a_trained_simvec_model_is_asked_each_question_once_and_bare(data, out):
    simvec = '{text "Sales" [100, 50, 200, 30] hsl (0, 0, 0)}\n{rect [100, 100, 50, 150] hsl (10, 15, 12)}'
    questions = [{"question": name, "answer": answer} for name, answer in (("East?", "70"), ("West?", "30"))]
    write_samples(data, [sample(simvec=simvec, questions=questions), sample("train", simvec="", questions=[])])
    replies = {"East?": simvec.replace("[100, 100", "[103, 104") + "\nIt is 75.\nAnswer: 75", "West?": "Answer: 35"}
    results = evaluated(data, out, lambda call: replies.pop(call.prompt), prompt="trained")
    answers = {"within_5": 0, "within_10": 50, "within_20": 100}
    texts = {"text_hit_rate": 100, "text_similarity": 100, "text_distance": 0}
    assert figures(results) == answers | texts | {"shape_hit_rate": 100, "color_distance": 0, "position_distance": 5}
    assert figures(evaluated(data, out, lambda call: "No idea"))["position_distance"] == 1000


def test_a_failed_summary_is_an_empty_one(data, out):
    text = "Sales are highest in the East and lowest in the North."
    write_samples(data, [sample("validation", summary=text), sample("train", summary="Not this.")])
    assert figures(evaluated(data, out, lambda call: text)) == {
        "bleu4": 100,
        "rouge1": 100,
        "rouge2": 100,
        "rouge_l": 100,
    }
    failed = evaluated(data, out, lambda call: {"content": text, "finish_reason": "length"})
    assert set(figures(failed).values()) == {0}


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("| Region | Sales |\n|---|--:|\n| North | 10 |\n| South | **50** |\n| East | 70% |", 85.7),
        ("TITLE | Sales <0x0A> Region | North | South | East | West <0x0A> Sales | 10 | 50 | 70 | 30", 100),
        (json.dumps(to_echarts(CHART)), 100),
        ("A bar chart.", 0),
        (None, 100),
    ],
    ids=["markdown", "deplot", "echarts", "prose", "geometry"],
)
def test_chartqas_tables_score_a_reading_in_any_form(data, out, reply, score):
    write_json(data / "test/test_human.json", [{"imgname": "1.png", "query": q, "label": "1"} for q in "AB"])
    (data / "test/tables").mkdir()
    (data / "test/tables/1.csv").write_text("Region,Value\nNorth,10\nSouth,50\nEast,70\nWest,30\n")
    results = evaluated(data, out, reply and (lambda call: reply), protocol="table")
    assert (len(results.rows), figures(results)) == (1, {"table_f1": score})


def test_code_is_run_in_each_language_and_only_what_draws_is_judged(data, out):
    sandbox("r"), sandbox("latex")  # or the test is skipped
    write_samples(data, [sample(code="{}", table=table_cell(CHART))])
    blank = "import matplotlib.pyplot as plt\nplt.figure()\nplt.savefig('chart.pdf')"
    replies = {
        "ECharts": json.dumps(to_echarts(CHART)),
        "Python": blank,
        "LaTeX": to_script(CHART, "latex"),
        "": "stop()",
    }
    seen = []

    def judge(call):
        seen.append(len(call.body["messages"][0]["content"]))
        return "Of 4 bars, 2 are paler.\n**Score:** 8/10"

    results = evaluated(data, out, saying(replies), judge, language=["echarts", "python", "r", "latex"])
    found = {row["part"]: (row["execution"], round(row["table_f1"]), row["judge"]) for row in rows(results)}
    assert found == {"echarts": (100, 100, 8), "latex": (100, 100, 8), "python": (0, 0, 1), "r": (0, 0, 1)}
    assert seen == [3, 3]  # two pictures and the words


def test_a_metric_that_cannot_be_had_is_an_error(data, out, monkeypatch):
    write_samples(data, [sample(code="{}")])
    code = json.dumps(to_echarts(CHART))
    with pytest.raises(SetupError, match="judge scored no drawing"):
        evaluated(data, out, lambda call: code, lambda call: "They are 3 bars apart.")
    (data / "dreamsim.py").write_text("def dreamsim(**settings):\n    raise OSError('no weights')")
    monkeypatch.syspath_prepend(data)
    monkeypatch.setenv("XDG_CACHE_HOME", str(data))
    with pytest.raises(SetupError, match=r"DreamSim cannot be loaded.*no weights"):
        evaluated(data, out, lambda call: code, dreamsim=True)
    assert not (out / "scores.json").exists()


def test_training_rows_are_scored_only_on_request(data):
    write_samples(data, [sample("train", code="{}")])
    with pytest.raises(SetupError, match="no test or validation split"):
        Benchmark.at(str(data)).entries()
    assert len(list(Benchmark.at(str(data), split="train").entries())) == 1


def test_a_sample_is_seeded_and_a_larger_one_holds_it(data):
    write_json(data / "q.jsonl", [{"image": "test/png/1.png", "question": f"{n}?", "answer": n} for n in range(50)])

    def drawn(count, seed):
        sheets = sheets_of(Benchmark.at(str(data)).entries(), count, seed)
        return {attempt.case for sheet in sheets for attempt in sheet.attempts}

    assert len(drawn(5, 0)) == 5 and drawn(5, 1) != drawn(5, 0) < drawn(9, 0)


@pytest.mark.parametrize(
    ("name", "protocol", "cases"),
    [
        ("ChartQA", "chartqa", 2),
        ("PlotQA", "plotqa", 1),
        ("ChartBench", "chartbench", 5),
        ("OpenCQA", "summaries", 4),
        ("Chart-to-text", "summaries", 6),
    ],
)
def test_published_layouts_name_their_protocol(name, protocol, cases):
    if not FORMATS.is_dir():
        lacking("../shared/bench is not here")
    benchmark = Benchmark.at(str(FORMATS / name))
    assert (benchmark.protocol, sum(len(entry.cases) for entry in benchmark.entries())) == (protocol, cases)
