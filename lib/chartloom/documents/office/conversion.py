"""Brings an encrypted or legacy Office file into the zip of XML that is read."""

from __future__ import annotations

from io import BytesIO

from chartloom.documents.archives import Archive, Budget
from chartloom.documents.file_types import DOC, DOCX, LOCKED_OFFICE, PPT, PPTX, XLS, XLSX, FileType, identify
from chartloom.documents.libreoffice import convert
from chartloom.errors import InputError

_MODERN = {PPT: PPTX, XLS: XLSX, DOC: DOCX}
_EXCEL_DEFAULT_PASSWORD = "VelvetSweatshop"  # from the format's specification: such files open without a prompt


def as_package(data: bytes, budget: Budget, password: str | None) -> tuple[bytes, FileType]:
    file_type = identify(data)
    if file_type in (LOCKED_OFFICE, *_MODERN):
        data = _decrypted(data, password, must_be_locked=file_type is LOCKED_OFFICE)
        file_type = identify(data)
    if modern := _MODERN.get(file_type):
        (converted,) = convert([(data, file_type)], modern, budget.limits)
        if converted is None:
            raise InputError(f"truncated or damaged: LibreOffice could not open it as {file_type.name}")
        return converted, modern
    if file_type not in (PPTX, XLSX, DOCX):
        raise InputError(f"it holds {file_type.name}, not an Office document")
    return data, file_type


def calculated(workbook: bytes, budget: Budget) -> bytes:
    """The workbook with the results of its formulas."""
    _check_zip(workbook, budget)
    (converted,) = convert([(workbook, XLSX)], XLSX, budget.limits)
    if converted is None:
        raise InputError("LibreOffice could not open it")
    return converted


def _check_zip(data: bytes, budget: Budget) -> None:
    """Refuses a bomb before LibreOffice is handed it."""
    limit = budget.limits.xml_bytes
    for name, member in Archive(data, Budget(budget.limits)).members():
        if name.endswith(".xml") and member.file_size > limit:
            raise InputError(f"{name} is larger than the limit of {limit:,} bytes of XML")


def _decrypted(data: bytes, password: str | None, must_be_locked: bool) -> bytes:
    import msoffcrypto
    from msoffcrypto.exceptions import InvalidKeyError

    try:
        file = msoffcrypto.OfficeFile(BytesIO(data))
        if not file.is_encrypted():
            return data
    except Exception as error:
        if must_be_locked:
            raise InputError(f"encrypted in a way that is not read ({error})") from error
        return data  # LibreOffice opens older versions than msoffcrypto knows
    for attempt in filter(None, (password, _EXCEL_DEFAULT_PASSWORD)):
        plain = BytesIO()
        try:
            file.load_key(password=attempt)
            file.decrypt(plain)
        except InvalidKeyError:
            continue
        except Exception as error:
            raise InputError(f"encrypted in a way that is not read ({error})") from error
        return plain.getvalue()
    raise InputError("encrypted, and the password is wrong" if password else "encrypted; pass --password-env NAME")
