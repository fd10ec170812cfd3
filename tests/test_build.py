"""ECharts gets into the package only through the build, and only as the pinned release."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from rendered_charts import need_rendering

PROJECT = Path(__file__).parent.parent
ECHARTS = "chartloom/rendering/echarts/echarts.min.js"


@pytest.fixture
def checkout(tmp_path):
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, tmp_path)
    for name in ("lib", "jobs"):
        shutil.copytree(PROJECT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "echarts"))
    return tmp_path


def build_without_npm(checkout, **variables):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    done = subprocess.run(command, cwd=checkout, env={"PATH": os.devnull} | variables, capture_output=True, text=True)
    return done.stderr, [name for wheel in checkout.glob("dist/*.whl") for name in ZipFile(wheel).namelist()]


def test_without_npm_the_wheel_builds_and_says_what_it_lacks(checkout):
    (checkout / "lib" / ECHARTS).parent.mkdir()
    (checkout / "lib" / ECHARTS).write_text("not the pinned release")
    said, names = build_without_npm(checkout)
    assert "npm is not on PATH" in said
    assert ("chartloom/rendering/page/draw.js" in names, ECHARTS in names) == (True, False)


def test_echarts_from_an_earlier_build_goes_into_the_wheel_with_its_licence(checkout):
    need_rendering()
    shutil.copytree((PROJECT / "lib" / ECHARTS).parent, (checkout / "lib" / ECHARTS).parent)
    assert {ECHARTS, "chartloom/rendering/echarts/LICENSE"} <= set(build_without_npm(checkout)[1])


def test_another_tarball_stops_the_build(checkout):
    (checkout / "echarts.tgz").write_text("something else")
    said, names = build_without_npm(checkout, CHARTLOOM_ECHARTS_TARBALL="echarts.tgz")
    assert ("is not the pinned" in said, names) == (True, [])
