"""One offline Chromium page with ECharts in it, which is replaced whenever it hangs, swells or dies."""

from __future__ import annotations

import asyncio
import os
import shutil
import subprocess
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

import psutil

from chartloom.errors import InputError, SetupError

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, CDPSession, Playwright

_HERE = Path(__file__).parent
ECHARTS = _HERE / "echarts/echarts.min.js"
_LIBRARIES = [ECHARTS, _HERE / "echarts/dataTool.min.js"]
_OWN_SCRIPTS = [_HERE / "page" / f"{name}.js" for name in ("wire", "bare", "guest", "realm", "shapes", "draw")]
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Frames inherit it. Scripts run only through eval, so markup can start none.
_POLICY = "default-src 'none'; script-src 'unsafe-eval'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_PAGE = f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{_POLICY}"><body>'
_FLAGS = [
    "--host-resolver-rules=MAP * ^NOTFOUND",  # numeric addresses too
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--harmony-shadow-realm",  # where it is unknown, frames do the same work
    "--disable-gpu",
    "--disable-lcd-text",
]
_PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH", "SYSTEMROOT")  # and so no keys
_LONGEST_SCRATCH = 56  # characters: Chromium makes a socket below it, and a socket's path is short
# Removes the browser's folder once its pipe closes, however this process ends: a job's workers are killed.
_SWEEP = 'exec 3<&0; (read line <&3; sleep 2; rm -rf -- "$0") &'
_START_SECONDS = 120
_WATCH_SECONDS = 0.25
_CALLS_PER_BROWSER = 5000  # bounds whatever the page may leak


class PageLostError(InputError):
    """The call ran past a limit, or the browser died."""


class PageCrashError(PageLostError):
    """The browser died, which the call need not have caused."""


def find_chromium() -> str:
    """Raises SetupError naming whichever part of rendering is not installed."""
    if find_spec("playwright") is None:
        raise SetupError('rendering needs the `render` extra: pip install ".[render]" in the project\'s folder')
    if not all(library.is_file() for library in _LIBRARIES):
        raise SetupError(
            "rendering needs ECharts, which npm fetches while Chartloom is built, and this copy was built without it; "
            "install npm, then install Chartloom again with --force-reinstall --no-deps --no-cache-dir"
        )
    named = os.environ.get("CHARTLOOM_CHROMIUM")
    program = next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)
    if program is None and named:
        raise SetupError(f"CHARTLOOM_CHROMIUM is {named}, which is not a program")
    if program is None:
        raise SetupError("rendering needs Chromium: put `chromium` on PATH, or its path in CHARTLOOM_CHROMIUM")
    return program


class WarmPage:
    def __init__(self) -> None:
        self._program = find_chromium()
        self._playwright: Playwright | None = None
        self._sweeper: subprocess.Popen[bytes] | None = None
        self._session: CDPSession | None = None
        self._process: psutil.Process | None = None
        self._died = asyncio.Event()
        self._home = ""
        self._calls = 0
        self._may_sandbox = hasattr(os, "geteuid") and os.geteuid() != 0

    async def evaluate(self, expression: str, seconds: float, memory_gb: float) -> str:
        """The text that a JavaScript expression gives."""
        from playwright.async_api import Error

        session = await self.ready()
        self._calls += 1
        deadline = time.monotonic() + seconds
        call = asyncio.ensure_future(session.send("Runtime.evaluate", {"expression": expression}))
        try:
            while not (await asyncio.wait([call], timeout=_WATCH_SECONDS))[0]:
                if self._died.is_set():
                    raise PageCrashError("the browser crashed, perhaps for lack of memory")
                if time.monotonic() > deadline:
                    raise PageLostError(f"timed out after {seconds:g} s; the code may loop for ever")
                if self._memory() > memory_gb * 2**30:
                    raise PageLostError(f"needed more than {memory_gb:g} GB of memory")
            text = call.result()["result"].get("value")
        except (Error, PageLostError) as error:
            call.cancel()
            await self.close()
            raise PageCrashError("the browser crashed") if isinstance(error, Error) else error from None
        if not isinstance(text, str):
            await self.close()
            raise PageCrashError("the page failed")
        return text

    async def ready(self) -> CDPSession:
        from playwright.async_api import Error

        if self._died.is_set() or self._calls >= _CALLS_PER_BROWSER:
            await self.close()
        if self._session is None:
            try:
                self._session = await asyncio.wait_for(self._start(), _START_SECONDS)
            except (Error, TimeoutError) as error:
                await self.close()
                raise SetupError(f"{self._program} could not be started: {str(error)[:1500] or 'timed out'}") from None
        return self._session

    async def _start(self) -> CDPSession:
        from playwright.async_api import async_playwright

        self._playwright = await async_playwright().start()
        self._home = mkdtemp(prefix="chartloom-")
        self._sweeper = subprocess.Popen(
            ["/bin/sh", "-c", _SWEEP, self._home],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._sweeper.wait()  # the shell, which has left the waiting to its child
        context = await self._launch(self._playwright)
        browser, page = context.browser, context.pages[0]
        assert browser
        processes = await (await browser.new_browser_cdp_session()).send("SystemInfo.getProcessInfo")
        self._process = psutil.Process(next(one["id"] for one in processes["processInfo"] if one["type"] == "browser"))
        died = self._died
        page.on("crash", lambda _: died.set())
        browser.on("disconnected", lambda _: died.set())
        await page.set_content(_PAGE)
        session = await context.new_cdp_session(page)
        own = "\n".join(script.read_text("utf-8") for script in _OWN_SCRIPTS)
        still = "requestAnimationFrame = () => 0"  # ECharts would keep the compositor making frames that nobody sees
        for script in (
            still,
            *(library.read_text("utf-8") for library in _LIBRARIES),
            f'(() => {{"use strict";{own}}})()',
        ):
            loaded = await session.send("Runtime.evaluate", {"expression": f"{script}\n;0"})
            if "exceptionDetails" in loaded:
                raise SetupError(f"{self._program} could not load ECharts: {loaded['result'].get('description')}")
        return session

    async def _launch(self, playwright: Playwright) -> BrowserContext:
        """With Chromium's own sandbox where the user may have one. The limits on a row's code do not rest on it."""
        from playwright.async_api import Error

        scratch = self._home if len(self._home) <= _LONGEST_SCRATCH else "/tmp"
        environment: dict[str, str | float | bool] = {"HOME": self._home, "TMPDIR": scratch}
        environment |= {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        while True:
            try:
                return await playwright.chromium.launch_persistent_context(
                    Path(self._home) / "profile",
                    artifacts_dir=self._home,
                    executable_path=self._program,
                    args=_FLAGS,
                    env=environment,
                    chromium_sandbox=self._may_sandbox,
                    viewport={"width": 16, "height": 16},  # charts are drawn off the screen
                    offline=True,
                    service_workers="block",
                    accept_downloads=False,
                    locale="en-US",
                    timezone_id="UTC",
                )
            except Error:
                if not self._may_sandbox:
                    raise
                self._may_sandbox = False

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._process, *self._process.children(recursive=True)] if self._process else []
        except psutil.Error:
            return []

    def _memory(self) -> int:
        sizes = [0]
        for process in self._family():
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
        return max(sizes)

    async def close(self) -> None:
        for process in self._family():  # a page that hangs does not answer a polite request
            with suppress(psutil.Error):
                process.kill()
        if self._playwright:
            with suppress(Exception):
                await asyncio.wait_for(self._playwright.stop(), _START_SECONDS)
        if self._sweeper:
            self._sweeper.communicate()
            shutil.rmtree(self._home, ignore_errors=True)
        self._playwright = self._sweeper = self._session = self._process = None
        self._home, self._calls, self._died = "", 0, asyncio.Event()
