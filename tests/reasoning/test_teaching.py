import pytest

from chartloom.engines import EngineConfig, open_engine
from chartloom.reasoning.code_talk import code_talk_in
from chartloom.reasoning.teaching import Exercise, Teaching, teach
from chartloom.reasoning.traces import Trace
from chat_server import ChatServer

CODE = '{"xAxis":{"data":["A","B"]},"series":[{"type":"bar","itemStyle":{"color":"#1f77b4"},"data":[3,4]}]}'
SUM = Exercise(CODE, "What is the sum {of both}?", "7.00")
RIGHT, WRONG = "3 + 4 = 7.\n\n**Final answer:** <answer>7</answer>", "I guess. <answer>8</answer>"
TALK = "series[0].data has 3 and 4. <answer>7</answer>"


def lesson_of(*replies, exercise=SUM, **teaching):
    script = iter(replies)
    with (
        ChatServer(lambda call: next(script)) as server,
        open_engine(EngineConfig(engine="openai:m", base_url=server.url, temperature=0)) as engine,
    ):
        (lesson,) = teach(engine, [exercise], Teaching(**teaching))
    assert len(server.calls) == len(lesson.replies) == len(replies)
    return lesson, server.calls


def test_the_teacher_gets_the_code_first_and_never_the_answer():
    lesson, calls = lesson_of(WRONG, RIGHT, attempts=3)
    assert (lesson.result, lesson.attempts) == (Trace("3 + 4 = 7.", "7"), 2)
    assert calls[0].prompt == calls[1].prompt
    assert calls[0].prompt.index(CODE) < calls[0].prompt.index(SUM.question)
    assert "7.00" not in str([call.body for call in calls])
    assert [call.body["temperature"] for call in calls] == [0, 0.7]


def test_a_choice_is_never_asked_twice():
    lesson, _ = lesson_of("Hm. <answer>No</answer>", exercise=Exercise(CODE, "Is B higher?", "Yes", True), attempts=5)
    assert lesson.result.stage == "answer"


def test_a_reasoning_models_thoughts_are_the_trace():
    lesson, _ = lesson_of({"reasoning_content": "Add them: <answer>7</answer>?", "content": "<answer>7</answer>"})
    assert lesson.result.completion == "<think>\nAdd them: 7?\n</think>\n<answer>7</answer>"


@pytest.mark.parametrize(
    ("reply", "stage", "reason"),
    [
        (WRONG, "answer", "said '8'"),
        ("It is 7.", "trace", "has no <answer>"),
        ("So <answer>7", "trace", "has no <answer>"),
        ("<answer>7</answer>", "trace", "no reasoning"),
        ("7.0 <answer>7</answer>", "trace", "no reasoning"),
        ("Answer: 8 <answer>7</answer>", "trace", "no reasoning"),
        ("So <answer>8</answer> or <answer>7</answer>", "trace", "several answers"),
        ("So <answer>7</answer> but no, it is 8", "trace", "goes on"),
        ("Let me check this again. Yes. " * 6 + RIGHT, "trace", "looping"),
        ({"content": RIGHT, "finish_reason": "length"}, "trace", "cut off"),
        ({"refusal": "No."}, "teacher", "refused"),
    ],
)
def test_a_bad_trace_is_dropped_with_its_stage_and_reason(reply, stage, reason):
    lesson, _ = lesson_of(reply)
    assert (lesson.result.stage, reason in lesson.result.reason) == (stage, True)


def test_plain_talk_of_the_code_is_reworded_without_a_call():
    lesson, _ = lesson_of("The ECharts code shows 3 and 4. <answer>7</answer>")
    assert (lesson.result.reasoning, lesson.is_rewritten) == ("The chart shows 3 and 4.", True)


def test_other_talk_is_rewritten_by_the_teacher_and_checked_again():
    lesson, _ = lesson_of(TALK, "<think>I must hide the code.</think>The bars are 3 and 4. <answer>7</answer>")
    assert (lesson.result.reasoning, lesson.is_rewritten) == ("The bars are 3 and 4.", True)
    assert [lesson_of(TALK, again)[0].result.stage for again in (TALK, WRONG)] == ["code_talk", "code_talk"]


def test_talk_can_be_dropped_or_kept_instead():
    assert lesson_of(TALK, code_talk="drop")[0].result.stage == "code_talk"
    assert lesson_of(TALK, code_talk="keep")[0].result.reasoning == "series[0].data has 3 and 4."


@pytest.mark.parametrize("talk", ["the xAxis lists", "its colour is #1f77b4", 'under "data": 3', "the data array"])
def test_parts_of_the_code_count_as_talk_of_it(talk):
    assert code_talk_in(talk, SUM.question, CODE)


def test_a_chart_may_be_about_code_and_its_axes_may_be_named():
    assert not code_talk_in("The x-axis has two series of data.", SUM.question, CODE)
    assert not code_talk_in("JavaScript is highest.", "Which leads?", '{"xAxis":{"data":["JavaScript","C"]}}')
