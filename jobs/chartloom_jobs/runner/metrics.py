"""A run's counters, on the Prometheus endpoint of the node that the command runs on. Ray puts `ray_` before a name."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence

from ray.util.metrics import Counter, Gauge

from chartloom_jobs.runner.job import Outcome

_RATE_SECONDS = 60.0


class Metrics:
    def __init__(self, job: str) -> None:
        self._tags = {"command": job}  # Prometheus keeps the label `job` for itself
        self._items = Counter("chartloom_items", "Inputs finished by this attempt.", ("command", "status"))
        self._tokens = Counter("chartloom_tokens", "Tokens of prompts and replies.", ("command",))
        self._calls = Counter("chartloom_model_calls", "Requests to a model.", ("command",))
        self._left = Gauge("chartloom_items_left", "Inputs listed so far and not yet finished.", ("command",))
        self._rate = Gauge("chartloom_items_per_second", "Over the last minute.", ("command",))
        self._history = deque([(time.monotonic(), 0)])  # once a second, how many were finished
        self._finished = 0

    def add(self, outcomes: Sequence[Outcome], wanted: int) -> None:
        """Call often, even with none, so that a stall shows as a rate of 0."""
        for outcome in outcomes:
            self._items.inc(1, self._tags | {"status": outcome.status})
            for counter, amount in ((self._tokens, outcome.tokens), (self._calls, outcome.calls)):
                if amount:  # Ray refuses to add 0
                    counter.inc(amount, self._tags)
        self._finished += len(outcomes)
        now = time.monotonic()
        if now - self._history[-1][0] >= 1:
            self._history.append((now, self._finished))
            while len(self._history) > 2 and self._history[0][0] < now - _RATE_SECONDS:
                self._history.popleft()
            since, before = self._history[0]
            self._rate.set((self._finished - before) / (now - since), self._tags)
            self._left.set(wanted - self._finished, self._tags)
