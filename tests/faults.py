"""Stages and functions that misbehave on purpose. Workers and child processes import them by name."""

import ctypes
import os
import signal
import subprocess
import time
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from chartloom.errors import SetupError
from chartloom_jobs.runner.job import Outcome, Split

NUMBERS = pa.schema({"input": pa.string(), "number": pa.int64()})


def crash():
    ctypes.string_at(0)


def hang(note=None):
    """Sleeps in native code that keeps the interpreter's lock, beside a program that it started."""
    program = subprocess.Popen(["sleep", "600"])
    if note:
        Path(note).write_text(f"{os.getpid()} {program.pid}\n")
    ctypes.PyDLL(None).sleep(600)


def hoard():
    hoarded = b"x" * 2**29
    time.sleep(600)
    return hoarded


def drip(times, seconds):
    for number in range(times):
        time.sleep(seconds)
        yield number


def throw(error):
    raise error


@dataclass(frozen=True)
class TrappedFile:
    """A file whose reading sets off `fault` at one page, or at one member of an archive."""

    data: bytes
    fault: object
    page: int | None = None
    member: bytes | None = None

    def read_bytes(self):
        from chartloom.digitizing import contents, files

        def trapped(data, file_type, options, budget, pages=None):
            if data == (self.member or self.data) and (self.page is None or pages is None or self.page - 1 in pages):
                self.fault()
            return contents.read_contents(data, file_type, options, budget, pages)

        files.read_contents = trapped
        return self.data


@dataclass(frozen=True)
class Expand:
    """A first stage. An item's value is a number, a range to split, or the name of a fault."""

    notes: Path

    def start(self):
        return lambda tasks: map(self.step, tasks)

    def step(self, task):
        match task.piece or task.value:
            case range() as numbers if len(numbers) > 2:
                return Split(task, [numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]])
            case range() as numbers:
                return replace(task, value=list(numbers))
            case "fail":
                return Outcome(task, "failed", "as asked")
            case "unreachable":
                return Outcome(task, "failed", "could not be opened", unreachable=True)
            case "dead endpoint":
                raise SetupError("the endpoint does not answer")
            case "kill the actor once":
                if not (self.notes / "killed").exists():
                    (self.notes / "killed").touch()
                    os.kill(os.getpid(), signal.SIGKILL)
                return replace(task, value=[-1])
            case number:
                return replace(task, value=[number])


def start_tabulating():
    def tabulate(task):
        rows = pa.Table.from_pylist([{"input": task.item.key, "number": number} for number in task.value], NUMBERS)
        return Outcome(task, "done", tables={"numbers": rows})

    return lambda tasks: map(tabulate, tasks)
