"""Distillation on a real Ray, with the real reader. The teacher is scripted, except in the last test."""

import json
import re
import time
from collections import Counter

import pytest
from PIL import Image

from chartloom.errors import SetupError
from chartloom.storage import locate
from chartloom.storage.provenance import load_run_info
from chartloom_jobs.distill import DistillConfig, distill_job
from chartloom_jobs.runner.run import run
from chat_server import ChatServer, Fault
from question_sets import NAMES, chart_png, write_manifest
from run_output import rows_of, wait_until
from small_models import TEXT, model_folder

pytestmark = pytest.mark.usefixtures("ray_cluster")


def read_the_code(call):
    """A teacher that is right only if the code is."""
    option, question = json.loads(call.prompt.split("\n\n")[1]), call.prompt.rpartition("Question: ")[2]
    values = dict(zip(option["xAxis"]["data"], option["series"][0]["data"], strict=True))
    name = next((name for name in NAMES if name in question), None)
    return f"The code shows {values.get(name)}. <answer>{values.get(name)}</answer>"


def charts(folder, count):
    """Gives a question for each bar."""
    rows = []
    for number in range(count):
        values = (10 + number, 50, 70, 30)
        (folder / f"{number}.png").write_bytes(chart_png(values))
        rows += [
            (f"{number}.png", f"{name} in chart {number}?", value) for name, value in zip(NAMES, values, strict=True)
        ]
    return rows


def distill(source, dest, server, concurrency=4, **settings):
    teacher = {"engine": "openai:m", "base_url": server.url, "retries": 0, "concurrency": concurrency}
    return run(distill_job(DistillConfig(source=source, out=str(dest), teacher=teacher, workers=1, **settings)))


def test_every_question_is_kept_or_rejected_once_and_the_set_opens_for_training(tmp_path):
    here, dest, is_down = locate(tmp_path), tmp_path / "out", True
    rows = charts(here, 2)
    Image.new("RGB", (300, 200), "white").save(tmp_path / "blank.png")
    (here / "copy.png").write_bytes((here / "0.png").read_bytes())
    (here / "cut.png").write_bytes(chart_png()[:200])
    (here / "test/t.png").write_bytes((here / "1.png").read_bytes())
    rows += [
        ("copy.png", "North again?", 10),
        ("0.png", "North, wrongly?", 11),
        ("0.png", "Crash at East?", 70),
        rows[0],
    ]
    rows += [("blank.png", "Blank?", 1), ("gone.png", "Gone?", 1), ("cut.png", "Cut?", 1), ("0.png", "No answer?", "")]
    source = write_manifest(here, rows)

    def teacher(call):
        return Fault(500) if is_down and "Crash" in call.prompt else read_the_code(call) if "{" in call.prompt else "OK"

    with ChatServer(teacher) as server:
        info = distill(source, dest, server, exclude=str(here / "test"))
        samples, rejected = rows_of(dest, "samples"), rows_of(dest, "rejected")
        assert Counter(row["question"] for row in samples + rejected) == Counter(row[1] for row in rows)
        stages = {"load": 1, "duplicate": 1, "image": 2, "exclude": 4, "code": 1, "teacher": 1, "answer": 1}
        assert Counter(row["stage"] for row in rejected) == info.counts["rejected"] == stages
        assert info.counts["tokens"]["total"] == 100 * (len(server.calls) - 1)  # the 500 cost none
        assert re.search(r"Wrong answer \| 1 \| 5 .*\*\*Kept\*\* \| \| \*\*5", (dest / "README.md").read_text(), re.S)

        is_down, paid = False, len(server.calls)
        assert distill(source, dest, server, exclude=str(here / "test")).attempts[-1].worked == 0
        distill(source, dest, server, exclude=str(here / "test"), retry_failed=True)
        assert [call.prompt.rpartition("Question: ")[2] for call in server.calls[paid:]] == ["Crash at East?"]

    from datasets import load_dataset

    dataset = load_dataset(str(dest), split="train", cache_dir=str(tmp_path / "cache"))
    row = next(row for row in dataset if row["question"] == "North again?")
    assert (len(dataset), row["image"].size, row["chart_type"], row["code_verified"]) == (6, (500, 320), "bar", True)
    assert row["completion"][0]["content"] == "<think>\nThe chart shows 10.\n</think>\n<answer>10</answer>"
    assert Image.open(dest / "distribution.png").width > 600


def test_a_token_limit_and_a_growing_sample_pay_for_no_question_twice_in_s3(bucket):
    folder, dest = locate(bucket) / "charts", locate(bucket) / "out"
    source = write_manifest(folder, charts(folder, 6))
    with ChatServer(read_the_code) as server:
        info = distill(source, dest, server, sample=16, max_tokens_total=500)
        assert (info.state, 500 <= info.counts["tokens"]["total"] < 1000) == ("stopped", True)
        assert b"Unfinished" in (dest / "README.md").read_bytes()
        assert distill(source, dest, server, sample=16, max_tokens_total=500).attempts[-1].workers == 0
        info = distill(source, dest, server, sample=22)
        assert (info.state, len(server.calls), info.counts["tokens"]["total"]) == ("finished", 22, 2200)
        assert info.counts["questions"] == {"loaded": 24, "not_sampled": 2, "waiting": 0, "rejected": 0, "kept": 22}
        with pytest.raises(SetupError, match=r"19 of its samples are not among.*--prune"):
            distill(source, dest, server, sample=3)
        distill(source, dest, server, sample=3, prune=True)
        assert (len(rows_of(dest, "samples")), len(server.calls)) == (3, 22)


def test_after_a_kill_only_the_calls_in_flight_are_paid_for_again(tmp_path, chartloom, ray_cluster):
    here, dest = locate(tmp_path), tmp_path / "out"
    rows = charts(here, 10)
    source = write_manifest(here, rows)
    (tmp_path / "job.yaml").write_text("{teacher: {concurrency: 2}, workers: 1}")
    with ChatServer(lambda call: time.sleep(0.1) or read_the_code(call)) as server:
        command = ("distill", source, "--out", dest, "--teacher", "openai:m", "--config", tmp_path / "job.yaml")
        variables = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "sk-secret", "RAY_ADDRESS": ray_cluster}
        first = chartloom.start(*command, **variables)
        wait_until(lambda: len(server.calls) >= 26 or first.poll() is not None)
        first.kill()
        first.wait()
        assert load_run_info(locate(dest)).state == "running"
        assert "samples: 40" in chartloom(*command, **variables).stdout
    assert sorted(row["question"] for row in rows_of(dest, "samples")) == sorted(row[1] for row in rows)
    assert len(server.calls) <= 40 + 8
    assert {call.key for call in server.calls} == {"sk-secret"}
    assert not any(b"sk-secret" in file.read_bytes() for file in dest.rglob("*") if file.is_file())


def test_a_coder_model_is_asked_once_for_each_picture_and_its_code_is_verified(tmp_path):
    here, dest = locate(tmp_path), tmp_path / "out"
    rows = charts(here, 1)
    (here / "other.png").write_bytes(chart_png((90, 50, 70, 30)))
    source = write_manifest(here, [*rows, ("other.png", "North?", 90)])
    option = {"xAxis": {"data": NAMES}, "yAxis": {}, "series": [{"type": "bar", "data": [10, 50, 70, 30]}]}
    with ChatServer(lambda call: f"```json\n{json.dumps(option)}\n```") as coder, ChatServer(read_the_code) as teacher:
        distill(source, dest, teacher, coder={"engine": "openai:coder", "base_url": coder.url})
    (rejected,) = rows_of(dest, "rejected")
    assert (rejected["stage"], "verify" in rejected["reason"]) == ("code", True)
    assert (len(coder.calls), [row["code_verified"] for row in rows_of(dest, "samples")]) == (2, [True] * 4)


def test_a_dead_teacher_stops_the_job_and_rejects_nothing(tmp_path):
    source = write_manifest(locate(tmp_path), charts(locate(tmp_path), 1))
    with ChatServer(lambda call: Fault(503)) as server, pytest.raises(SetupError, match="503"):
        distill(source, tmp_path / "out", server)
    assert rows_of(tmp_path / "out", "rejected") == []


def test_a_real_teacher_is_heard_and_an_over_long_prompt_costs_one_row(tmp_path):
    here, dest = locate(tmp_path), tmp_path / "out"
    source = write_manifest(here, [charts(here, 1)[0], ("0.png", "Why? " * 400, 1)])
    teacher = {"engine": f"transformers:{model_folder(TEXT)}", "max_tokens": 8, "context_tokens": 512}
    info = run(distill_job(DistillConfig(source=source, out=str(dest), teacher=teacher)))
    short, long = sorted(rows_of(dest, "rejected"), key=lambda row: len(row["question"]))
    assert (short["stage"], bool(short["reply"]), long["stage"], "too long" in long["reason"]) == (
        "trace",
        True,
        "teacher",
        True,
    )
    assert info.counts["costs"]["teacher_tokens_in"] > 150
