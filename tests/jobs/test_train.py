import json
import shutil
from contextlib import suppress
from dataclasses import replace
from functools import partial

import psutil
import pytest

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.lease import BusyError, Lease
from chartloom.storage.provenance import load_run_info
from chartloom.training.checkpoints import Checkpoint
from chartloom_jobs.runner.cluster import connect
from chartloom_jobs.runner.job import Stage
from chartloom_jobs.train import TrainConfig, train
from paired_rows import write_paired_rows
from run_output import wait_until
from training_rows import BRIEF_GRPO, column, fit_with_stops, metrics_of, row, trained, training, write_rows

TWO_STEPS = {"steps": 2, "batch_size": 2}
SUPERVISED = {"steps": 4, "batch_size": 4, "micro_batch_size": 1, "weight_decay": 0.1}
CASES = {
    "chart2code": SUPERVISED | {"model": "tiny/smolvlm", "lora": {"rank": 3}, "gradient_checkpointing": True},
    "reasoner-sft": SUPERVISED | {"model": "tiny/qwen3_vl", "gradient_checkpointing": True},
    "simvec": SUPERVISED,
    "reasoner-grpo": {"stages": {"sft": {"skip": True}, "grpo": {"steps": 3}}, "batch_size": 2, "completions": 4}
    | {"max_completion_tokens": 48},
    "chart2code-grpo": BRIEF_GRPO,
    "charluma": {"stages": {name: {"steps": 3} for name in ("align", "warmup", "joint")}},
    "chartadapter": {"stages": {name: {"steps": 3} for name in ("align", "adapter", "joint")}},
}


@pytest.fixture
def config(tmp_path):
    data = write_rows(tmp_path / "data")
    values = {"recipe": "reasoner-sft", "preset": "tiny", "data": data, "out": str(tmp_path / "out"), "ray": False}
    return lambda **changes: TrainConfig(**values | {"settings": TWO_STEPS} | changes)


@pytest.fixture(scope="module")
def on_two_workers(ray_cluster, tmp_path_factory):
    """Every recipe on one pair of workers. Each stops after every other step, and goes on under the other ZeRO."""
    from chartloom_jobs.runner.gang import run_gang

    folder = tmp_path_factory.mktemp("zero")
    data = dict.fromkeys(CASES, write_rows(folder / "rows"))
    data |= {recipe: write_paired_rows(recipe, folder / f"{recipe}-rows") for recipe in ("charluma", "chartadapter")}
    # A model that guesses gets unequal rewards, without which GRPO has no gradient to compare.
    guesses = write_rows(folder / "guesses", [row("red", reasoning="a b c", answer=n) for n in "12"])
    data["reasoner-grpo"] = write_rows(folder / "asked", [row(colour, answer="1") for colour in ("red", "tan")])
    trained("reasoner-sft", guesses, folder / "guesser", steps=70, batch_size=2, learning_rate=1e-2)
    cases = CASES | {"reasoner-grpo": CASES["reasoner-grpo"] | {"model": str(folder / "guesser/model")}}
    runs = [training(recipe, data[recipe], folder / recipe, **changes) for recipe, changes in cases.items()]
    half = training("reasoner-sft", folder / "rows", folder / "half", **SUPERVISED, precision="bfloat16")
    work = partial(fit_with_stops, [*runs, half], [replace(half, out=str(folder / "half-unbroken"))])
    with connect() as cluster:
        run_gang(work, Stage("train", workers=2), cluster, print, pytest.fail, lambda: None)
    return folder, data, cases


@pytest.mark.parametrize("recipe", CASES)
def test_zero_2_and_3_give_the_losses_of_one_process_that_never_stopped(recipe, on_two_workers, tmp_path):
    folder, data, cases = on_two_workers
    alone, together = trained(recipe, data[recipe], tmp_path, **cases[recipe]), metrics_of(folder / recipe)
    for name in ("step", "loss", "grad_norm", "validation_loss", "completion_tokens"):
        assert column(together, name) == pytest.approx(column(alone, name), rel=1e-3, abs=1e-5), name
    assert any(column(together, "grad_norm"))
    assert (folder / recipe / "model/model.safetensors").exists()


def test_zero_in_bfloat16_goes_on_from_its_float32_weights(on_two_workers):
    stopped, unbroken = (metrics_of(on_two_workers[0] / name) for name in ("half", "half-unbroken"))
    assert column(stopped, "loss") == pytest.approx(column(unbroken, "loss"), rel=1e-3)


def test_a_run_outlives_a_lost_worker_and_a_killed_driver_and_ends_on_fewer_workers(chartloom, bucket, tmp_path):
    data, out = write_rows(f"{bucket}/data"), locate(bucket) / "out"
    command = ["train", "reasoner-sft", "--preset=tiny", "--data", data, "--out", out, "--set=checkpoint_steps=2"]
    command += ["--set=steps=60", "--set=batch_size=2", "--set=learning_rate=1e-3", "--set=zero=3"]
    driver = chartloom.start(*command, "--workers=2")

    def step():
        assert driver.poll() is None, driver.communicate()
        return max((saved.step for saved in Checkpoint.load(out).stages.values()), default=0)

    def workers():
        found = []
        for process in psutil.Process(driver.pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [process] * ("RayTrainWorker" in process.cmdline()[0])
        return found

    wait_until(step, 300)
    (lost, _), reached = workers(), step()
    lost.kill()
    wait_until(lambda: step() > reached + 2, 300)
    survivors = workers()
    driver.kill()
    assert "A worker failed, so all start again from the last checkpoint" in driver.communicate()[1]
    assert not psutil.wait_procs(survivors, timeout=60)[1]
    assert "train: 60 steps on 4 examples, 2 for validation" in chartloom(*command, "--no-ray").stdout
    info = load_run_info(out)
    assert (info.state, [attempt.workers for attempt in info.attempts]) == ("finished", [2, 1])
    assert info.attempts[-1].worked < 60 - reached
    unbroken = trained("reasoner-sft", data, tmp_path, steps=60, batch_size=2, learning_rate=1e-3)
    assert column(metrics_of(out), "loss") == pytest.approx(column(unbroken, "loss"), rel=1e-3)


def test_a_finished_run_is_left_alone_and_other_settings_or_data_never_mix_with_it(config, tmp_path):
    model = tmp_path / "out/model/model.safetensors"
    first, weights = train(config()), model.read_bytes()
    moved = shutil.copytree(tmp_path / "data", tmp_path / "moved")
    again = train(config(data=str(moved), settings=TWO_STEPS | {"micro_batch_size": 1}))
    assert (again.attempts[-1].worked, again.counts) == (0, first.counts)
    with pytest.raises(SetupError, match=r"steps was 2 and is now 3.*--redo"):
        train(config(settings=TWO_STEPS | {"steps": 3}))
    write_rows(moved, [row("red")])
    with pytest.raises(SetupError, match=r"stages\.train\.data was"):
        train(config(data=str(moved)))
    with pytest.raises(SetupError, match="replace the model that it starts from"):
        train(config(model=str(model.parent), redo=True))
    assert model.read_bytes() == weights
    assert train(config(data=str(moved), redo=True)).attempts[-1].worked == len(metrics_of(tmp_path / "out")) == 2
    assert model.read_bytes() != weights
    assert json.loads((tmp_path / "out/run.json").read_text())["models"] == {"model": "tiny/qwen2_5_vl"}


def test_a_misspelt_model_needs_no_redo(config):
    with pytest.raises(SetupError, match="there is no tiny `qwen`"):
        train(config(model="tiny/qwen"))
    assert train(config()).state == "finished"


def test_other_peoples_files_and_a_live_run_are_not_touched(config, tmp_path):
    (locate(tmp_path) / "out/model/notes.txt").write_bytes(b"mine")
    with pytest.raises(SetupError, match="in the way"):
        train(config(redo=True))
    with Lease(locate(tmp_path) / "busy", seconds=1), pytest.raises(BusyError):
        train(config(out=str(tmp_path / "busy")))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"recipe": "sft"}, "there is no recipe `sft`; the recipes are chart2code"),
        ({"settings": {"learning_rat": 1}}, "did you mean `learning_rate`"),
        ({"settings": {"zero": 1}}, "`zero`: Input should be 2 or 3"),
        ({"workers": 3, "ray": True}, "set `workers` to one of 1, 2"),
        ({"workers": 2}, "several workers need Ray"),
        ({"recipe": "reasoner-grpo", "preset": "paper"}, "`model` is missing"),
    ],
)
def test_a_config_that_cannot_work_is_refused_before_anything_starts(changes, message, config):
    with pytest.raises(SetupError, match=message):
        config(**changes)
