"""A model's name as the model libraries take it."""

from __future__ import annotations

import json
import os
import shutil
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from chartloom.errors import SetupError
from chartloom.storage import locate


def stated(model: str, file: str, key: str) -> str:
    """A value in a JSON file of a folder or s3:// prefix. It is empty where there is none, as for a hub name."""
    path = locate(model) / file
    try:
        return str(json.loads(path.read_bytes()).get(key, "")) if path.entry() else ""
    except ValueError as error:
        raise SetupError(f"{path}: not valid JSON: {error}") from None


def fetched(model: str) -> str:
    """A hub name or a folder stays as it is. An s3:// prefix is copied once for each machine and content."""
    if "://" not in model:
        if model.startswith(("/", ".", "~")) and not Path(model).expanduser().is_dir():
            raise SetupError(f"{model}: there is no such folder")
        return str(Path(model).expanduser()) if model.startswith("~") else model
    prefix = locate(model)
    found = {entry.location.relative_to(prefix) or "": entry for entry in prefix.walk()}
    # A training run leaves checkpoints in subfolders, which loading does not need.
    files = {name: entry for name, entry in sorted(found.items()) if "/" not in name}
    if not files:
        raise SetupError(f"{model}: there are no model files at this prefix")
    content = sha256(repr([model, *((name, entry.version) for name, entry in files.items())]).encode()).hexdigest()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chartloom", "models", content[:32])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):  # replicas on one pod start together
        if not folder.is_dir():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            for name, entry in files.items():
                with entry.location.reading() as source, (draft / name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            draft.rename(folder)
    return str(folder)
