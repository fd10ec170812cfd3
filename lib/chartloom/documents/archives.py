"""Zip archives, unpacked in memory one member at a time and within a budget."""

from __future__ import annotations

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, compressor_names  # type: ignore[attr-defined]

from chartloom.documents.limits import Limits
from chartloom.errors import InputError

_ENCRYPTED_FLAG = 0x1
_AES_METHOD = 99


@dataclass
class Budget:
    """What one input has unpacked so far. Nested archives share it, so that nesting cannot multiply a limit."""

    limits: Limits
    size: int = 0
    members: int = 0

    def spend(self, size: int, members: int) -> None:
        if self.size + size > self.limits.unpacked_bytes:
            raise InputError(f"unpacks to {self.size + size:,} bytes, past the limit of {self.limits.unpacked_bytes:,}")
        if self.members + members > self.limits.archive_members:
            raise InputError(
                f"holds {self.members + members:,} files, past the limit of {self.limits.archive_members:,}"
            )
        self.size += size
        self.members += members


class Archive:
    """Refuses an archive by the sizes that it declares, then holds each member to its declared size."""

    def __init__(self, data: bytes, budget: Budget, password: str | None = None) -> None:
        self._zip = ZipFile(BytesIO(data))
        self._password = password
        self._member_bytes = budget.limits.member_bytes
        self._files = [info for info in self._zip.infolist() if not info.is_dir()]
        budget.spend(sum(info.file_size for info in self._files), len(self._files))

    def members(self) -> Iterator[tuple[str, ZipInfo]]:
        """Each file under a name of its own: a zip may hold one name twice."""
        seen: Counter[str] = Counter()
        for info in self._files:
            name = info.filename.replace("\\", "/")
            seen[name] += 1
            yield (name if seen[name] == 1 else f"{seen[name]}!{name}"), info

    def open(self, member: ZipInfo) -> IO[bytes]:
        if member.compress_type == _AES_METHOD:
            raise InputError("encrypted with AES, which is not read; unpack the archive first")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            # zipfile does not bound the output of its other methods, so a member could lie about its size.
            method = compressor_names.get(member.compress_type, f"method {member.compress_type}")
            raise InputError(f"packed with {method}, which is not read; unpack the archive first")
        if member.flag_bits & _ENCRYPTED_FLAG and not self._password:
            raise InputError("encrypted; pass --password-env NAME")
        try:
            return self._zip.open(member, pwd=self._password.encode() if self._password else None)
        except NotImplementedError as error:
            raise InputError(f"uses a zip feature that is not read ({error})") from error
        except RuntimeError as error:
            raise InputError("encrypted, and the password is wrong") from error

    def read(self, member: ZipInfo) -> bytes:
        if member.file_size > self._member_bytes:
            raise InputError(f"unpacks to {member.file_size:,} bytes, past the limit of {self._member_bytes:,} a file")
        return self.head(member, member.file_size + 1)  # without a size, zlib may unpack gigabytes in one call

    def head(self, member: ZipInfo, size: int) -> bytes:
        try:
            with self.open(member) as stream:
                return stream.read(size)
        except (BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"damaged inside the archive ({error})") from error


def gunzipped_head(data: bytes, size: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=BytesIO(data)).read(size)
    except (OSError, zlib.error, EOFError) as error:
        raise InputError(f"truncated or damaged gzip file ({error})") from error
