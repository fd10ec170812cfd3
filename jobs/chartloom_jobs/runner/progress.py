"""What the user sees: one bar on a terminal, plain lines elsewhere, and none of Ray's chatter."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from chartloom.errors import SetupError
from chartloom.storage import Location
from chartloom.storage.local import LocalPath

_LINE_SECONDS = 15.0


def notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Meter:
    def __init__(self, terminal: TextIO, unit: str) -> None:
        self._terminal, self._unit = terminal, unit
        self._printed = time.monotonic()
        self._first: tuple[float, float] | None = None  # the first progress and its time: start-up is no part of a rate
        self._bar = Progress(
            BarColumn(bar_width=24),
            TextColumn("{task.description}", markup=False),
            console=Console(file=terminal),
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("Starting the workers", total=None)
        if terminal.isatty():
            self._bar.start()

    def update(self, statuses: Mapping[str, int], in_pieces: float, total: int, is_final: bool, note: str = "") -> None:
        """`in_pieces` adds up the finished shares of split items, so that one long document shows progress too."""
        done, now = sum(statuses.values()), time.monotonic()
        if self._first is None and done + in_pieces:
            self._first = done + in_pieces, now
        gained, since = (done + in_pieces - self._first[0], self._first[1]) if self._first else (0, now)
        rate = gained / (now - since) if gained > 0 else 0
        facts = [f"{done:,} of {total:,}{'' if is_final else '+'} {self._unit}"]
        if failed := statuses.get("failed"):
            facts.append(f"{failed:,} failed")
        if rate:
            facts.append(f"{rate:,.{1 if rate >= 1 else 3}f}/s")
        if rate and is_final:
            facts.append(f"{timedelta(seconds=round((total - done - in_pieces) / rate))} left")
        self.show(", ".join(filter(None, [*facts, note])), done + in_pieces, total)

    def show(self, text: str, done: float = 0, total: int | None = None) -> None:
        if self._terminal.isatty():
            self._bar.update(self._task, description=text, completed=done, total=total)
        elif (now := time.monotonic()) - self._printed > _LINE_SECONDS:
            self._printed = now
            print(text, file=self._terminal, flush=True)

    def close(self) -> None:
        if self._terminal.isatty():
            self._bar.stop()


@contextmanager
def output_to(log: Location) -> Iterator[TextIO]:
    """Sends all that this process and its children print to `log`, and gives a stream that still reaches the user."""
    with ExitStack() as stack:
        if isinstance(log, LocalPath):
            path = Path(log.path)
        else:
            path = Path(stack.enter_context(TemporaryDirectory(prefix="chartloom-")), log.name)
            stack.callback(_upload, path, log)
        stream = stack.enter_context(path.open("w", buffering=1, errors="backslashreplace"))
        terminal = stack.enter_context(os.fdopen(os.dup(2), "w", errors="backslashreplace"))
        sys.stdout.flush()
        for descriptor in (1, 2):  # by descriptor, because much of Ray is not Python
            saved = os.dup(descriptor)
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, descriptor)
            os.dup2(stream.fileno(), descriptor)
        stack.callback(sys.stdout.flush)
        yield terminal


def _upload(path: Path, log: Location) -> None:
    with suppress(OSError, SetupError):  # the error that ended the job matters more
        log.write_bytes(path.read_bytes())
