"""Draws ECharts code that nobody has vouched for."""

from __future__ import annotations

import asyncio
import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Self

from chartloom.code.extraction import extract_code
from chartloom.errors import InputError
from chartloom.rendering.browser import PageCrashError, WarmPage, find_chromium
from chartloom.rendering.drawing import Drawing, drawing_of

LONGEST_CODE = 16 * 2**20  # characters
_AHEAD = 3  # rows, so that the browser draws the next while the caller handles this one


class RenderError(InputError):
    """The code drew nothing. The message says why, in words that can be handed back to its author."""


@dataclass(frozen=True)
class RenderOptions:
    width: int = 800  # in CSS pixels, where the code sets no size
    height: int = 600
    scale: float = 1.0  # pixels of the picture to each of those
    timeout_seconds: float = 10.0  # for one row
    memory_gb: float = 2.0


def check_rendering() -> None:
    """Raises SetupError naming what is missing, without starting a browser."""
    find_chromium()


class Renderer:
    """Takes an option as JSON or JavaScript, a script, or an HTML page, bare or in a Markdown fence.

    Safe to share between threads, and to use beside a running event loop. The browser starts with the first row.
    """

    def __init__(self, options: RenderOptions | None = None) -> None:
        self.options = options or RenderOptions()
        self._page = WarmPage()
        self._turn = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="renderer", daemon=True)
        self._thread.start()

    def render(self, code: str) -> Drawing:
        """Raises RenderError where the code is at fault, and SetupError where the machine is."""
        (result,) = self.render_all([code])
        if isinstance(result, RenderError):
            raise result
        return result

    def render_all(self, codes: Iterable[str]) -> Iterator[Drawing | RenderError]:
        """One result for each, in order. Faster than `render` in a loop."""
        waiting: deque[Future[str]] = deque()
        try:
            for code in codes:
                waiting.append(asyncio.run_coroutine_threadsafe(self._draw(code), self._loop))
                if len(waiting) > _AHEAD:
                    yield _result(waiting.popleft())
            while waiting:
                yield _result(waiting.popleft())
        finally:
            for future in waiting:
                future.exception()

    async def _draw(self, code: str) -> str:
        if len(code) > LONGEST_CODE:
            raise RenderError(f"the code has {len(code):,} characters, past the limit of {LONGEST_CODE:,}")
        options = self.options
        call = f"drawRow(...{json.dumps([extract_code(code), options.width, options.height, options.scale])})"
        async with self._turn:
            try:
                return await self._page.evaluate(call, options.timeout_seconds, options.memory_gb)
            except PageCrashError:  # only a second crash, in a new browser, is this row's doing
                return await self._page.evaluate(call, options.timeout_seconds, options.memory_gb)

    def close(self) -> None:
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._page.close(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _result(future: Future[str]) -> Drawing | RenderError:
    try:
        answer = json.loads(future.result())
    except InputError as error:
        return RenderError(str(error))
    return RenderError(answer["error"]) if "error" in answer else drawing_of(answer)
