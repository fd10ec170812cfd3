"""A script's scratch folder."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

SCRIPT = "script"
OUTPUT = "output.txt"
PICTURE = "chart.pdf"
DESCRIPTION = "description.txt"


def remove_folder(folder: Path) -> None:
    with suppress(OSError, RecursionError):
        shutil.rmtree(folder)
    if folder.exists():  # a script can nest folders deeper than Python recurses, or make them unreadable
        subprocess.run(["chmod", "-R", "u+rwX", folder], check=False, capture_output=True)
        subprocess.run(["rm", "-rf", folder], check=False, capture_output=True)
