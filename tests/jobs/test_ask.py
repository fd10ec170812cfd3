import json
from pathlib import Path

from chat_server import ChatServer
from question_sets import NAMES, chart_png

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_model_gets_the_code_of_the_page_and_its_answer_is_printed(chartloom):
    with ChatServer(lambda call: "<think>Wind is at 76.\x1b[2J</think><answer>76</answer>") as server:
        command = ("ask", EXAMPLES / "energy-report.pdf", "Wind in 2024?", "--teacher", "openai:m", "--page", 1)
        assert chartloom(*command, OPENAI_BASE_URL=server.url).stdout == "Wind is at 76.\\u001b[2J\n\nAnswer: 76\n"
    (call,) = server.calls
    assert ("[42,48,55,61,70,76]" in call.prompt, "Peak demand" in call.prompt) == (True, False)


def test_a_coder_model_can_write_the_code(chartloom, tmp_path):
    (tmp_path / "a.png").write_bytes(chart_png())
    code = json.dumps({"xAxis": {"data": NAMES}, "yAxis": {}, "series": [{"type": "bar", "data": [10, 50, 70, 30]}]})
    with ChatServer(lambda call: code if call.body["model"] == "c" else "<answer>East</answer>") as server:
        command = (
            "ask",
            tmp_path / "a.png",
            "Top?",
            "--coder",
            "openai:c",
            "--teacher",
            "openai:t",
            "--format",
            "json",
        )
        printed = json.loads(chartloom(*command, OPENAI_BASE_URL=server.url).stdout)
    assert printed == {"answer": "East", "reasoning": "", "code": code, "code_verified": True}


def test_no_answer_is_made_up(chartloom):
    with ChatServer(lambda call: "Perhaps 3.") as server:
        command = ("ask", EXAMPLES / "transport.pptx", "Most?", "--teacher", "openai:m")
        assert "no chart was found" in chartloom(*command, "--page", 9, status=1, OPENAI_BASE_URL=server.url).stderr
        assert not server.calls
        assert "no clear answer" in chartloom(*command, status=1, OPENAI_BASE_URL=server.url).stderr
