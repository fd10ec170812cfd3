"""The right to write one destination, which passes to the next run when its holder dies.

Leases are numbered files, and the highest number counts. Taking over is creating the next number, which only one run
can do. The holder keeps rewriting its file, and a contender watches for that by its own clock, so no two clocks have
to agree.
"""

from __future__ import annotations

import json
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from chartloom.errors import SetupError
from chartloom.storage.location import Location
from chartloom.storage.run_folder import LEASES

LEASE_SECONDS = 20.0
_RENEWALS_PER_LEASE = 10


class BusyError(SetupError):
    """A live run holds the destination."""


class Lease:
    def __init__(
        self, dest: Location, notify: Callable[[str], None] = lambda _: None, seconds: float = LEASE_SECONDS
    ) -> None:
        self._dest, self._folder, self._notify, self._seconds = dest, dest / LEASES, notify, seconds
        self._number = 0
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._renew, name="lease", daemon=True)

    def __enter__(self) -> Self:
        while True:
            last = max(self._numbers(), default=0)
            if last:
                self._wait_out(last)
            self._number = last + 1
            # A run that was slow here may recreate a number that others have long passed, so it looks again.
            if self._file(self._number).create(self._note()) and max(numbers := self._numbers()) == self._number:
                break
        for number in numbers - {self._number}:
            self._file(number).delete()
        self._renewer.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._ended.set()
        self._renewer.join()
        with suppress(OSError, SetupError):  # it then lapses by itself
            self._file(self._number).write_bytes(self._note(released=True))

    def __getstate__(self) -> dict[str, object]:
        """A copy in another process can `check` the lease, while this one renews it."""
        return {"_dest": self._dest, "_folder": self._folder, "_number": self._number}

    def check(self) -> None:
        """Call before each change to the destination: a run that stood still for too long has lost its lease."""
        if max(self._numbers(), default=0) != self._number:
            raise SetupError(f"{self._dest}: another run has taken over this destination, so this one stops")

    def _wait_out(self, number: int) -> None:
        first = self._read(number)
        if first.get("released") or _has_died(first):
            return
        holder = f"process {first.get('pid', '?')} on {first.get('host', '?')}"
        self._notify(f"Waiting up to {self._seconds:g} s for the lease of {holder} to lapse")
        deadline = time.monotonic() + self._seconds
        while time.monotonic() < deadline:
            time.sleep(self._seconds / _RENEWALS_PER_LEASE / 4)
            note = self._read(number)
            if note.get("released"):
                return
            if note != first:
                raise BusyError(f"{self._dest}: another run is writing here ({holder}); wait for it to end")

    def _renew(self) -> None:
        while not self._ended.wait(self._seconds / _RENEWALS_PER_LEASE):
            with suppress(OSError, SetupError):  # `check` tells whether a missed renewal mattered
                self._file(self._number).write_bytes(self._note())

    def _note(self, released: bool = False) -> bytes:
        holder = {"host": socket.gethostname(), "pid": os.getpid(), "process_table": _process_table()}
        return json.dumps(holder | {"renewed": time.time(), "released": released}).encode()

    def _read(self, number: int) -> dict[str, Any]:
        try:
            return dict(json.loads(self._file(number).read_bytes()))
        except FileNotFoundError:  # a later holder has cleared it away
            return {"released": True}
        except ValueError:  # its holder is just creating it, or died there
            return {}

    def _numbers(self) -> set[int]:
        names = (entry.location.name.removesuffix(".json") for entry in self._folder.walk())
        return {int(name) for name in names if name.isdecimal()}

    def _file(self, number: int) -> Location:
        return self._folder / f"{number}.json"


def _process_table() -> str | None:
    """Equal for two processes only where each can see the other's id. Host names are not enough: pods share them."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip() + str(Path("/proc/self/ns/pid").readlink())
    except OSError:
        return None


def _has_died(note: dict[str, Any]) -> bool:
    """True only where that is certain, which spares a rerun on the same machine the wait."""
    if not note.get("process_table") or note["process_table"] != _process_table():
        return False
    try:
        os.kill(note["pid"], 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
