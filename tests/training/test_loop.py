import json

import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import AutoModelForImageTextToText

from chartloom.chart2code.coder import prompt
from chartloom.engines import EngineConfig, Request, open_engine
from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.training import checkpoints
from chartloom.training.loop import fit
from chartloom.training.presets import RECIPES, load_settings, open_recipe
from chartloom.training.stepping import rate_at
from chartloom.training.tiny import save_tiny
from training_rows import COLOURS, QUESTION, column, metrics_of, picture, row, trained, training, write_rows


class KilledError(Exception):
    pass


def kill_at(step):
    def watch(progress):
        if progress.step == step:
            raise KilledError

    return watch


@pytest.fixture
def data(tmp_path):
    return write_rows(tmp_path / "data")


@pytest.mark.parametrize("recipe", RECIPES)
def test_both_presets_are_valid(recipe):
    assert load_settings(recipe, "tiny").models()["model"].startswith("tiny/")
    assert load_settings(recipe, "paper", model="ours/model").planned_stages()


@pytest.mark.parametrize(
    ("recipe", "changes", "question", "reply"),
    [
        ("chart2code", {"model": "tiny/smolvlm"}, prompt("transcribe"), '```json\n{{"color":"{}"}}\n```'),
        ("reasoner-sft", {}, QUESTION, "<answer>{}</answer>"),
        ("simvec", {"setting": "answer_only"}, QUESTION, "{}"),
    ],
    ids=["chart2code", "reasoner-sft", "simvec"],
)
def test_a_tiny_model_learns_to_tell_the_pictures_apart_in_the_engine(recipe, changes, question, reply, tmp_path):
    data = write_rows(tmp_path / "data", [row(colour) for colour in COLOURS[:2]])
    metrics = trained(recipe, data, tmp_path / "out", steps=90, batch_size=2, learning_rate=1e-2, **changes)
    assert metrics[-1]["loss"] < metrics[0]["loss"] / 20
    assert metrics[-1]["vision_cache_hits"] == 178 / 180
    with open_engine(EngineConfig(engine=f"transformers:{tmp_path}/out/model", max_tokens=80)) as engine:
        replies = engine.generate([Request.of(question, [picture(colour)]) for colour in COLOURS[:2]])
    assert [each.text for each in replies] == [reply.format(colour) for colour in COLOURS[:2]]
    assert json.loads((tmp_path / "out/model/training.json").read_text())["recipe"] == recipe
    assert "| Training examples | 2 |" in (tmp_path / "out/model/README.md").read_text()


@pytest.mark.parametrize("lora", [None, {"rank": 2}])
@pytest.mark.parametrize("family", ["qwen3_vl", "smolvlm"])
def test_exactly_the_language_model_changes(family, lora, data, tmp_path):
    save_tiny(family, tmp_path / "base")
    AutoModelForImageTextToText.from_pretrained(tmp_path / "base").save_pretrained(tmp_path / "base")  # as on the hub
    trained("reasoner-sft", data, tmp_path / "out", model=str(tmp_path / "base"), lora=lora, steps=2, batch_size=2)
    before, after = (load_file(tmp_path / folder / "model.safetensors") for folder in ("base", "out/model"))
    assert before.keys() == after.keys()
    language = {name for name in before if not any(part in name for part in ("visual", "vision", "connector"))}
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert changed == ({name for name in language if name.endswith("_proj.weight")} if lora else language)


@pytest.mark.parametrize("setting", ["answer_only", "with_steps", "simvec_and_steps"])
def test_each_simvec_setting_teaches_its_own_reply(setting):
    recipe = open_recipe("simvec", load_settings("simvec", "tiny", setting=setting))
    assert recipe.exchanges(row("red")) == [(QUESTION, row("red")["questions"][0][setting])]


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_killed_run_goes_on_with_the_same_losses(precision, folder, data, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "_SHARD_PARAMETERS", 1000)
    stages = {"train": {"steps": 3}, "again": {"steps": 4}}
    changes = {"stages": stages, "batch_size": 2, "precision": precision, "lora": {"rank": 2, "dropout": 0.3}}
    unbroken = trained("reasoner-sft", data, tmp_path / "unbroken", **changes)
    run = training("reasoner-sft", data, folder, checkpoint_steps=2, **changes)
    for step in (3, 6):
        with pytest.raises(KilledError):
            fit(run, kill_at(step))
    steps = []
    fit(run, lambda progress: steps.append(progress.step))
    assert steps == [6, 7]
    for name in ("step", "loss", "grad_norm", "learning_rate", "validation_loss"):
        assert column(metrics_of(folder), name) == column(unbroken, name)
    weights = [(place / "model/model.safetensors").read_bytes() for place in (folder, locate(tmp_path) / "unbroken")]
    assert weights[0] == weights[1]
    assert not [entry for entry in (folder / "checkpoints").walk() if "exp_avg" in entry.location.name]


def test_the_size_of_a_pass_and_the_cache_change_no_loss(data, tmp_path):
    plain = trained("reasoner-sft", data, tmp_path / "a", steps=3, batch_size=4, micro_batch_size=4)
    frugal = {"micro_batch_size": 1, "vision_cache_gb": 0, "gradient_checkpointing": True}
    other = trained("reasoner-sft", data, tmp_path / "b", steps=3, batch_size=4, **frugal)
    assert column(other, "loss") == pytest.approx(column(plain, "loss"), rel=1e-5)
    assert (other[-1]["vision_cache_hits"], plain[-1]["vision_cache_hits"] > 0.5) == (0, True)


def test_tensorboard_has_each_step_once_after_a_stop(data, tmp_path):
    run = training("reasoner-sft", data, tmp_path, steps=4, batch_size=2, report_to=["tensorboard"])
    assert not fit(run, lambda progress: progress.step == 2).is_finished
    assert not (tmp_path / "model").exists()
    fit(run)
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("train/loss")
    assert [event.step for event in events] == [1, 2, 3, 4]
    assert [event.value for event in events] == pytest.approx(column(metrics_of(tmp_path), "loss"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learning_rate": 1e30}, "diverged at step"),
        ({"stages": {"train": {"trainable": ["model.visual.*"]}}}, "trains nothing"),
        ({"report_to": ["swanlab"]}, "swanlab, which is not installed"),
        ({"max_length": 10}, r"no example is left to train on \(6 longer than max_length\)"),
    ],
)
def test_a_run_that_cannot_learn_says_why_and_exports_nothing(changes, message, data, tmp_path):
    with pytest.raises(SetupError, match=message):
        trained("reasoner-sft", data, tmp_path / "out", steps=4, batch_size=2, **changes)
    assert not (tmp_path / "out/model").exists()


def test_the_rate_rises_and_then_falls_along_a_cosine():
    settings = load_settings("chart2code", warmup=0.2)
    rates = [rate_at(step, 10, 2.0, settings) for step in range(1, 11)]
    assert rates[:3] == [1, 2, 2]
    assert (rates[6], rates[9]) == pytest.approx((1, 0.07612), abs=1e-5)
