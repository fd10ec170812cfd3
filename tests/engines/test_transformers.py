"""Real models, on the CPU."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from chartloom.engines import EngineConfig, Message, Request, open_engine
from chartloom.engines.weights import fetched
from chartloom.errors import SetupError
from chartloom.storage import locate
from question_sets import chart_png
from run_output import wait_until
from small_models import TEXT, VISION, model_folder

CAPITAL = "What is the capital of France?"


def local(model, **settings):
    return open_engine(EngineConfig(engine=f"transformers:{model}", max_tokens=12, **settings))


@pytest.fixture(scope="module")
def engine():
    with local(model_folder(TEXT), context_tokens=256) as engine:
        yield engine


def test_each_row_of_a_batch_ends_in_its_own_way(engine):
    requests = [Request.of("word " * 300), Request.of(CAPITAL), Request.of("Tell a long story.", max_tokens=5)]
    long, plain, cut = engine.generate(requests)
    assert (long.failure, "context holds 256" in long.reason) == ("too_long", True)
    assert ("Paris" in plain.text, plain.failure, plain.prompt_tokens, plain.completion_tokens) == (True, None, 37, 8)
    assert (cut.failure, cut.completion_tokens) == ("cut_off", 5)


def test_a_drawn_reply_depends_on_its_seed_and_not_on_its_batch(engine):
    first, second = (Request.of("Invent a name.", temperature=1.2, seed=seed, max_tokens=8) for seed in (1, 2))
    (alone,) = engine.generate([first])
    _, together, other = engine.generate([Request.of(CAPITAL), first, second])
    assert alone.text == together.text != other.text


def test_a_model_that_stops_without_the_final_tags_is_made_to_fill_them_in(engine):
    (reply,) = engine.generate(
        [Request.of("What is the capital of Italy?", max_tokens=30, final_tags=("<answer>", "</answer>"))]
    )
    assert re.fullmatch(r"[^<]+\n<answer>[^<\n]+</answer>", reply.text)


def test_a_real_loop_is_stopped_long_before_the_limit(engine):
    turns = [Message("user", "Sing."), Message("assistant", "the cat sat and " * 20), Message("user", "Sing.")]
    (reply,) = engine.generate([Request(turns, max_tokens=120)])
    assert (reply.failure, reply.completion_tokens < 100) == ("looping", True)


def test_a_row_that_breaks_the_model_costs_one_row(engine, monkeypatch):
    model = engine._decoder._model
    generate = model.generate

    def short_of_memory(**inputs):
        if inputs["input_ids"].shape[1] > 60:
            raise RuntimeError("out of memory")
        return generate(**inputs)

    monkeypatch.setattr(model, "generate", short_of_memory)
    large, small = engine.generate([Request.of("word " * 60), Request.of(CAPITAL)])
    assert (large.reason, "Paris" in small.text) == ("the model failed: out of memory", True)


def test_a_vision_model_reads_pictures_and_text_cannot_pose_as_one():
    with local(model_folder(VISION), options={"do_image_splitting": False}) as engine:
        question = "What is the title of this chart? <image>"
        seen, broken = engine.generate([Request.of(question, [chart_png(title="Rainfall")]), Request.of("a", [b"?"])])
    assert ("rainfall" in seen.text.lower(), seen.prompt_tokens > 64, broken.failure) == (True, True, "bad_request")


def test_a_model_that_cannot_do_the_work_is_a_fault_of_the_set_up(tmp_path):
    with pytest.raises(SetupError, match="could not be loaded"):
        local(tmp_path)
    with local(model_folder(TEXT)) as engine, pytest.raises(SetupError, match="takes no pictures"):
        engine.generate([Request.of("a", [chart_png()])])


def test_an_adapter_in_s3_is_fetched_once_and_changes_the_replies(engine, bucket, tmp_path, monkeypatch):
    import peft
    import torch
    import transformers

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    torch.manual_seed(0)
    base = transformers.AutoModelForCausalLM.from_pretrained(model_folder(TEXT))
    config = peft.LoraConfig(r=2, lora_alpha=64, target_modules=["v_proj"], init_lora_weights=False)
    peft.get_peft_model(base, config).save_pretrained(tmp_path / "adapter", save_embedding_layers=False)
    for file in (tmp_path / "adapter").iterdir():
        (locate(bucket) / "adapter" / file.name).write_bytes(file.read_bytes())
    with local(model_folder(TEXT), lora=f"{bucket}/adapter") as adapted:
        assert adapted.generate([Request.of(CAPITAL)])[0].text != engine.generate([Request.of(CAPITAL)])[0].text
    (copy,) = (tmp_path / "cache").glob("chartloom/models/*/adapter_config.json")
    assert Path(fetched(f"{bucket}/adapter")) == copy.parent
    (locate(bucket) / "adapter" / "README.md").write_bytes(b"trained again")
    assert Path(fetched(f"{bucket}/adapter")) != copy.parent


def test_the_openai_engine_agrees_with_a_real_server(engine, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--device", "cpu", "--dtype", "float32"]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], env=environment) as server:
        try:
            wait_until(lambda: server.poll() is not None or _listens(port))
            url = f"http://127.0.0.1:{port}/v1"
            config = EngineConfig(engine=f"openai:{model_folder(TEXT)}", base_url=url, temperature=0, max_tokens=12)
            with open_engine(config) as remote:
                plain, cut = remote.generate([Request.of(CAPITAL), Request.of("Tell a long story.", max_tokens=5)])
        finally:
            server.kill()
    assert (plain, cut.failure) == (engine.generate([Request.of(CAPITAL)])[0], "cut_off")


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
