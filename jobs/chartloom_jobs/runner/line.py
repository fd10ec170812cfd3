"""The actor between the driver and a gang of workers. In a module of its own, it starts without Ray Train."""

from __future__ import annotations

from typing import Any


class Line:
    def __init__(self) -> None:
        self._news: list[Any] = []
        self._must_stop = False
        self._outcome: Any = None
        self._problem: Exception | str | None = None

    def tell(self, news: Any) -> bool:
        self._news.append(news)
        return self._must_stop

    def listen(self, must_stop: bool) -> list[Any]:
        news, self._news, self._must_stop = self._news, [], must_stop
        return news

    def end(self, outcome: Any, problem: Exception | str | None) -> None:
        """The first problem is the cause of any others."""
        self._outcome, self._problem = outcome, self._problem or problem

    def ending(self) -> tuple[Any, Exception | str | None]:
        return self._outcome, self._problem
