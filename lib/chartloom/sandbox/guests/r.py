"""R with ggplot2, embedded in the server, because R itself has no way to confine a copy after a fork."""

from __future__ import annotations

import ctypes
import json
import os
from pathlib import Path

from chartloom.errors import SetupError
from chartloom.sandbox.folders import DESCRIPTION, PICTURE, SCRIPT
from chartloom.sandbox.guests import Guest

_SOURCES = ("ggplot2_objects.R", "run.R")


class _EmbeddedR:
    def __init__(self) -> None:
        try:
            self._library = ctypes.CDLL(f"{os.environ['R_HOME']}/lib/libR.so", ctypes.RTLD_GLOBAL)
        except OSError as error:
            raise SetupError(f"R was built without its shared library ({error}); use Debian's R") from None
        arguments = [b"R", b"--no-echo", b"--no-save", b"--no-restore", b"--no-init-file", b"--no-readline"]
        self._library.Rf_initEmbeddedR(len(arguments), (ctypes.c_char_p * len(arguments))(*arguments))
        ctypes.c_int.in_dll(self._library, "R_Interactive").value = 0
        self._library.R_ParseEvalString.restype = ctypes.c_void_p

    def evaluate(self, expression: str) -> int:
        """An R error must not unwind through Python's frames, so it is printed and becomes the status 1."""
        report = 'cat("\\nError: ", gsub("\\\\s+", " ", conditionMessage(error)), "\\n", sep = "", file = stderr())'
        guarded = f"base::tryCatch({{ {expression}; 0L }}, error = function(error) {{ {report}; 1L }})"
        result = self._library.R_ParseEvalString(guarded.encode(), ctypes.c_void_p.in_dll(self._library, "R_BaseEnv"))
        return int(self._library.Rf_asInteger(ctypes.c_void_p(result)))

    def run(self, describe: bool) -> int:
        self._scratch = bytes(Path.cwd())  # kept, since R holds only the pointer
        ctypes.c_char_p.in_dll(self._library, "R_TempDir").value = self._scratch
        description = f'"{DESCRIPTION}"' if describe else "NULL"
        return self.evaluate(f'getOption("chartloom")$run_script("{SCRIPT}", "{PICTURE}", {description})')


def start(home: Path) -> Guest:
    r = _EmbeddedR()
    r.evaluate("options(chartloom = new.env(parent = as.environment(2)))")
    for name in _SOURCES:
        path = json.dumps(str(Path(__file__).with_name(name)), ensure_ascii=False)
        if r.evaluate(f'sys.source({path}, getOption("chartloom"))'):
            raise SetupError("R cannot load ggplot2 and jsonlite; on Debian: apt-get install r-cran-{ggplot2,jsonlite}")
    r.evaluate('writeLines(c(.libPaths(), R.home(), R.home("share"), "/etc/R"), "libraries")')
    return Guest([Path(line) for line in (home / "libraries").read_text().splitlines()], r.run)
