"""LaTeX with pgfplots. Each script is a new pdflatex; one that opens with our preamble finds it already loaded."""

from __future__ import annotations

import gzip
import os
import shutil
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path

from chartloom.code.latex_text import PREAMBLE
from chartloom.errors import SetupError
from chartloom.sandbox.folders import PICTURE, SCRIPT
from chartloom.sandbox.guests import Guest

_OPTIONS = ("-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape")
_TREES = "$TEXMFDIST:$TEXMFLOCAL:$TEXMFSYSVAR:$TEXMFSYSCONFIG:$SELFAUTOLOC:/etc/texmf"


def start(home: Path) -> Guest:
    os.environ["max_print_line"] = "1000"  # noqa: SIM112 - TeX would break an error's message at 79 characters
    formats = home / "formats"
    formats.mkdir()
    (formats / "warm.tex").write_text(PREAMBLE + "\\dump\n")
    built = subprocess.run(["pdflatex", "-ini", *_OPTIONS, "&pdflatex", "warm.tex"], cwd=formats, capture_output=True)
    if built.returncode:
        cause = built.stdout.decode(errors="replace").partition("\n! ")[2].partition("\n")[0]
        raise SetupError(f"pdflatex lacks a package ({cause}); on Debian: apt-get install texlive-latex-extra lmodern")
    warm_format = formats / "warm.fmt"
    with suppress(gzip.BadGzipFile):  # TeX also reads it unpacked, and unpacking is a third of a script's time
        warm_format.write_bytes(gzip.decompress(warm_format.read_bytes()))
    trees = subprocess.run(["kpsewhich", f"-expand-var={_TREES}"], capture_output=True, text=True, check=True).stdout
    probe = Path(__file__).with_name("pgfplots_objects.tex").read_text()
    run = partial(_run, str(shutil.which("pdflatex")), warm_format, probe)
    return Guest([formats, *(Path(tree) for tree in trees.strip().split(":") if tree)], run)


def _run(program: str, warm_format: Path, probe: str, describe: bool) -> int:
    source, options = Path(SCRIPT).read_text(), [*_OPTIONS, f"-jobname={Path(PICTURE).stem}"]
    if source.startswith(PREAMBLE):
        source = "\n" * PREAMBLE.count("\n") + source.removeprefix(PREAMBLE)  # errors keep their line numbers
        options.append(f"-fmt={warm_format}")
    Path("script.tex").write_text(source)
    Path("probe.tex").write_text(probe if describe else "")
    os.execv(program, [program, *options, r"\input{probe.tex}\input{script.tex}"])
