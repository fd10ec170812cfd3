"""Objects in S3 or a compatible store. Credentials and the endpoint come from the usual AWS variables and files."""

from __future__ import annotations

import errno
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, BinaryIO

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from chartloom.errors import SetupError
from chartloom.storage.location import Entry, Location

_client_lock = threading.Lock()
_has_answered = threading.Event()
_PATIENT_ATTEMPTS = 12  # botocore's waits double from 0.05 s up to 20 s, so these take about half a minute


@cache
def _shared_client(is_patient: bool) -> Any:
    """A wrong endpoint is told at once, but a store that has answered gets time to restart or to shed load."""
    retries = {"mode": "standard"} | ({"total_max_attempts": _PATIENT_ATTEMPTS} if is_patient else {})
    return boto3.Session().client("s3", config=Config(retries=retries, connect_timeout=10, max_pool_connections=32))


@dataclass(frozen=True, slots=True)
class S3Path(Location):
    bucket: str
    key: str

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.key}" if self.key else f"s3://{self.bucket}"

    def __truediv__(self, name: str) -> S3Path:
        return S3Path(self.bucket, f"{self.key}/{name}" if self.key else name)

    @contextmanager
    def _client(self, reading: bool = False) -> Iterator[Any]:
        """Tells a fault of this one object (`OSError`) from a fault of the store or the credentials."""
        try:
            with _client_lock:
                client = _shared_client(_has_answered.is_set())
            yield client
            _has_answered.set()
        except NoCredentialsError:
            raise SetupError(
                f"{self}: no S3 credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
            ) from None
        except ClientError as error:
            code = error.response["Error"].get("Code")
            if code in ("NoSuchKey", "404"):
                raise FileNotFoundError(errno.ENOENT, "No such object", str(self)) from None
            if code in ("PreconditionFailed", "ConditionalRequestConflict"):
                raise FileExistsError(errno.EEXIST, "The object exists", str(self)) from None
            if reading and code == "InvalidObjectState":
                raise OSError(errno.EIO, "The object is archived and must be restored first", str(self)) from None
            if reading and code == "AccessDenied":
                raise PermissionError(errno.EACCES, "Access denied", str(self)) from None
            if code == "NoSuchBucket":
                raise SetupError(f"{self}: there is no bucket {self.bucket!r}") from None
            if code == "403":
                raise SetupError(f"{self}: access denied; check the S3 credentials") from None
            raise SetupError(f"{self}: {error}") from None
        except (BotoCoreError, Boto3Error) as error:
            raise SetupError(f"{self}: {error}") from None

    def entry(self) -> Entry | None:
        if not self.key:
            return None
        try:
            with self._client() as client:
                head = client.head_object(Bucket=self.bucket, Key=self.key)
        except FileNotFoundError:
            return None
        return Entry(self, head["ContentLength"], _version(head["ContentLength"], head["ETag"]))

    def walk(self, enter: Callable[[Location], bool] | None = None) -> Iterator[Entry]:
        prefix = f"{self.key}/" if self.key else ""
        with self._client() as client:
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=prefix):
                for found in page.get("Contents", ()):
                    key, size = found["Key"], found["Size"]
                    if size or not key.endswith("/"):  # consoles mark a folder with an empty object
                        yield Entry(S3Path(self.bucket, key), size, _version(size, found["ETag"]))

    def read_bytes(self) -> bytes:
        with self._client(reading=True) as client:
            data: bytes = client.get_object(Bucket=self.bucket, Key=self.key)["Body"].read()
        return data

    @contextmanager
    def reading(self) -> Iterator[BinaryIO]:
        with TemporaryFile() as copy:
            with self._client(reading=True) as client:
                client.download_fileobj(self.bucket, self.key, copy)
            copy.seek(0)
            yield copy

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        with TemporaryDirectory(prefix="chartloom-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as stream:
                yield stream
            with self._client() as client:
                client.upload_file(str(draft), self.bucket, self.key)

    def write_bytes(self, data: bytes) -> None:
        with self._client() as client:
            client.put_object(Bucket=self.bucket, Key=self.key, Body=data)

    def create(self, data: bytes) -> bool:
        try:
            with self._client() as client:
                client.put_object(Bucket=self.bucket, Key=self.key, Body=data, IfNoneMatch="*")
        except FileExistsError:
            return False
        return True

    def delete(self) -> None:
        with self._client() as client:
            client.delete_object(Bucket=self.bucket, Key=self.key)


def _version(size: int, etag: str) -> str:
    return f"{size}-" + etag.strip('"')
