"""Runs a job as a user would, breaks something while it works, and sees it through to its end."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

import psutil
import pytest

from chartloom.storage import locate
from chartloom.storage.provenance import load_run_info
from chartloom.storage.run_folder import LEDGER
from chartloom.storage.tables import table_parts
from chat_server import ChatServer, Fault
from drawn_documents import archive, report, workbook
from question_sets import NAMES, chart_png, write_manifest
from ray_nodes import RayNodes
from run_output import is_running, rows_of, wait_until
from s3_servers import Minio, Relay

OUTAGE_SECONDS = 4


def digitize_inputs(folder):
    for number in range(240):
        (folder / f"{number}.xlsx").write_bytes(workbook(number, 1))
    for number in range(10):
        (folder / f"{25 * number}.png").write_bytes(chart_png((10 + number, 50, 70, 30)))
    (folder / "5.pdf").write_bytes(report(40, chart_pages=[1, 20, 40]))
    (folder / "6.zip").write_bytes(archive({"a.xlsx": workbook(1, 2), "empty.pdf": b""}))
    return ["digitize", folder]


def distill_inputs(folder):
    rows = []
    for number in range(16):
        (folder / f"{number}.png").write_bytes(chart_png((10 + number, 50, 70, 30)))
        rows += [(f"{number}.png", f"Value of {name}?", 50) for name in NAMES]
    teacher = {"engine": "openai:m", "concurrency": 2, "timeout_seconds": OUTAGE_SECONDS}
    (folder / "job.yaml").write_text(json.dumps({"teacher": teacher}))
    return ["distill", write_manifest(locate(folder), rows), "--config", folder / "job.yaml"]


def factory_inputs(folder):
    return ["synthesize", "chart2code", "--count", 240]


JOBS = {"digitize": digitize_inputs, "distill": distill_inputs, "factory": factory_inputs}


@dataclass
class Trial:
    """One job on its way. Each fault below takes it, and leaves it finished."""

    arguments: list
    folder: Path
    random: Random
    stack: ExitStack
    variables: dict = field(default_factory=dict)
    started: set = field(default_factory=set)  # every process that its commands were seen to start

    def __post_init__(self):
        self.dest = locate(self.folder / "out")
        self.answer = lambda: time.sleep(0.2) or "The chart shows 50. <answer>50</answer>"
        self.endpoint = self.stack.enter_context(ChatServer(lambda call: self.answer()))
        self.variables |= {"OPENAI_BASE_URL": self.endpoint.url, "OPENAI_API_KEY": "none", "RAY_ADDRESS": "local"}
        self.is_under_way = lambda: table_parts(self.dest, LEDGER)

    def start(self, workers=2):
        command = [sys.executable, "-m", "chartloom_jobs", *self.arguments, "--out", self.dest, "--workers", workers]
        self.driver = psutil.Popen(
            list(map(str, command)),
            env=os.environ | self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,  # as a shell gives it, so that Ctrl-C can reach all of it
            preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
        )
        self.stack.callback(_kill, self.driver)
        threading.Thread(target=self._watch, args=(self.driver,), daemon=True).start()

    def _watch(self, driver):
        with suppress(psutil.Error):
            while is_running(driver):
                self.started |= set(driver.children(recursive=True))
                time.sleep(0.3)

    def get_going(self):
        """Returns at a seeded moment soon after the first results are saved."""
        self.start()
        wait_until(lambda: self.is_under_way() or self.driver.poll() is not None)
        time.sleep(self.random.uniform(0, 1))
        assert self.driver.poll() is None, self.driver.communicate()[0]

    def end(self, status=0):
        output = self.driver.communicate()[0]
        assert self.driver.returncode == status, output
        assert "Traceback" not in output
        return output

    def run_again(self, workers=2):
        self.start(workers)
        self.end()

    def kill_one(self, is_target):
        targets = []
        for process in self.driver.children(recursive=True):
            with suppress(psutil.Error):
                targets += [process] * is_target(" ".join(process.cmdline()))
        self.random.choice(targets).kill()

    def use_own_store(self):
        self.store = self.stack.enter_context(Minio(self.folder))
        self.relay = self.stack.enter_context(Relay(self.store.port))
        self.store.client.create_bucket(Bucket="results")
        self.variables |= self.store.variables | {"AWS_ENDPOINT_URL": self.relay.url}
        self.dest = "s3://results/out"
        listing = partial(self.store.client.list_objects_v2, Bucket="results")
        self.is_under_way = lambda: listing(Prefix=f"out/{LEDGER}/")["KeyCount"]

    def output(self):
        if isinstance(self.dest, str):
            self.dest = locate(self.folder / "fetched")
            for entry in self.store.client.list_objects_v2(Bucket="results")["Contents"]:
                data = self.store.client.get_object(Bucket="results", Key=entry["Key"])["Body"].read()
                (self.dest / entry["Key"].removeprefix("out/")).write_bytes(data)
        info = load_run_info(self.dest)
        assert info.state == "finished"
        return {table: sorted(rows_of(self.dest.spelling, table), key=_order) for table in info.counts["rows"]}

    def left_behind(self):
        with suppress(AssertionError):
            wait_until(lambda: not any(map(is_running, self.started)), 30)
        return [process.cmdline() for process in self.started if is_running(process)]


def _order(row):
    return [repr(value) for value in row.values()]


def _kill(process):
    with suppress(psutil.Error):
        process.kill()


def killed_driver(trial, workers=2):
    trial.get_going()
    trial.driver.kill()
    trial.end(-signal.SIGKILL)
    trial.run_again(workers)


def fewer_workers(trial):
    killed_driver(trial, workers=1)


def more_workers(trial):
    killed_driver(trial, workers=3)


def sigterm(trial):
    trial.get_going()
    trial.driver.terminate()
    trial.end(128 + signal.SIGTERM)
    trial.run_again()


def ctrl_c(trial):
    trial.get_going()
    os.killpg(trial.driver.pid, signal.SIGINT)
    trial.end(128 + signal.SIGINT)
    trial.run_again()


def _survives_kill(trial, is_target):
    trial.get_going()
    trial.kill_one(is_target)
    trial.end()


def killed_worker(trial):
    _survives_kill(trial, lambda command: command.startswith("ray::MapWorker"))


def killed_reader(trial):
    _survives_kill(trial, lambda command: "isolation import serve" in command)


def killed_browser(trial):
    _survives_kill(trial, lambda command: "--remote-debugging-pipe" in command and "--type=" not in command)


def killed_page(trial):
    _survives_kill(trial, lambda command: "--type=renderer" in command)


def lost_node(trial):
    nodes, group = trial.stack.enter_context(RayNodes()), {"rayStartParams": {"num-cpus": 1}}
    nodes.start_head({"rayStartParams": {"num-cpus": 0}}, trial.variables)
    nodes.start_workers({"first": group, "second": group}, trial.variables)
    trial.variables |= nodes.environment | {"OPENAI_BASE_URL": trial.endpoint.url}
    trial.get_going()
    nodes.kill(trial.random.choice(["first", "second"]))
    nodes.start_workers({"spare": group}, trial.variables)
    trial.end()


def s3_restart(trial):
    trial.use_own_store()
    trial.get_going()
    trial.store.kill()
    time.sleep(OUTAGE_SECONDS)
    trial.store.start()
    trial.end()


def s3_503(trial):
    trial.use_own_store()
    trial.get_going()
    trial.relay.is_refusing = True
    time.sleep(OUTAGE_SECONDS)
    trial.relay.is_refusing = False
    trial.end()
    assert trial.relay.refused


def _survives_endpoint(trial, answer):
    trial.get_going()
    usual, trial.answer, calls = trial.answer, answer, len(trial.endpoint.calls)
    wait_until(lambda: len(trial.endpoint.calls) > calls)
    time.sleep(OUTAGE_SECONDS / 2)
    trial.answer = usual
    trial.end()


def endpoint_429(trial):
    _survives_endpoint(trial, lambda: Fault(429, headers={"Retry-After": 1}))


def endpoint_500(trial):
    _survives_endpoint(trial, lambda: Fault(500))


def endpoint_hang(trial):
    _survives_endpoint(trial, lambda: time.sleep(3 * OUTAGE_SECONDS) or "Too late.")


def full_disk(trial):
    (disk := trial.folder / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("a small disk can be mounted only by root")
    trial.stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
    trial.dest = locate(disk / "out")
    trial.get_going()
    with (disk / "ballast").open("wb", buffering=0) as ballast:
        while trial.driver.poll() is None:  # the job frees a little with each file that it replaces
            with suppress(OSError):
                ballast.write(bytes(2**26))
            time.sleep(0.1)
    assert "No space left on device" in trial.end(1)
    (disk / "ballast").unlink()
    trial.run_again()


ANY_JOB = [killed_driver, killed_worker, lost_node, sigterm, ctrl_c, s3_restart, s3_503, full_disk, fewer_workers]
FAULTS = {
    "digitize": [*ANY_JOB, killed_reader, more_workers],
    "distill": [*ANY_JOB, endpoint_429, endpoint_500, endpoint_hang],
    "factory": [*ANY_JOB, killed_browser, killed_page],
}
