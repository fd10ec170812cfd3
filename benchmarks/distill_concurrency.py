"""How much of the time `chartloom distill` keeps the configured number of requests at an endpoint of fixed latency.

    python benchmarks/distill_concurrency.py [--concurrency 16] [--latency 1] [--pictures 48] [--questions 10]

The endpoint does the counting, from its first request until the last one arrives: after that there is none left to
send. The pictures are really read, so the readers must be quicker than the endpoint for the figure to mean anything.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from chat_server import Call, ChatServer
from question_sets import chart_png


def write_questions(folder: Path, pictures: int, questions: int) -> Path:
    lines = []
    for picture in range(pictures):
        (folder / f"{picture}.png").write_bytes(chart_png((5 + picture % 90, 50, 70, 5 + picture // 90)))
        lines += ({"image": f"{picture}.png", "question": f"Value {n}?", "answer": 50} for n in range(questions))
    (folder / "questions.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder / "questions.jsonl"


def seconds_by_load(calls: list[Call]) -> Counter[int]:
    last = max(call.started for call in calls)
    changes = sorted([(call.started, 1) for call in calls] + [(call.ended, -1) for call in calls if call.ended < last])
    seconds: Counter[int] = Counter()
    load = 0
    for (now, change), (then, _) in pairwise(changes):
        load += change
        seconds[load] += then - now
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"concurrency": 16, "latency": 1.0, "pictures": 48, "questions": 10}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    reply = "The second bar is 50. <answer>50</answer>"
    with TemporaryDirectory() as scratch, ChatServer(lambda call: time.sleep(options.latency) or reply) as server:
        folder = Path(scratch)
        teacher = {"engine": "openai:m", "base_url": server.url, "concurrency": options.concurrency}
        (folder / "job.yaml").write_text(json.dumps({"teacher": teacher}))
        source = write_questions(folder, options.pictures, options.questions)
        command = ["distill", source, "--out", folder / "out", "--config", folder / "job.yaml"]
        environment = os.environ | {"RAY_ADDRESS": "local"}
        subprocess.run([sys.executable, "-m", "chartloom_jobs", *command], env=environment, check=True)
    seconds = seconds_by_load(server.calls)
    span = seconds.total()
    mean = sum(load * time for load, time in seconds.items()) / span
    print(f"{len(server.calls):,} requests in {span:.1f} s, at most {max(seconds)} at once")
    print(f"All {options.concurrency} in flight: {seconds[options.concurrency] / span:.1%} of the time")
    print(f"Mean in flight: {mean:.1f} ({mean / options.concurrency:.1%})")


if __name__ == "__main__":
    main()
