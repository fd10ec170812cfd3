"""A run's metrics: metrics.jsonl, TensorBoard, and the other trackers that `accelerate` knows."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from accelerate.tracking import LOGGER_TYPE_TO_CLASS, get_available_trackers

from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom.training.layout import METRICS, TENSORBOARD

_PROJECT = "chartloom"


def check_trackers(names: Sequence[str]) -> None:
    for name in set(names) - {str(tracker) for tracker in get_available_trackers()}:
        raise SetupError(f"`report_to` names {name}, which is not installed; pip install {name}, or leave it out")


class Journal:
    """Starts from the first `kept` lines, since the steps after a checkpoint are taken again."""

    def __init__(self, dest: Location, kept: int, report_to: Sequence[str]) -> None:
        self._dest, self._scratch = dest, TemporaryDirectory(prefix="chartloom-")
        has_lines = kept and (dest / METRICS).entry()
        self.lines: list[bytes] = (dest / METRICS).read_bytes().splitlines(keepends=True)[:kept] if has_lines else []
        self._trackers = {name: self._started(name) for name in report_to}
        if board := self._trackers.get("tensorboard"):  # its file is written anew, so that no step is in it twice
            for line in self.lines:
                _log(board, json.loads(line))

    def _started(self, name: str) -> Any:
        kind: Any = LOGGER_TYPE_TO_CLASS[name]
        if name == "tensorboard":
            tracker = kind(_PROJECT, self._scratch.name)
        else:
            tracker = kind(_PROJECT, os.curdir) if kind.requires_logging_directory is True else kind(_PROJECT)
        tracker.start()
        return tracker

    def add(self, record: Mapping[str, Any]) -> None:
        self.lines.append(json.dumps(record).encode() + b"\n")
        for tracker in self._trackers.values():
            _log(tracker, record)

    def write(self) -> None:
        (self._dest / METRICS).write_bytes(b"".join(self.lines))
        for events in Path(self._scratch.name, _PROJECT).glob("events.*"):
            (self._dest / TENSORBOARD / "events.out.tfevents.chartloom").write_bytes(events.read_bytes())

    def close(self) -> None:
        for tracker in self._trackers.values():
            tracker.finish()
        self._scratch.cleanup()


def _log(tracker: Any, record: Mapping[str, Any]) -> None:
    numbers = {name: value for name, value in record.items() if isinstance(value, float)}
    tracker.log({f"{record['stage']}/{name}": value for name, value in numbers.items()}, step=record["run_step"])
