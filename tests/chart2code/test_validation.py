import json
from functools import cache, partial

import pytest

from chartloom.chart2code import Coder, Subject, validate
from chartloom.chart2code.validation import validate_data
from chartloom.engines import EngineConfig, open_engine
from chat_server import ChatServer
from rendered_charts import VALUES, bars, drawn, fenced, renderer

WRONG = bars([31, 64, 22, 73])


@cache
def subject():
    return Subject.of(drawn(bars()).png)


@pytest.mark.parametrize(
    ("code", "failed", "answer"),
    [
        (fenced(bars()), None, "agrees"),
        (f"option = {json.dumps(bars([0] * 4))}; option.series[0].data = {VALUES}.map(v => v + 0.4)", None, "agrees"),
        ("It shows sales by region.", "parse", "cannot judge"),
        ('{"series": [{"type": "bar", "data": [31, 54', "parse", "cannot judge"),
        ('{"series": [{"type": "bar", "data": [1]}]}', "render", "cannot judge"),
        (fenced(bars([])), "blank", "cannot judge"),
        (fenced(WRONG), "verify", "disagrees"),
        ('{"series": [{"type": "funnel", "data": [3, 2]}]}', None, "cannot judge"),
    ],
)
def test_code_fails_at_the_first_check_that_it_does_not_meet(code, failed, answer):
    result = validate(code, subject().readings, renderer())
    assert (result.failed, result.verdict.answer) == (failed, answer)
    assert bool(result.reason) == (answer != "agrees")


def test_code_for_a_picture_that_could_not_be_measured_passes_unjudged():
    result = validate(fenced(WRONG), [], renderer())
    assert (result.passed, result.verdict.answer) == (True, "cannot judge")


def test_only_json_gives_its_table_without_a_browser():
    script = f"option = {json.dumps(bars())}"
    assert validate_data(fenced(bars()), [], None).chart == validate_data(script, [], renderer()).chart != None  # noqa: E711
    assert "not JSON" in validate_data(script, [], None).reason


def transcribed(replies, retries):
    said = iter(replies)
    with (
        ChatServer(lambda _: next(said)) as server,
        open_engine(EngineConfig(engine="openai:m", base_url=server.url)) as engine,
    ):
        (transcript,) = Coder(engine, partial(validate, renderer=renderer()), retries).transcribe([subject()])
    return transcript, server.calls


def test_a_retry_is_shown_its_mistake_but_not_the_measured_value():
    transcript, calls = transcribed([fenced(WRONG), fenced(bars()), "unused"], retries=5)
    assert (transcript.validation.verdict.answer, len(calls), transcript.completion_tokens) == ("agrees", 2, 40)
    assert "South: 64" in calls[1].prompt
    assert "54" not in calls[1].prompt


def test_when_retries_run_out_the_attempt_that_got_furthest_is_kept():
    transcript, calls = transcribed([fenced(WRONG), {"content": "{", "finish_reason": "length"}, "Sorry"], retries=2)
    assert (transcript.validation.failed, json.loads(transcript.validation.code), len(calls)) == ("verify", WRONG, 3)


def test_a_picture_without_a_chart_is_not_asked_about_again():
    transcript, calls = transcribed(["NO CHART.", "unused"], retries=2)
    assert (transcript.validation.failed, len(calls)) == ("model", 1)
