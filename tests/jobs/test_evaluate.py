import json

import pytest
import yaml
from typer.testing import CliRunner

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom_jobs.cli import app
from chat_server import ChatServer, Fault
from question_sets import chart_png, write_manifest
from run_output import rows_of
from small_models import VISION, model_folder

pytestmark = pytest.mark.usefixtures("ray_cluster")


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_a_real_model_is_scored_and_compared_with_one_whose_server_failed_once(tmp_path):
    (tmp_path / "bars.png").write_bytes(chart_png())
    (tmp_path / "pie.png").write_bytes(chart_png(kind="pie"))
    rows = [("bars.png", "What is the title?", "Sales"), ("pie.png", "How many slices are there?", "4")]
    manifest, config = write_manifest(locate(tmp_path), rows), tmp_path / "config.yaml"

    def evaluate(model, out, *flags):
        config.write_text(yaml.safe_dump({"model": model}))
        return command("evaluate", manifest, "--config", config, "--out", tmp_path / out, *flags)

    real = {
        "engine": f"transformers:{model_folder(VISION)}",
        "max_tokens": 12,
        "options": {"do_image_splitting": False},
    }
    assert "| accuracy " in evaluate(real, "real")
    assert {row["name"]: row["accuracy"] for row in rows_of(tmp_path / "real", "results")}["bars.png"] == 100

    with ChatServer(lambda call: Fault(500) if "slices" in call.prompt else "Costs") as server:
        served = {"engine": "openai:flaky", "base_url": server.url, "retries": 0}
        assert "failed on 1 charts" in evaluate(served, "served")
        server.script, server.calls = lambda call: "4", []
        assert "1 worked on, 1 unchanged" in evaluate(served, "served", "--retry-failed")
        assert [call.body["temperature"] for call in server.calls] == [0]  # a wrong answer gets no second try
        with pytest.raises(SetupError, match="other settings"):
            evaluate(served, "real")
    assert json.loads((tmp_path / "served/scores.json").read_text())["figures"]["accuracy"]["value"] == 50
    assert "unclear" in command("compare", tmp_path / "real", tmp_path / "served", "--out", tmp_path / "page.html")
    assert "What is the title?" in (tmp_path / "page.html").read_text()
