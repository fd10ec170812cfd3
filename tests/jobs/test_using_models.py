"""chart2code --language, summarize and ask with a reasoner, from the outside. The trained models are in training/."""

import json
from base64 import b64decode
from pathlib import Path

import pytest

from chartloom.rendering.quality import pixels_of
from chartloom_jobs.ask import AskConfig, _looks
from chat_server import ChatServer
from question_sets import NAMES, chart_png
from run_output import rows_of
from sandboxes import sandbox

EXAMPLES = Path(__file__).parents[2] / "examples"


def bars(values):
    return f"```python\nimport matplotlib.pyplot as plt\nplt.bar({NAMES}, {list(values)})\n```"


def picture_in(call):
    return pixels_of(b64decode(call.body["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2]))


@pytest.fixture
def command(chartloom, ray_cluster):
    return lambda *arguments, **options: chartloom(*arguments, RAY_ADDRESS=ray_cluster, **options)


def test_scripts_are_run_and_checked_and_a_retry_is_shown_the_error(command, tmp_path):
    sandbox("python")
    values = {"mended": (10, 50, 70, 30), "wrong": (20, 40, 60, 80), "broken": (15, 25, 90, 45)}
    names = {pixels_of(chart_png(own)).tobytes(): name for name, own in values.items()}
    for name, own in values.items():
        (tmp_path / f"{name}.png").write_bytes(chart_png(own))

    def script(call):
        name = names[picture_in(call).tobytes()]
        is_mended = name == "mended" and "NameError" in str(call.body["messages"][-1]["content"])
        return bars(values["mended"]) if is_mended or name == "wrong" else "plot(x)"

    out = tmp_path / "out"
    with ChatServer(script) as server:
        arguments = "chart2code", tmp_path / "*.png", "--out", out, "--model", "openai:m", "--workers", 1
        command(*arguments, "--language", "python", "--retries", 1, OPENAI_BASE_URL=server.url)
    assert [(row["id"], row["verdict"], row["attempts"]) for row in rows_of(out, "code")] == [
        ("mended.png", "agrees", 2)
    ]
    assert {row["id"]: row["stage"] for row in rows_of(out, "rejected")} == {"wrong.png": "verify", "broken.png": "run"}


def test_one_pictures_script_is_printed(chartloom, tmp_path):
    sandbox("r")
    (tmp_path / "a.png").write_bytes(chart_png())
    table = 'data.frame(x = c("North", "South", "East", "West"), y = c(10, 50, 70, 30))'
    script = f"library(ggplot2)\nprint(ggplot({table}, aes(x, y)) + geom_col())\n"
    with ChatServer(lambda call: f"Here it is:\n```r\n{script}```") as server:
        arguments = "chart2code", tmp_path / "a.png", "--language", "R", "--model", "openai:m"
        printed = chartloom(*arguments, OPENAI_BASE_URL=server.url)
    assert (printed.stdout, printed.stderr, "ggplot2" in server.calls[0].prompt) == (script, "", True)


def test_summaries_in_bulk_account_for_every_chart_and_are_paid_for_once(command, tmp_path):
    (source := tmp_path / "in").mkdir()
    (source / "a.png").write_bytes(chart_png())
    (source / "cut.png").write_bytes(chart_png()[:900])
    (source / "notes.txt").write_text("no chart")
    (source / "deck.pptx").write_bytes((EXAMPLES / "transport.pptx").read_bytes())
    with ChatServer(lambda call: f"A chart {picture_in(call).shape[1]} wide.") as server:
        for _ in range(2):
            arguments = "summarize", source, "--out", tmp_path / "out", "--model", "openai:m", "--workers", 1
            command(*arguments, OPENAI_BASE_URL=server.url)
    rows = rows_of(tmp_path / "out", "summaries")
    assert sorted((row["id"], row["chart"], row["summary"]) for row in rows) == [
        ("a.png", 1, "A chart 500 wide."),
        ("deck.pptx", 1, "A chart 800 wide."),
    ]
    assert len(server.calls) == 2
    assert {row["id"] for row in rows_of(tmp_path / "out", "rejected")} == {"cut.png", "notes.txt"}


def test_one_files_summaries_are_printed_and_a_missing_one_is_an_error(chartloom):
    replies = iter(["Wind leads."])
    with ChatServer(lambda call: next(replies, "")) as server:
        arguments = "summarize", EXAMPLES / "energy-report.pdf", "--model", "openai:m", "--format", "json"
        printed = chartloom(*arguments, status=1, OPENAI_BASE_URL=server.url)
    assert [row["summary"] for row in json.loads(printed.stdout)] == ["Wind leads."]
    assert "the model gave no summary" in printed.stderr


def test_a_reasoner_is_shown_one_picture_and_the_bare_question(chartloom):
    with ChatServer(lambda call: "<think>Wind is at 76.</think><answer>76</answer>") as server:
        arguments = "ask", EXAMPLES / "energy-report.pdf", "Wind in 2024?", "--model", "openai:m", "--show", "picture"
        assert "pass --chart 1 (" in chartloom(*arguments, status=1, OPENAI_BASE_URL=server.url).stderr
        assert chartloom(*arguments, "--chart", 1, OPENAI_BASE_URL=server.url).stdout.endswith("Answer: 76\n")
    (call,) = server.calls
    assert (call.prompt, picture_in(call).shape[1]) == ("Wind in 2024?", 1400)


def test_only_a_reasoner_recipes_model_is_shown_the_picture_unasked(tmp_path):
    def looks(recipe, **settings):
        (tmp_path / "training.json").write_text(json.dumps({"recipe": recipe}))
        return _looks(AskConfig(teacher=f"transformers:{tmp_path}", **settings))

    assert (looks("reasoner-grpo"), looks("reasoner-sft", show="code"), looks("chart2code")) == (True, False, False)
    assert not _looks(AskConfig())
