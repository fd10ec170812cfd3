"""Ctrl-C and SIGTERM as a request to save what is finished and stop."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from chartloom.errors import ChartloomError


class StoppedError(ChartloomError):
    """The job stopped on request, ready to resume."""

    def __init__(self, signal_number: int) -> None:
        super().__init__("stopped; what was finished is saved, and the same command goes on from there")
        self.exit_status = 128 + signal_number

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return StoppedError, (self.exit_status - 128,)


@contextmanager
def stop_requests() -> Iterator[Callable[[], None]]:
    """Gives a function that raises StoppedError once a signal has come. A second signal does not wait for it."""
    received: list[int] = []

    def note(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if len(received) > 1:
            raise KeyboardInterrupt

    def check() -> None:
        if received:
            raise StoppedError(received[0])

    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM) if is_main}
    try:
        yield check
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def is_stopping(check_stop: Callable[[], None]) -> bool:
    try:
        check_stop()
    except StoppedError:
        return True
    return False
