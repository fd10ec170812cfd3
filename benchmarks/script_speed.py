"""Scripts per CPU-second in the warm sandbox, against one fresh and unconfined process for each of the same scripts.

Run `python benchmarks/script_speed.py [COUNT]`. The sandbox's start is counted, and also shown apart.
"""

from __future__ import annotations

import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from chartloom.code.scripts import to_script
from chartloom.sandbox import LANGUAGES, Sandbox
from chartloom.synthesis.multilingual.sampled import SUBTYPES
from chartloom.synthesis.sampler import Sampler

FRESH = {"python": [sys.executable], "r": ["Rscript"], "latex": ["pdflatex", "-interaction=batchmode"]}


def cpu_seconds() -> float:
    """Of this process, of its children that have ended, and of those that live with theirs."""
    ended = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(sum(use[:2]) for use in ended) + sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children())


def main(count: int) -> None:
    charts = [Sampler(1, SUBTYPES).sample(index).chart for index in range(count)]
    for language in LANGUAGES:
        scripts = [to_script(chart, language) for chart in charts]
        start = cpu_seconds()
        with TemporaryDirectory() as folder:
            for script in scripts:
                Path(folder, "script").write_text(script)
                subprocess.run([*FRESH[language], "script"], cwd=folder, check=True, capture_output=True)
        fresh = cpu_seconds() - start
        with Sandbox(language) as sandbox:
            sandbox.run("")
            warming = cpu_seconds() - start - fresh
            if failures := [run.failure for script in scripts if (run := sandbox.run(script)).failure]:
                sys.exit(failures[0])
            warm = cpu_seconds() - start - fresh - warming
        print(
            f"{language}: fresh {fresh / count:.2f} s, warm {warm / count:.2f} s a script: {fresh / warm:.1f} times "
            f"the rate, or {fresh / (warm + warming):.1f} with its start of {warming:.1f} s"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
