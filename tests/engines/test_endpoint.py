import socket
import time
from base64 import b64decode
from contextlib import ExitStack
from email.utils import formatdate
from io import BytesIO

import pytest
from PIL import Image

from chartloom.engines import EngineConfig, Request, open_engine
from chartloom.errors import SetupError
from chat_server import ChatServer, Fault
from question_sets import chart_png


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setattr("chartloom.engines.endpoint._FIRST_WAIT", 0.01)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-shared")
    with ExitStack() as stack:

        def serve(script, **settings):
            server = stack.enter_context(ChatServer(script))
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
            return server, stack.enter_context(open_engine(EngineConfig(engine="openai:m", **settings)))

        yield serve


def ask(engine, *texts):
    return engine.generate([Request.of(text) for text in texts])


def test_replies_keep_their_order_and_concurrency_is_reached_but_not_passed(serve):
    server, engine = serve(lambda call: time.sleep(0.3 - 0.02 * int(call.prompt)) or call.prompt, concurrency=4)
    replies = ask(engine, *map(str, range(12)))
    assert [reply.text for reply in replies] == list(map(str, range(12)))
    assert (server.most_at_once(), replies[0].prompt_tokens, replies[0].completion_tokens) == (4, 80, 20)


@pytest.mark.parametrize(
    "message",
    [
        {"content": "four", "reasoning_content": "2 + 2"},
        {"content": "four", "reasoning": "2 + 2"},
        {"content": "<think>\n2 + 2\n</think>\n\nfour"},
        {"content": "2 + 2</think>four"},
    ],
)
def test_reasoning_is_set_apart_however_the_server_returns_it(serve, message):
    (reply,) = ask(serve(lambda call: message)[1], "sum")
    assert (reply.reasoning, reply.text, reply.failure) == ("2 + 2", "four", None)


@pytest.mark.parametrize(
    ("said", "failure"),
    [
        (Fault(400, "This model's maximum context length is 4096 tokens"), "too_long"),
        (Fault(413), "too_long"),
        (Fault(400, "odd"), "bad_request"),
        (Fault(400, details={"code": "content_filter"}), "refused"),
        (Fault(500), "error"),
        (b"<html>a proxy's page</html>", "error"),
        (b'{"choices": []}', "error"),
        ({"content": "<think>Let me", "finish_reason": "length"}, "cut_off"),
        ({"content": "So. " + "Wait, let me check. " * 40, "finish_reason": "length"}, "looping"),
        ({"content": None, "refusal": "Not that."}, "refused"),
        ({"content": "", "finish_reason": "content_filter"}, "refused"),
        ("I'm sorry, but I can't help with that.", "refused"),
        ({"content": None}, "empty"),
    ],
)
def test_a_fault_of_one_request_costs_only_that_row_and_says_so(serve, said, failure):
    _, engine = serve(lambda call: said if call.prompt == "bad" else "fine", retries=1)
    bad, good = ask(engine, "bad", "good")
    assert (bad.failure, bool(bad.reason), good.failure, good.text) == (failure, True, None, "fine")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Fault(401, "wrong key sk-shared"), r"key was refused.*wrong key \[key\]"),
        (Fault(404), "no such model"),
        (Fault(429, details={"code": "insufficient_quota"}), "no credit"),
        (Fault(429), "answered 429"),
        (Fault(429, headers={"Retry-After": "86400"}), "left alone for 86,400 s"),
        (Fault(503), "even a trivial request fails"),
        (Fault(400, "temperature is not supported"), "trivial request fails.*temperature"),
    ],
)
def test_a_fault_that_every_request_would_meet_stops_the_engine(serve, fault, message):
    server, engine = serve(lambda call: fault, retries=1, concurrency=2)
    for future in engine.submit([Request.of("any")] * 100):
        with pytest.raises(SetupError, match=message):
            future.result()
    assert len(server.calls) <= 6


def test_an_endpoint_that_dies_later_fails_no_row(serve):
    server, engine = serve(lambda call: "fine" if len(server.calls) < 2 else Fault(502), retries=1)
    assert ask(engine, "first")[0].text == "fine"
    with pytest.raises(SetupError, match="502"):
        ask(engine, "second")


def test_an_endpoint_that_is_not_there_stops_the_engine():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        config = EngineConfig(engine="openai:m", base_url=f"http://127.0.0.1:{closed.getsockname()[1]}", retries=0)
        with open_engine(config) as engine, pytest.raises(SetupError, match="cannot be reached"):
            ask(engine, "any")


@pytest.mark.parametrize("header", [lambda: "1", lambda: formatdate(time.time() + 2, usegmt=True)])
def test_no_request_is_sent_before_retry_after_has_passed(serve, header):
    server, engine = serve(lambda call: "fine" if server.calls[1:] else Fault(429, headers={"Retry-After": header()}))
    (first,) = engine.submit([Request.of("first")])
    while not engine._paused_until:
        time.sleep(0.01)
    assert (ask(engine, "second")[0].text, first.result().text) == ("fine", "fine")
    assert min(call.started for call in server.calls[1:]) - server.calls[0].ended >= 0.95


def test_a_reply_that_never_comes_costs_one_row(serve):
    _, engine = serve(lambda call: time.sleep(3 * (call.prompt == "slow")) or "fine", timeout_seconds=1, retries=0)
    slow, quick = ask(engine, "slow", "quick")
    assert ("timeout_seconds" in slow.reason, slow.may_pass, quick.text) == (True, True, "fine")


def test_the_shared_key_goes_to_no_other_address(serve, monkeypatch):
    shared, engine = serve(lambda call: "fine")
    ask(engine, "any")
    monkeypatch.setenv("OTHER_KEY", "sk-other")
    with ChatServer(lambda call: "fine") as other:
        for variable in (None, "OTHER_KEY"):
            with open_engine(EngineConfig(engine="openai:m", base_url=other.url, api_key_env=variable)) as engine:
                ask(engine, "any")
    assert [call.key for call in shared.calls + other.calls] == ["sk-shared", "none", "sk-other"]


def test_the_limit_is_renamed_for_a_server_that_asks_for_it(serve):
    refusal = Fault(400, details={"param": "max_tokens", "code": "unsupported_parameter"})
    server, engine = serve(lambda call: refusal if "max_tokens" in call.body else "fine", max_tokens=7)
    assert [reply.text for reply in ask(engine, "a", "b")] == ["fine", "fine"]
    assert server.calls[-1].body["max_completion_tokens"] == 7


def test_pictures_are_kept_within_the_limits_and_a_schema_is_passed_on(serve):
    server, engine = serve(lambda call: "not JSON", max_image_pixels=10_000)
    png, schema = chart_png(), {"type": "object"}
    requests = [Request.of("a", [png], json_schema=schema), Request.of("b", [png, png]), Request.of("c", [png[:99]])]
    assert [reply.failure for reply in engine.generate(requests)] == ["malformed", "bad_request", "bad_request"]
    (call,) = server.calls
    sent = b64decode(call.body["messages"][0]["content"][0]["image_url"]["url"].partition(",")[2])
    assert (Image.open(BytesIO(sent)).size, call.body["response_format"]["json_schema"]["schema"]) == (
        (125, 80),
        schema,
    )
