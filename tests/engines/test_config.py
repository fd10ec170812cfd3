import pytest

from chartloom.engines import EngineConfig, check_engine
from chartloom.errors import SetupError


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("gpt-5", "an engine is vllm:MODEL"),
        ("openai:", "an engine is vllm:MODEL"),
        ({"engine": "openai:m", "tensor_parallel": 2}, "of vllm engines only"),
        ({"engine": "vllm:m", "tensor_parallel": 4, "gpus": 2}, "must be the same number"),
        ({"engine": "openai:m", "base_url": "localhost:8000"}, "http://"),
    ],
)
def test_settings_that_cannot_work_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        EngineConfig.model_validate(given)


def test_where_and_how_fast_a_model_runs_is_no_part_of_its_results():
    plain = EngineConfig(engine="vllm:s3://models/a").settings("teacher")
    assert EngineConfig(engine="vllm:s3://models/a", replicas=2, tensor_parallel=4).settings("teacher") == plain
    assert EngineConfig(engine="vllm:s3://models/a", lora="b").settings("teacher") != plain


@pytest.mark.parametrize(("kind", "extra"), [("vllm", "vllm"), ("transformers", "models")])
def test_a_missing_extra_is_named(monkeypatch, kind, extra):
    monkeypatch.setattr("chartloom.engines.opening.find_spec", lambda module: None)
    with pytest.raises(SetupError, match=f"install the `{extra}` extra"):
        check_engine(EngineConfig(engine=f"{kind}:m"))


def test_nothing_is_sent_to_openai_unless_the_user_has_a_key_for_it(monkeypatch):
    for variable in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(variable, raising=False)
    with pytest.raises(SetupError, match="set OPENAI_BASE_URL"):
        check_engine(EngineConfig(engine="openai:m"))
