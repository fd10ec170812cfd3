"""Runs untrusted plotting scripts in Python, R and LaTeX.

with Sandbox("r") as sandbox:
    run = sandbox.run(script)  # run.pdf, or run.failure
"""

from chartloom.sandbox.caps import Caps
from chartloom.sandbox.host import LANGUAGES, Language, Run, Sandbox, check_sandbox

__all__ = ["LANGUAGES", "Caps", "Language", "Run", "Sandbox", "check_sandbox"]
