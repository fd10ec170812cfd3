"""Watches a script's process for what the kernel's own limits do not cover."""

from __future__ import annotations

import os
import select
import signal
import time
from pathlib import Path

from chartloom.sandbox.caps import Caps

_PERIOD_SECONDS = 0.05
_THREADS = 64
_FILES = 1000


def watch(pid: int, scratch: Path, caps: Caps) -> tuple[str, float]:
    """Waits until the process is gone. Gives why it failed, or "", and its CPU seconds."""
    deadline, handle = time.monotonic() + caps.seconds, os.pidfd_open(pid)
    too_slow, excess = f"timed out after {caps.seconds:g} s", ""
    while not excess and not select.select([handle], [], [], _PERIOD_SECONDS)[0]:
        excess = too_slow if time.monotonic() > deadline else _excess_threads(pid) or _excess_output(scratch, caps)
    os.close(handle)
    os.kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    code = os.waitstatus_to_exitcode(status)
    ending = f"crashed ({signal.strsignal(-code)})" if code < 0 else f"exit status {code}" if code else ""
    return excess or _excess_output(scratch, caps) or ending, usage.ru_utime + usage.ru_stime


def _excess_threads(pid: int) -> str:
    threads = Path(f"/proc/{pid}/task").stat().st_nlink - 2
    return f"started more than {_THREADS} threads" if threads > _THREADS else ""


def _excess_output(scratch: Path, caps: Caps) -> str:
    folders, count, size = [scratch], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat().st_size
                    folders += [Path(entry.path)] * entry.is_dir()
                    if count > _FILES:
                        return f"made more than {_FILES} files"
        except (FileNotFoundError, NotADirectoryError):  # it removed something meanwhile
            continue
        except OSError as error:
            return f"made a folder that cannot be measured ({error.strerror})"
    return f"wrote more than {caps.output_mb:g} MB" if size > caps.output_mb * 2**20 else ""
