"""The job's side of the sandbox."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import astuple, dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp
from typing import Any, Literal, Self, get_args

from chartloom.errors import SetupError
from chartloom.sandbox.caps import Caps
from chartloom.sandbox.folders import DESCRIPTION, OUTPUT, PICTURE, SCRIPT, remove_folder

Language = Literal["python", "r", "latex"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_PROGRAMS = {
    "r": ("R", "r-base-core r-cran-ggplot2 r-cran-jsonlite"),
    "latex": ("pdflatex", "texlive-latex-extra texlive-pictures texlive-fonts-recommended lmodern"),
}
_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "SOURCE_DATE_EPOCH": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_KEPT_OUTPUT = 4000  # characters, from the end
_ERROR_LINE = {"python": r"^[\w.]*(?:Error|Exception|Exit)\b.*", "r": r"^Error: .*", "latex": r"^! .*"}


@dataclass(frozen=True)
class Run:
    """All of it comes from the script, and is as untrusted as the script is."""

    failure: str  # "" where the script ran to its end and drew something
    pdf: bytes = b""
    output: str = ""  # the end of what it printed
    description: str = ""  # what the plotting library says of the figure, where that was asked for
    seconds: float = 0.0  # of CPU


class Sandbox:
    """Starts at first use. Raises SetupError where scripts cannot be confined or run. Not for several threads."""

    def __init__(self, language: Language, caps: Caps | None = None) -> None:
        self._language, self._caps = language, caps or Caps()
        self._server: _Server | None = None

    def run(self, script: str, *, describe: bool = False) -> Run:
        try:
            return self._run(script, describe)
        except _ServerLostError:  # a script cannot end it, so the script gets a second try
            return self._run(script, describe)

    def _run(self, script: str, describe: bool) -> Run:
        self._server = server = self._server or _Server(self._language, self._caps)
        try:
            scratch = server.new_folder()
            (scratch / SCRIPT).write_bytes(script.removeprefix("\ufeff").encode(errors="replace"))
            answer = server.ask({"scratch": str(scratch), "describe": describe})
        except BaseException:
            self.close()
            raise
        try:
            return self._collect(scratch, answer["failure"], answer["seconds"])
        finally:
            remove_folder(scratch)

    def _collect(self, scratch: Path, failure: str, seconds: float) -> Run:
        output = _read(scratch / OUTPUT).decode(errors="replace")[-_KEPT_OUTPUT:]
        if failure.startswith("exit") and (errors := re.findall(_ERROR_LINE[self._language], output, re.MULTILINE)):
            failure = errors[0 if self._language == "latex" else -1].removeprefix("! ")
        pdf = b"" if failure else _read(scratch / PICTURE)
        if not pdf:
            return Run(failure or "drew nothing", output=output, seconds=seconds)
        return Run("", pdf, output, _read(scratch / DESCRIPTION).decode(errors="replace"), seconds)

    def close(self) -> None:
        if self._server:
            self._server.close()
            self._server = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def check_sandbox(*languages: Language) -> None:
    """Confines a process and sees it refused, and looks for each language's program. Raises SetupError with why not."""
    for language in languages:
        _check_installed(language)
    _Server("", Caps()).close()


def _check_installed(language: str) -> None:
    if language == "python" and find_spec("matplotlib") is None:
        raise SetupError("Python scripts need matplotlib; install the `render` extra: pip install '.[render]'")
    if language in _PROGRAMS and not shutil.which((needs := _PROGRAMS[language])[0]):
        raise SetupError(f"`{needs[0]}` is not on PATH; on Debian: apt-get install {needs[1]}")


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


class _ServerLostError(SetupError):
    pass


class _Server:
    def __init__(self, language: str, caps: Caps) -> None:
        if sys.platform != "linux":
            raise SetupError("scripts cannot be run safely here: the sandbox needs Linux; use a container")
        _check_installed(language)
        self._home = Path(mkdtemp(prefix="chartloom-sandbox-"))
        self._log = TemporaryFile()  # noqa: SIM115
        places = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(self._home), "TMPDIR": str(self._home)}
        places["PYTHONPATH"] = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path if entry)
        command = [sys.executable, "-P", "-m", "chartloom.sandbox.server", language, str(self._home)]
        self._process = subprocess.Popen(
            # `R CMD` sets the variables by which R's library finds its home.
            [*(["R", "CMD"] if language == "r" else []), *command, *map(str, astuple(caps))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_ENVIRONMENT | places,
            cwd=self._home,
            start_new_session=True,
        )
        try:
            if refusal := self._answer().get("refusal"):
                raise SetupError(f"scripts cannot be run safely here: {refusal}")
        except BaseException:
            self.close()
            raise

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._home))

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `_answer` says why
            os.write(self._process.stdin.fileno(), json.dumps(request).encode() + b"\n")
        return self._answer()

    def _answer(self) -> dict[str, Any]:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return dict(json.loads(line))
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise _ServerLostError(f"the sandbox's interpreter ended with status {self._process.wait()}: {last_words}")

    def close(self) -> None:
        self._process.kill()  # which ends a running script too
        self._process.communicate()
        self._log.close()
        remove_folder(self._home)
