"""Keeps a job within a number of tokens, by starting no more inputs than the rest should pay for."""

from __future__ import annotations

import sys

_ASSUMED_TOKENS = 10_000  # for one input, until one has been paid for


class Budget:
    def __init__(self, limit: int | None, spent: int) -> None:
        self._limit, self._spent = limit, spent
        self._paid_items = self._paid_tokens = 0

    @property
    def is_spent(self) -> bool:
        return self._limit is not None and self._spent >= self._limit

    def pay(self, tokens: int) -> None:
        self._spent += tokens
        self._paid_tokens += tokens
        self._paid_items += bool(tokens)

    def room(self, under_way: int) -> int:
        """How many more inputs may start. Those under way are always finished, since they are being paid for."""
        if self._limit is None:
            return sys.maxsize
        each = self._paid_tokens / self._paid_items if self._paid_items else _ASSUMED_TOKENS
        return 0 if self.is_spent else max(0, max(1, int((self._limit - self._spent) / each)) - under_way)
