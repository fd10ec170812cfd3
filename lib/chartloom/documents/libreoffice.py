"""Converts legacy formats with LibreOffice, in a profile of its own that runs no macros and follows no links."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from chartloom.documents.file_types import FileType
from chartloom.documents.limits import Limits
from chartloom.errors import InputError

_PROGRAMS = ("soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice")
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Calc/Formula/Load", "OOXMLRecalcMode", "0"),  # always, which is what an xlsx file is converted for
    ("Calc/Content/Update", "Link", "1"),  # the two programs number "never" differently
    ("Writer/Content/Update", "Link", "0"),
)
# LibreOffice opens every address through a provider for its scheme. No setting stops it from asking for linked
# pictures, so the profile lists only the providers that stay on this machine.
_PROVIDERS = {
    "file": "File",
    "vnd.sun.star.expand": "Expand",
    "vnd.sun.star.hier": "Hierarchy",
    "vnd.sun.star.pkg": "Package",
    "vnd.sun.star.zip": "Package",
    "vnd.sun.star.tdoc": "TransientDocuments",
}
_INHERITED = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "FONTCONFIG_PATH", "XDG_CACHE_HOME")  # and no secrets


def convert(files: Sequence[tuple[bytes, FileType]], to: FileType, limits: Limits) -> list[bytes | None]:
    """Converts several files with one start of the program. None for each that it could not open."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        raise InputError(f"{files[0][1].name} is read through LibreOffice; install it and put soffice on PATH")
    with TemporaryDirectory(prefix="chartloom-") as scratch:
        folder = Path(scratch)
        inputs = [folder / f"{index}.{file_type.extension}" for index, (_, file_type) in enumerate(files)]
        for path, (data, _) in zip(inputs, files, strict=True):
            path.write_bytes(data)
        profile = f"-env:UserInstallation={_write_profile(folder / 'profile').as_uri()}"
        options = [profile, "--headless", "--norestore", "--convert-to", to.extension, "--outdir", str(folder / "out")]
        _run([program, *options, *map(str, inputs)], folder, limits.conversion_seconds)
        outputs = [folder / "out" / f"{path.stem}.{to.extension}" for path in inputs]
        return [path.read_bytes() if path.exists() else None for path in outputs]


def _write_profile(profile: Path) -> Path:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    providers = "".join(
        f'<node oor:name="{scheme}" oor:op="replace">'
        f'<prop oor:name="ServiceName"><value>com.sun.star.ucb.{name}ContentProvider</value></prop>'
        f'<prop oor:name="URLTemplate"><value>{scheme}</value></prop><prop oor:name="Arguments"><value/></prop></node>'
        for scheme, name in _PROVIDERS.items()
    )
    items += (
        '<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">'
        f'<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{providers}</node></node></item>'
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        f'<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return profile


def _run(command: list[str], folder: Path, seconds: float) -> None:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=environment | {"HOME": str(folder), "TMPDIR": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,  # soffice is a launcher, so its children must end with it
    )
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        raise InputError(f"LibreOffice did not convert it within {seconds:g} seconds") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
