"""Puts ECharts into the package while it is built, so that it is never committed and no job downloads it.

Without npm the build goes on, and only rendering says what is missing. Run as a script, this fills a checkout.
"""

from __future__ import annotations

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "echarts@6.1.0"
INTEGRITY = "sha512-q0yaFPggC9FUdsWH4blavRWFmxdrIodbkoKNAjJudAI6CA9gNPxHtV2RcZNEepZVlk4yvBYkOkbk6HIVpIyHZA=="
FOLDER = "lib/chartloom/rendering/echarts"
# Each file with its own SHA-256, by which a copy from an earlier build is known to be sound.
MEMBERS = {
    "dist/echarts.min.js": "b66b25aeb4df84e33199dc21694014d336d222cbd9deb0e5a7c14bd6aa0d0fd0",
    "dist/extension/dataTool.min.js": "92d5f7d6c7b571ada0d6a0b03d0427e40f6d56ef8d25c1ac9545b77df79263e4",
    "LICENSE": "634293835b43a6dd2094fa39182a3d9a6b9ca43b7fdb9ac354e8037af2a3093a",
    "NOTICE": "d491d358344f842685c1b1585970999db65fe30ecf7ef3867af8814f4016c016",
    "licenses/LICENSE-d3": "e1211892da0b0e0585b7aebe8f98c1274fba15bafe47fa1f4ee8a7a502c06304",
}
NPM_SECONDS = 180


class EChartsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if problem := provide(Path(self.root) / FOLDER):
            self.app.display_warning(f"Built without ECharts, so it cannot render: {problem}")
        else:
            build_data["artifacts"].append(f"/{FOLDER}")


def provide(folder: Path) -> str:
    """Fills `folder`, or says why it could not. A download that is not the pinned one stops the build."""
    if all(_is_sound(folder / Path(member).name, digest) for member, digest in MEMBERS.items()):
        return ""
    shutil.rmtree(folder, ignore_errors=True)
    with TemporaryDirectory() as scratch:
        if given := os.environ.get("CHARTLOOM_ECHARTS_TARBALL"):
            tarball = Path(given)
        elif problem := _pack(scratch):
            return problem
        else:
            (tarball,) = Path(scratch).glob("*.tgz")
        found = "sha512-" + base64.b64encode(hashlib.sha512(tarball.read_bytes()).digest()).decode()
        if found != INTEGRITY:
            raise RuntimeError(f"{tarball.name} is not the pinned {PACKAGE}: its checksum is {found}")
        folder.mkdir(parents=True)
        with tarfile.open(tarball) as archive:
            for member in MEMBERS:
                content = archive.extractfile(f"package/{member}")
                assert content
                (folder / Path(member).name).write_bytes(content.read())
    return ""


def _is_sound(file: Path, digest: str) -> bool:
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == digest


def _pack(scratch: str) -> str:
    npm = shutil.which("npm")
    if npm is None:
        return "npm is not on PATH"
    command = [
        npm,
        "pack",
        PACKAGE,
        "--ignore-scripts",
        "--prefer-offline",
        "--no-update-notifier",
        "--fetch-retries=1",
    ]
    try:
        subprocess.run(command, cwd=scratch, check=True, capture_output=True, text=True, timeout=NPM_SECONDS)
    except subprocess.TimeoutExpired:
        return f"npm gave no answer in {NPM_SECONDS} s"
    except subprocess.CalledProcessError as error:
        return f"npm could not fetch {PACKAGE}: {error.stderr.strip()[:300]}"
    return ""


if __name__ == "__main__":
    sys.exit(provide(Path(__file__).parent / FOLDER) or None)
