"""Looks at a run's folder from the outside, as a user's own code would."""

import time

from chartloom.storage import locate
from chartloom.storage.tables import read_batches


def rows_of(dest, table):
    return [row for batch in read_batches(locate(dest), table) for row in batch.to_pylist()]


def names_in(folder):
    return sorted(entry.location.relative_to(folder) for entry in folder.walk())


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def is_running(process):
    import psutil

    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
