"""Limits the files that this process can open, through Landlock (Linux 5.13), which needs no privilege."""

from __future__ import annotations

import ctypes
import os
import struct
from collections.abc import Iterable
from pathlib import Path

from chartloom.errors import SetupError

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE, _READ, _LIST, _REMOVE_FOLDER, _REMOVE_FILE = (1 << bit for bit in range(6))
_MAKE_FOLDER, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # 16 from version 5
_OF_A_FILE = _EXECUTE | _WRITE | _READ | _TRUNCATE
# No links, pipes or devices, so that what is later read from the folder is a plain file of the script's own.
_SCRATCH = _WRITE | _READ | _LIST | _REMOVE_FOLDER | _REMOVE_FILE | _MAKE_FOLDER | _MAKE_FILE | _MOVE | _TRUNCATE

_libc = ctypes.CDLL(None, use_errno=True)


def landlock_version() -> int:
    try:
        return _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError as error:
        raise SetupError(
            f"Landlock is not available ({error.strerror}); it needs Linux 5.13 or later with `landlock` among its "
            "security modules, and a container runtime that lets its system calls through"
        ) from None


def restrict_files(readable: Iterable[Path], scratch: Path) -> None:
    """For good, and for any program that this process becomes. `no_new_privs` must be set."""
    known = (1 << _RIGHTS_IN_VERSION.get(landlock_version(), 16)) - 1
    ruleset = _call(_CREATE_RULESET, struct.pack("=Q", known), 8, 0)
    rules = [(path, _READ | _LIST | _EXECUTE) for path in readable if os.access(path, os.R_OK)]
    for path, rights in [*rules, (Path(os.devnull), _READ | _WRITE | _TRUNCATE), (scratch, _SCRATCH)]:
        descriptor = os.open(path, os.O_PATH)
        granted = rights & known if path.is_dir() else rights & known & _OF_A_FILE
        _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", granted, descriptor), 0)
        os.close(descriptor)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _call(*arguments: int | bytes | None) -> int:
    result: int = _libc.syscall(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
