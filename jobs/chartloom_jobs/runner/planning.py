"""Lists the inputs and picks those that need work, while the work is already going on."""

from __future__ import annotations

import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from tempfile import TemporaryFile

from chartloom_jobs.runner.job import Item

_CHUNK_ITEMS = 1_000
_CHUNK_BYTES = 64 * 2**20  # an item may carry its content
_CHUNK_SECONDS = 0.5


class Plan:
    """Listing runs ahead in a thread, so that the total is known early. What waits its turn is kept on disk."""

    def __init__(self, items: Iterable[Item], to_work_on: Callable[[Item], Item | None]) -> None:
        self.wanted = 0
        self.wanted_bytes = 0
        self.unchanged = 0
        self._taken = 0
        self._spool = TemporaryFile()  # noqa: SIM115
        self._chunks: deque[int] = deque()  # where each starts in the spool
        self._ready: deque[Item] = deque()
        self._lock = threading.Lock()
        self._closed = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._list, args=(items, to_work_on), name="listing", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return self.wanted - self._taken

    def is_listed(self, wait_seconds: float = 0) -> bool:
        """Whether the totals are final. Raises what listing raised."""
        self._thread.join(wait_seconds)
        listed = not self._thread.is_alive()
        if self._error:
            raise self._error
        return listed

    def take(self, count: int, size: int) -> list[Item]:
        """Up to `count` of the items found so far, of `size` bytes in all unless the first alone is larger."""
        batch: list[Item] = []
        while len(batch) < count and (self._ready or self._chunks):
            if not self._ready:
                with self._lock:
                    self._spool.seek(self._chunks.popleft())
                    self._ready.extend(pickle.load(self._spool))
            size -= self._ready[0].size
            if batch and size < 0:
                break
            batch.append(self._ready.popleft())
        self._taken += len(batch)
        return batch

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._spool.close()

    def _list(self, items: Iterable[Item], to_work_on: Callable[[Item], Item | None]) -> None:
        chunk: list[Item] = []
        size = 0
        due = time.monotonic() + _CHUNK_SECONDS
        try:
            for item in items:
                if self._closed:
                    return
                if wanted := to_work_on(item):
                    chunk.append(wanted)
                    size += wanted.size
                else:
                    self.unchanged += 1
                if len(chunk) >= _CHUNK_ITEMS or size > _CHUNK_BYTES or time.monotonic() > due:
                    self._store(chunk)
                    chunk, size, due = [], 0, time.monotonic() + _CHUNK_SECONDS
            self._store(chunk)
        except Exception as error:
            self._error = error

    def _store(self, chunk: list[Item]) -> None:
        if chunk:
            with self._lock:
                start = self._spool.seek(0, 2)
                pickle.dump(chunk, self._spool)
                self.wanted += len(chunk)
                self.wanted_bytes += sum(item.size for item in chunk)
                self._chunks.append(start)
