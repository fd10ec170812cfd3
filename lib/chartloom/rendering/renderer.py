"""Draws ECharts code that nobody has vouched for."""

from __future__ import annotations

import asyncio
import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

from chartloom.code.extraction import extract_code
from chartloom.errors import InputError
from chartloom.rendering.browser import PageCrashError, PageLostError, WarmPage, find_chromium
from chartloom.rendering.drawing import Drawing, drawing_of

LONGEST_CODE = 16 * 2**20  # characters
_BATCH = 8  # rows
_BATCH_SECONDS, _BATCH_DEADLINE = 0.25, 3.0  # after which it starts no more of them, and is taken to hang


class RenderError(InputError):
    """The code drew nothing. The message says why, in words that can be handed back to its author."""


@dataclass(frozen=True)
class RenderOptions:
    width: int = 800  # in CSS pixels, where the code sets no size
    height: int = 600
    scale: float = 1.0  # pixels of the picture to each of those
    timeout_seconds: float = 10.0  # for one row
    memory_gb: float = 2.0


class Sized(NamedTuple):
    """Code with a size of its own, in place of that in the options."""

    code: str
    width: int
    height: int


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

    def render(self, code: str | Sized) -> Drawing:
        """Raises RenderError where the code is at fault, and SetupError where the machine is."""
        (result,) = self.render_all([code])
        if isinstance(result, RenderError):
            raise result
        return result

    def render_all(self, codes: Iterable[str | Sized]) -> Iterator[Drawing | RenderError]:
        """One result for each, in order. Faster than `render` in a loop."""
        usual = self.options.width, self.options.height
        rows = (Sized(code, *usual) if isinstance(code, str) else code for code in codes)
        waiting: deque[Future[list[str | RenderError]]] = deque()
        while batch := list(islice(rows, _BATCH)):
            waiting.append(asyncio.run_coroutine_threadsafe(self._draw(batch), self._loop))
            if len(waiting) > 1:  # the browser draws the next batch while the caller handles this one
                yield from map(_result, waiting.popleft().result())
        if waiting:
            yield from map(_result, waiting.popleft().result())

    def svg(self, option: Sized) -> str:
        """What ECharts' own SVG renderer makes of an option, which must be plain JSON."""
        size = {"renderer": "svg", "ssr": True, "width": option.width, "height": option.height}

        async def evaluate() -> str:
            async with self._turn:
                call = f"svgOf(JSON.parse({json.dumps(option.code)}), {json.dumps(size)})"
                return await self._page.evaluate(call, self.options.timeout_seconds, self.options.memory_gb)

        return asyncio.run_coroutine_threadsafe(evaluate(), self._loop).result()

    async def _draw(self, codes: list[Sized]) -> list[str | RenderError]:
        """Rows go to the browser together, which is cheaper, until one hangs or crashes it. Each then goes alone."""
        answers: list[str | RenderError] = []
        async with self._turn:
            with suppress(PageLostError):
                while len(codes) - len(answers) > 1 and sum(len(row.code) for row in codes) < LONGEST_CODE:
                    answers += await self._call(
                        codes[len(answers) :], min(self.options.timeout_seconds, _BATCH_DEADLINE)
                    )
            return answers + [await self._draw_alone(code) for code in codes[len(answers) :]]

    async def _draw_alone(self, code: Sized) -> str | RenderError:
        if len(code.code) > LONGEST_CODE:
            return RenderError(f"the code has {len(code.code):,} characters, past the limit of {LONGEST_CODE:,}")
        try:
            with suppress(PageCrashError):  # only a second crash, in a new browser, is this row's doing
                return (await self._call([code], self.options.timeout_seconds))[0]
            return (await self._call([code], self.options.timeout_seconds))[0]
        except PageLostError as error:
            return RenderError(str(error))

    async def _call(self, codes: list[Sized], seconds: float) -> list[str]:
        options = self.options
        given = [[(extract_code(code), *size) for code, *size in codes], options.scale, 1000 * _BATCH_SECONDS]
        return (await self._page.evaluate(f"drawRows(...{json.dumps(given)})", seconds, options.memory_gb)).split("\n")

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


def _result(line: str | RenderError) -> Drawing | RenderError:
    if isinstance(line, RenderError):
        return line
    answer = json.loads(line)
    return RenderError(answer["error"]) if "error" in answer else drawing_of(answer)
