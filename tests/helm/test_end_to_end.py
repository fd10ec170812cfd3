"""The distill manifest's entrypoint and config on a head and two workers, with MinIO and a real model."""

import json
import os
import re
import urllib.error
import urllib.request
from contextlib import suppress
from secrets import token_hex

import psutil
import pytest

from chartloom.storage import locate
from chartloom.storage.run_folder import LEDGER
from helm_chart import ROOT, Release
from question_sets import chart_png, write_manifest
from ray_nodes import RayNodes, finished
from run_output import rows_of, wait_until
from small_models import TEXT, model_folder

CHARTS = 12


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as response:
        return response.read().decode()


def memory_of(processes):
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


@pytest.mark.timeout(900)
def test_a_distillation_loses_a_node_and_still_has_each_question_once(bucket):
    teacher = {"engine": f"transformers:{model_folder(TEXT)}", "max_tokens": 24, "concurrency": 1}
    values = {"config": {"teacher": teacher}, "workers": {"cpu": {"cpus": 1}}}
    release = Release.of(presets=["cpu-only"], values=values)
    entrypoint = Release((ROOT / "k8s/rayjob-distill.yaml").read_text()).spec["entrypoint"]
    secret = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    secret |= {"CHARTLOOM_BUCKET": bucket.removeprefix("s3://"), "HF_TOKEN": token_hex(16)}
    source, dest = locate(bucket) / "questions", locate(bucket) / "distilled"
    questions = [(f"{n}.png", f"What are the sales of North in chart {n}?", 10 + 5 * n) for n in range(CHARTS)]
    for name, _, value in questions:
        (source / name).write_bytes(chart_png((value, 50, 70, 30)))
    write_manifest(source, questions)

    with RayNodes() as cluster:
        for name, content in release.files.items():  # the home folder stands in for both mounts of the ConfigMap
            (cluster.folder / name).write_text(content)
        cluster.start_head(release.head, release.variables("head", secret), dashboard=True)
        cluster.start_workers(dict.fromkeys(("a", "b"), release.groups[0]), release.variables("cpu", secret))
        address = f"http://127.0.0.1:{cluster.dashboard_port}"
        with pytest.raises(urllib.error.HTTPError, match="401"):
            fetch(f"{address}/api/jobs/")
        command = entrypoint.replace("/etc/chartloom", str(cluster.folder)).split()
        submitter = cluster.start("ray", "job", "submit", "--address", address, "--", *command)
        try:
            wait_until(lambda: any((dest / LEDGER).walk()) or submitter.poll() is not None, 400)
            cluster.kill(max("ab", key=lambda name: memory_of(cluster.processes(name))))  # the one with the model
            assert submitter.poll() is None, submitter.stdout.read()
            metrics = f"http://127.0.0.1:{cluster.metrics_port}/metrics"
            counters = wait_until(lambda: "ray_chartloom_tokens_total" in (text := fetch(metrics)) and text)
            output = finished(submitter)
        finally:
            submitter.kill()
        logs = b"".join(file.read_bytes() for file in cluster.folder.glob("ray/session_2*/logs/**/*.*"))

    assert "A node was lost" in output
    rows = rows_of(dest, "samples") + rows_of(dest, "rejected")
    assert sorted(row["question"] for row in rows) == sorted(question for _, question, _ in questions)
    assert all(row["attempts"] == 1 for row in rows)  # the teacher was heard on each
    info = json.loads((dest / "run.json").read_bytes())
    assert (info["state"], [attempt["worked"] for attempt in info["attempts"]]) == ("finished", [CHARTS])
    assert re.search(r'ray_chartloom_items_total\{.*command="distill".*status="done".*\} [1-9]', counters)
    assert "ray_chartloom_items_per_second" in counters
    written = logs + output.encode() + b"".join(entry.location.read_bytes() for entry in dest.walk())
    assert len(logs) > 10_000
    assert not [name for name in ("AWS_SECRET_ACCESS_KEY", "HF_TOKEN") if secret[name].encode() in written]
