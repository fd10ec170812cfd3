"""From what a user types to a Location."""

from __future__ import annotations

import os
import re
from pathlib import Path

from chartloom.errors import SetupError
from chartloom.storage.local import LocalPath
from chartloom.storage.location import Location

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*)://([^/]*)/?(.*)", re.DOTALL)


def locate(path: str | os.PathLike[str] | Location) -> Location:
    """A local path or an `s3://` URL. Every spelling of one folder gives the same Location."""
    if isinstance(path, Location):
        return path
    text = os.fspath(path)
    if not text:
        raise SetupError("the path is empty")
    if url := _URL.fullmatch(text):
        scheme, bucket, key = url.groups()
        if scheme.lower() != "s3" or not bucket:
            raise SetupError(f"{text}: give a local path or s3://BUCKET/PREFIX")
        from chartloom.storage.s3 import S3Path  # boto3 is slow to import

        return S3Path(bucket, key.rstrip("/"))
    local = Path(text).expanduser()
    # A link to a file keeps its own name, as it does when its folder is listed.
    return LocalPath(str(local.resolve() if local.is_dir() else local.parent.resolve() / local.name))
