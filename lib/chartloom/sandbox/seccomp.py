"""Limits this process to the system calls that computing and using its own files take, through libseccomp."""

from __future__ import annotations

import ctypes
import errno
import fcntl
import os
import termios
from typing import NamedTuple

from chartloom.errors import SetupError

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek sendfile close close_range dup dup2 dup3 pipe pipe2 ftruncate fsync
    fdatasync fadvise64 stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise mbind futex set_robust_list set_tid_address rseq arch_prctl membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall poll ppoll select pselect6 eventfd2
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
    sched_yield sched_getaffinity getcpu getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo
    execve exit exit_group
"""
# Everything else is refused too, but as unknown, which makes libraries fall back on older calls.
_FORBIDDEN = "socket socketpair fork vfork kill tgkill ptrace truncate chmod fchmod fchmodat chown fchown fchownat"
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_MASKED_EQUAL = 7
_INT = 0xFFFFFFFF
_CLONE_THREAD = 0x10000
# Not F_SETOWN, which would let a script signal another process.
_FILE_CONTROLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
# Early Landlock lets a file that is opened for reading be emptied by O_TRUNC.
_OPEN_FLAGS = ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR))


class _Where(NamedTuple):
    argument: int
    mask: int
    value: int


class _Comparison(ctypes.Structure):
    _fields_ = (("argument", ctypes.c_uint), ("test", ctypes.c_int), ("a", ctypes.c_uint64), ("b", ctypes.c_uint64))


class SystemCallFilter:
    def __init__(self) -> None:
        try:
            self._library = ctypes.CDLL("libseccomp.so.2")
        except OSError:
            raise SetupError("libseccomp is not installed; on Debian: apt-get install libseccomp2") from None
        self._library.seccomp_init.restype = ctypes.c_void_p
        self._filter = ctypes.c_void_p(self._library.seccomp_init(_FAIL_WITH | errno.ENOSYS))
        for name in _ALLOWED.split():
            self._rule(name, _ALLOW)
        for name in _FORBIDDEN.split():
            self._rule(name, _FAIL_WITH | errno.EPERM)
        self._rule("clone", _ALLOW, _Where(0, _CLONE_THREAD, _CLONE_THREAD))
        self._rule("clone", _FAIL_WITH | errno.EPERM, _Where(0, _CLONE_THREAD, 0))
        self._rule("prlimit64", _ALLOW, _Where(0, _INT, 0))  # its own limits, which it can only lower
        for mask, value in _OPEN_FLAGS:
            self._rule("open", _ALLOW, _Where(1, mask, value))
            self._rule("openat", _ALLOW, _Where(2, mask, value))
        for command in _FILE_CONTROLS:
            self._rule("fcntl", _ALLOW, _Where(1, _INT, command))
        for command in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
            self._rule("ioctl", _ALLOW, _Where(1, _INT, command))

    def apply(self) -> None:
        """For good, and for any program that this process becomes."""
        if failure := self._library.seccomp_load(self._filter):
            raise SetupError(f"the kernel refuses seccomp filters ({os.strerror(-failure)})")

    def _rule(self, name: str, action: int, where: _Where | None = None) -> None:
        number = self._library.seccomp_syscall_resolve_name(name.encode())
        if number < 0:  # this architecture has no such call
            return
        test = ctypes.byref(_Comparison(where.argument, _MASKED_EQUAL, where.mask, where.value)) if where else None
        if failure := self._library.seccomp_rule_add_array(self._filter, action, number, int(bool(where)), test):
            raise SetupError(f"libseccomp refuses a rule for {name} ({os.strerror(-failure)})")
