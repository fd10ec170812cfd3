"""The whole loop on real parts: tiny models, Ray and MinIO."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image
from typer.testing import CliRunner

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.listing import files_version
from chartloom.storage.pointer import Pointer
from chartloom.synthesis.dataset import image_cell
from chartloom_jobs.cli import app
from chartloom_jobs.retrain import retrain
from chartloom_jobs.retrain.config import RetrainConfig
from chartloom_jobs.runner.config import load_config
from evaluations import write_samples
from question_sets import chart_png, write_manifest

TRUE = {"Low?": "1", "Which is the highest?": "7"}


def questions(folder, answers, split, seed):
    """Twelve pictures of noise, each with every question."""
    rows = []
    for pixels in np.random.default_rng(seed).integers(0, 255, (12, 4, 4, 3), np.uint8):
        Image.fromarray(pixels).resize((56, 56), Image.Resampling.NEAREST).save(file := BytesIO(), "PNG")
        same = {"image": image_cell(file.getvalue()), "reasoning": "So", "split": split}
        rows += (same | {"question": question, "answer": answer} for question, answer in answers.items())
    return str(write_samples(folder, rows))


def settings(root, name, answers, base):
    return {
        "out": str(root / name),
        "pointer": str(root / "pointer"),
        "train": {
            "recipe": "reasoner-sft",
            "preset": "tiny",
            "model": str(base),
            "data": questions(root / f"data-{name}", answers, "train", seed=1),
            "settings": {"steps": 120, "batch_size": 4, "report_to": []},
            "ray": False,
        },
        "evaluate": {
            "benchmark": questions(root / "held-out", TRUE, "test", seed=2),
            "engine": {"max_tokens": 48, "concurrency": 24},
        },
    }


def command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_the_better_of_two_models_at_once_is_promoted_and_the_worse_is_not(bucket, ray_cluster, tmp_path, monkeypatch):
    from chartloom.training.tiny import save_tiny

    save_tiny("qwen2_5_vl", base := tmp_path / "base")
    root, pointer = locate(bucket), Pointer(f"{bucket}/pointer")
    worse, better = settings(root, "worse", TRUE | {"Low?": "4"}, base), settings(root, "better", TRUE, base)
    (root / "summaries/a.png").write_bytes(chart_png())
    source = write_manifest(root / "summaries", [{"image": "a.png", "summary": "The East sells most."}])
    better["build"] = [{"job": "corpus summaries", "source": source, "out": f"{bucket}/corpus"}]
    (file := tmp_path / "better.yaml").write_text(yaml.safe_dump(better))
    assert command("retrain", "--config", file, "--check") == "due\n"

    def promote_after_the_rival(*given, **named):
        """The worse model has beaten the base, and is about to be promoted, when the other run gets there first."""
        monkeypatch.undo()
        assert command("retrain", "--config", file).startswith("## Promoted")
        return Pointer.promote(*given, **named)

    monkeypatch.setattr(Pointer, "promote", promote_after_the_rival)
    decision, record = retrain(RetrainConfig(**worse))
    (revision,) = pointer.history()
    assert revision.model.startswith(f"{bucket}/better/candidates/") and revision.replaced == str(base)
    assert (decision.outcome, decision.incumbent) == ("rejected", revision.model)
    assert decision.comparison.gain("accuracy") == -50
    assert json.loads((record / "decision.json").read_bytes())["outcome"] == "rejected"

    made = [root / "better/evaluations", locate(revision.model), root / "corpus/samples"]
    version = files_version(made)
    assert command("retrain", "--config", file, "--check") == "up to date\n"
    assert "the candidate is the current model" in command("retrain", "--config", file)
    assert files_version(made) == version

    assert f"the current model is {base}" in command("models", "rollback", f"{bucket}/pointer")
    assert "was rolled back" in command("retrain", "--config", file)
    assert [line[:5] for line in command("models", "list", f"{bucket}/pointer").splitlines()] == ["    1", "*   2"]

    write_manifest(root / "summaries", [{"image": "a.png", "summary": "The North sells least."}])
    assert command("retrain", "--config", file, "--check") == "due\n"


def test_overlap_is_refused_before_anything_is_trained(tmp_path):
    config = settings(locate(tmp_path), "run", TRUE, "hub/base")
    questions(config["train"]["data"], TRUE, "train", seed=2)
    with pytest.raises(SetupError, match="overlaps the held-out set in 24 of its rows"):
        retrain(RetrainConfig(**config))
    assert not (tmp_path / "run/candidates").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"build": [{"job": "synthesize-chart2code", "cuont": 5, "out": "x"}]}, "step 1 of `build`: .* mean `count`"),
        ({"build": [{"job": "train"}]}, "must name one that makes data"),
        ({"evaluate": {"benchmark": "x", "engine": {"replica": 2}}}, "did you mean `replicas`"),
        ({"gate": {"guards": ["speed"]}}, "there is no figure `speed`"),
    ],
)
def test_a_slip_in_any_step_of_the_example_is_told_at_once(change, message):
    example = str(Path(__file__).parents[2] / "docs/retrain.yaml")
    assert load_config(RetrainConfig, example).builds()
    with pytest.raises(SetupError, match=message):
        load_config(RetrainConfig, example, **change)
