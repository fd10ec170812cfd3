"""The built package, rather than the checkout, as a user installs it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from run_output import rows_of

PROJECT = Path(__file__).parent.parent


def test_the_wheel_digitizes_the_examples_outside_the_checkout(tmp_path):
    run = lambda *command, **options: subprocess.run(command, check=True, **{"cwd": tmp_path} | options)  # noqa: E731
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=PROJECT)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # Tests have no network, so the dependencies are borrowed. A borrowed folder's own .pth files, among them the
    # one that points at the checkout, are not read.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(PROJECT / "examples", tmp_path / "in")
    environment = {"PATH": os.defpath, "HOME": str(tmp_path), "RAY_ADDRESS": "local"}
    run(python, "-c", f"import chartloom; assert chartloom.__file__.startswith({str(packages)!r})", env=environment)
    run(tmp_path / "env/bin/chartloom", "digitize", "in", "--out", "out", env=environment)

    files = rows_of(tmp_path / "out", "files")
    assert [(row["status"], row["reason"]) for row in files] == [("done", "")] * len(list((tmp_path / "in").iterdir()))
    assert {chart["method"] for chart in rows_of(tmp_path / "out", "charts")} == {"office", "vector", "pixels"}
    page = (tmp_path / "out/report.html").read_text()
    assert "data:image/webp" in page
    assert not re.search("(could not be|was not) opened again", page)


def test_the_base_install_needs_neither_torch_nor_a_display():
    needed, unvisited = set(), [Requirement("chartloom")]
    while unvisited:
        package = unvisited.pop()
        needed.add(package.name.lower())
        for requirement in map(Requirement, requires(package.name) or ()):
            applies = not requirement.marker or any(
                requirement.marker.evaluate({"extra": e}) for e in {"", *package.extras}
            )
            if applies and requirement.name.lower() not in needed:
                unvisited.append(requirement)
    assert needed & {"torch", "opencv-python", "opencv-python-headless"} == {"opencv-python-headless"}
