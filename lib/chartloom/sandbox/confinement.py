"""Everything that a process gives up before it runs a script. None of it needs a privilege or a namespace."""

from __future__ import annotations

import ctypes
import os
import resource
import signal
import socket
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import ceil
from pathlib import Path

from chartloom.errors import SetupError
from chartloom.sandbox.caps import Caps
from chartloom.sandbox.landlock import landlock_version, restrict_files
from chartloom.sandbox.seccomp import SystemCallFilter

# Programs, libraries and fonts. Homes, /proc, /run, /tmp and the rest of /etc are where secrets are kept.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share /usr/local/lib /usr/local/share
    /etc/fonts /etc/ld.so.cache /etc/localtime /etc/papersize /var/cache/fontconfig /dev/urandom
"""
_OPEN_FILES = 64
_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES = 1, 38
_CAPABILITIES_VERSION = 0x20080522


class Confinement:
    def __init__(self, readable: Sequence[Path], caps: Caps) -> None:
        landlock_version()
        self._readable = [*map(Path, _SYSTEM.split()), *readable]
        self._caps = caps
        self._filter = SystemCallFilter()

    def enter(self, scratch: Path) -> None:
        """Call it in a process that has one thread, since Landlock binds only the calling one."""
        with suppress(OSError):  # when memory runs out, Linux should end the script rather than the job
            Path("/proc/self/oom_score_adj").write_text("1000")
        os.chdir(scratch)
        os.environ.update(HOME=str(scratch), TMPDIR=str(scratch))
        libc = ctypes.CDLL(None, use_errno=True)
        if (
            libc.prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
            or libc.capset(struct.pack("=Ii", _CAPABILITIES_VERSION, 0), bytes(24))
            or libc.prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
        ):
            raise SetupError(f"privileges cannot be given up ({os.strerror(ctypes.get_errno())})")
        restrict_files(self._readable, scratch)
        self._filter.apply()
        for kind, wanted in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_NOFILE, _OPEN_FILES),
            (resource.RLIMIT_CPU, ceil(self._caps.seconds) + 1),
            (resource.RLIMIT_FSIZE, int(self._caps.output_mb * 2**20) + 1),
            (resource.RLIMIT_AS, int(self._caps.memory_gb * 2**30)),
        ):
            hard = resource.getrlimit(kind)[1]
            limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(kind, (limit, limit))


def prove_confined(outside: Path) -> None:
    """Tries what must be refused, since a kernel that is emulated may accept rules and not enforce them."""
    attempts: dict[str, Callable[[], object]] = {
        "read a file outside its folder": outside.read_bytes,
        "write a file outside its folder": lambda: outside.write_bytes(b""),
        "make a socket": socket.socket,
        "start a process": lambda: os.fork() or os._exit(0),
    }
    for what, attempt in attempts.items():
        with suppress(PermissionError):
            attempt()
            raise SetupError(f"the kernel accepted the rules, but a script could still {what}")
