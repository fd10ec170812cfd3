import json
import re

from chartloom.engines import EngineConfig, open_engine
from chartloom.rendering.renderer import Sized
from chartloom.synthesis.sampler import Sampler
from chartloom.synthesis.writing import Writer
from chat_server import ChatServer
from rendered_charts import LABELS, VALUES, bars, fenced, renderer

SAMPLER = Sampler(0, ["column"])


def written(*replies):
    script = iter(replies)

    def answer(call):
        reply = next(script)
        return reply(call) if callable(reply) else reply

    with ChatServer(answer) as server:
        with open_engine(EngineConfig(engine="openai:m", base_url=server.url, retries=0)) as engine:
            made = Writer(engine, renderer(), SAMPLER, len(replies)).write(0)
        return made, [call.prompt for call in server.calls]


def test_a_written_chart_loses_what_its_picture_does_not_show():
    option = bars(tooltip={"trigger": "axis"}, animationDuration=900)
    option["series"][0]["emphasis"] = {"focus": "series"}
    made, (prompt,) = written(fenced(option))
    (row,) = made.samples
    assert json.loads(row["code"]) == bars()
    assert [(cell["x"], cell["y"]) for cell in row["table"]] == list(zip(LABELS, VALUES, strict=True))
    assert f"Topic: {row['topic']}" in prompt and '"type":"bar"' in prompt
    assert (made.calls, made.tokens) == (1, 100)


def test_the_picture_is_that_of_the_stored_code_where_a_function_was_dropped():
    code = json.dumps(bars())[:-1] + ', yAxis: {axisLabel: {formatter: value => value + " hidden"}}}'
    (row,) = written(code)[0].samples
    again = renderer().render(Sized(row["code"], row["width"], row["height"]))
    assert "hidden" not in row["code"]
    assert again.png == row["image"]["bytes"]


def test_each_fault_goes_back_to_the_model_until_a_chart_passes():
    def the_template(call):
        return re.search(r"```json\n.*?```", call.body["messages"][0]["content"], re.DOTALL)[0]

    pie = {"series": [{"type": "pie", "data": VALUES}]}
    made, prompts = written("", "Sorry!", fenced(pie), the_template, fenced(bars([])), fenced(bars()))
    assert [row["rule"] for row in made.rejected] == ["no reply", "render", "other type", "copied", "empty series"]
    assert "its series are pie, where bar was asked for" in prompts[3]
    assert len(made.samples) == 1
