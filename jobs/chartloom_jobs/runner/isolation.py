"""Runs code in a warm child process, so that a hang, a crash or a runaway allocation costs one call."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, ParamSpec, TypeVar

import psutil

from chartloom.errors import ChartloomError, InputError, SetupError

# Workers run side by side, one to a core, so threads inside one would only fight over it.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ),
    "1",
)
_WATCH_SECONDS = 0.2
_START_SECONDS = 120.0
# Waits for the parent's end of a pipe to close, however the parent ends. It is a process of its own because native
# code that hangs can keep every thread of the child from running.
_UNDERTAKER = 'read line; rm -rf -- "$TMPDIR"; kill -s KILL 0'

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class ChildLostError(InputError):
    """The call ran past a limit, or its process died."""


class ChildCrashError(ChildLostError):
    """The process died, which the input need not have caused."""


class Isolated:
    """Functions must be importable by name, and their arguments and results picklable. Not for several threads."""

    def __init__(self, seconds: float, memory_gb: float) -> None:
        self._seconds, self._memory_gb = seconds, memory_gb
        self._child: _Child | None = None

    def call(self, function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        (result,) = self.stream(_once, function, args, kwargs)
        return result

    def stream(
        self, function: Callable[Arguments, Iterable[Result]], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Iterator[Result]:
        """The deadline starts anew with each result. A ChartloomError is raised as it was, any other as InputError."""
        if self._child is None or not self._child.is_alive():
            self.close()
            self._child = _Child()
        child, kind = self._child, "result"
        try:
            child.send((function, args, kwargs))
            while kind == "result":
                kind, value = child.receive(self._seconds, self._memory_gb)
                if kind == "result":
                    yield value
                elif kind != "end":
                    raise value
        finally:
            if kind not in ("end", "error"):
                self.close()

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None


class _Child:
    def __init__(self) -> None:
        self._scratch = mkdtemp(prefix="chartloom-")
        self._connection, theirs = Pipe()
        environment = os.environ | ONE_THREAD | {"TMPDIR": self._scratch, "PYTHONPATH": os.pathsep.join(sys.path)}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({theirs.fileno()})"],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,
            )
        try:
            self.receive(_START_SECONDS, float("inf"))
        except ChildLostError as error:
            self.kill()
            raise SetupError(f"a worker's child process could not start: it {error}") from None

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        with suppress(OSError):  # `receive` says why it died
            self._connection.send(message)

    def receive(self, seconds: float, memory_gb: float) -> Any:
        deadline = time.monotonic() + seconds
        with suppress(EOFError, OSError):
            while not self._connection.poll(_WATCH_SECONDS):
                if not self.is_alive():
                    raise EOFError
                if time.monotonic() > deadline:
                    raise ChildLostError(f"timed out after {seconds:g} s; `timeout_seconds` sets the limit")
                if self._memory() > memory_gb * 2**30:
                    raise ChildLostError(f"needed more than {memory_gb:g} GB of memory; `memory_gb` sets the limit")
            return self._connection.recv()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_WATCH_SECONDS * 10)
        code = self._process.returncode or 0
        if code == -signal.SIGKILL:
            raise ChildCrashError("was killed, probably because the machine ran out of memory")
        raise ChildCrashError(f"crashed ({signal.strsignal(-code) if code < 0 else f'exit status {code}'})")

    def _memory(self) -> int:
        try:
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.Error:
            return 0

    def kill(self) -> None:
        with suppress(psutil.Error):
            # Programs that it started may have left its process group.
            for descendant in psutil.Process(self._process.pid).children(recursive=True) if self.is_alive() else ():
                with suppress(psutil.Error):
                    descendant.kill()
        self._process.kill()
        self._process.communicate()  # closes the pipe that the undertaker waits on
        self._connection.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def _once(function: Callable[..., Result], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Iterator[Result]:
    yield function(*args, **kwargs)


def serve(descriptor: int) -> None:
    """The child's whole life."""
    subprocess.Popen(["/bin/sh", "-c", _UNDERTAKER])
    with open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    with suppress(OSError):  # when memory runs out, Linux should end this process rather than Ray's
        Path("/proc/self/oom_score_adj").write_text("1000")
    connection = Connection(descriptor)
    connection.send(("ready", None))
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(_answer(connection))


def _answer(connection: Connection) -> tuple[str, Exception | None]:
    connection.poll(None)
    try:
        function, args, kwargs = connection.recv()
    except (ImportError, AttributeError) as error:
        return "error", _broken_install(error)
    try:
        for result in function(*args, **kwargs):
            connection.send(("result", result))
    except ChartloomError as error:
        return "error", error
    except ImportError as error:
        return "error", _broken_install(error)
    except MemoryError:
        return "spent", ChildLostError("ran out of memory")
    except Exception as error:
        traceback.print_exc()
        return "error", InputError(f"could not be read ({type(error).__name__}: {error})")
    return "end", None


def _broken_install(error: Exception) -> SetupError:
    return SetupError(f"the installation on a worker is incomplete: {error}")
