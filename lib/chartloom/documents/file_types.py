"""Tells a file's type by its content."""

from __future__ import annotations

import re
from dataclasses import dataclass
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from chartloom.documents.archives import gunzipped_head
from chartloom.errors import InputError

Reader = Literal["pdf", "svg", "picture", "office", "legacy", "metafile", "zip"]


@dataclass(frozen=True)
class FileType:
    name: str  # with its article, to stand in a sentence
    extensions: str  # those that it usually has, the commonest first
    reader: Reader | None = None  # None where the type is not read

    @property
    def extension(self) -> str:
        return self.extensions.split()[0]

    def goes_by(self, extension: str) -> bool:
        return extension in self.extensions.split()


PDF = FileType("a PDF", "pdf ai", "pdf")
SVG = FileType("an SVG drawing", "svg svgz", "svg")
PNG = FileType("a PNG picture", "png apng", "picture")
JPEG = FileType("a JPEG picture", "jpg jpeg jpe jfif", "picture")
WEBP = FileType("a WebP picture", "webp", "picture")
GIF = FileType("a GIF picture", "gif", "picture")
BMP = FileType("a BMP picture", "bmp", "picture")
TIFF = FileType("a TIFF picture", "tif tiff", "picture")
EMF = FileType("an EMF picture", "emf emz", "metafile")
WMF = FileType("a WMF picture", "wmf wmz", "metafile")
ZIP = FileType("a zip archive", "zip", "zip")
PPTX = FileType("a PowerPoint presentation", "pptx pptm potx potm ppsx ppsm", "office")
XLSX = FileType("an Excel workbook", "xlsx xlsm xltx xltm", "office")
DOCX = FileType("a Word document", "docx docm dotx dotm", "office")
PPT = FileType("a legacy PowerPoint presentation", "ppt pps pot", "legacy")
XLS = FileType("a legacy Excel workbook", "xls xlt", "legacy")
DOC = FileType("a legacy Word document", "doc dot", "legacy")
# LibreOffice could open the next five, but would pull in any picture on this machine that they link to.
XLSB = FileType("a binary Excel workbook", "xlsb")
RTF = FileType("an RTF document", "rtf")
ODP = FileType("an OpenDocument presentation", "odp otp")
ODS = FileType("an OpenDocument spreadsheet", "ods ots")
ODT = FileType("an OpenDocument text", "odt ott")
LOCKED_OFFICE = FileType("an encrypted Office file", f"{PPTX.extensions} {XLSX.extensions} {DOCX.extensions}", "office")
COMPOUND = FileType("a compound file that holds no Office document", "msg db")
GZIP = FileType("a gzip file", "gz")
HTML = FileType("an HTML page", "html htm")
XML = FileType("an XML file", "xml")
TEXT = FileType("a text file", "txt")
UNKNOWN = FileType("a file of unknown type", "bin")

_READABLE = (PDF, SVG, PNG, JPEG, WEBP, GIF, BMP, TIFF, EMF, WMF, ZIP, PPTX, XLSX, DOCX, PPT, XLS, DOC)
_SIGNATURES = {
    rb"\x89PNG\r\n\x1a\n": PNG,
    rb"\xff\xd8\xff": JPEG,
    rb"RIFF....WEBP": WEBP,
    rb"GIF8[79]a": GIF,
    rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0": BMP,
    rb"II[*+]\0|MM\0[*+]": TIFF,
    rb"\x01\0\0\0.{36} EMF": EMF,
    rb"\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0\0[\x01\x03]": WMF,
    rb"\{\\rtf": RTF,
    rb"7z\xbc\xaf": FileType("a 7z archive", "7z"),
    rb"Rar!\x1a": FileType("a RAR archive", "rar"),
    rb".{257}ustar": FileType("a tar archive", "tar"),
    rb"%!PS|\xc5\xd0\xd3\xc6": FileType("a PostScript file", "ps eps"),
    rb"....ftyp(hei[cx]|avif|mif1)": FileType("a HEIF or AVIF picture", "heic avif"),
    rb"version https://git-lfs": FileType("a Git LFS pointer", "txt"),
}
_FOLDERS = {"ppt/": PPTX, "word/": DOCX, "xl/workbook.bin": XLSB, "xl/": XLSX}
_OPEN_DOCUMENTS = {b"presentation": ODP, b"spreadsheet": ODS, b"text": ODT}
_STREAMS = {
    "EncryptedPackage": LOCKED_OFFICE,
    "PowerPoint Document": PPT,
    "WordDocument": DOC,
    "Workbook": XLS,
    "Book": XLS,
}
HEAD_BYTES = 65_536  # room for the licences and entity lists that editors put before an SVG's first tag
GZIP_START = b"\x1f\x8b"
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_COMPOUND_START = b"\xd0\xcf\x11\xe0"
_PDF_HEADER_BYTES = 1024  # viewers accept this much before a PDF's header


def identify(data: bytes) -> FileType:
    """Raises InputError for an empty file, and for a container too damaged to tell what it holds."""
    if not data:
        raise InputError("the file is empty")
    if is_zipped(data):
        return _zip_type(data)
    if data.startswith(_COMPOUND_START):
        return _compound_type(data)
    if data.startswith(GZIP_START):
        inside = _plain_type(gunzipped_head(data, HEAD_BYTES))
        return inside if inside in (SVG, EMF, WMF) else GZIP
    return _plain_type(data[:HEAD_BYTES])


def is_zipped(data: bytes) -> bool:
    """An archive or an Office file, told without opening it."""
    return data.startswith(_ZIP_STARTS)


def may_be_readable(head: bytes) -> bool:
    """Judges by a file's first HEAD_BYTES, so that one which is not read need not be unpacked."""
    return head.startswith((*_ZIP_STARTS, _COMPOUND_START, GZIP_START)) or _plain_type(head).reader is not None


def _plain_type(head: bytes) -> FileType:
    for signature, file_type in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return file_type
    return PDF if re.search(rb"%PDF-\d", head[:_PDF_HEADER_BYTES]) else _text_type(head)


def promised_by(extension: str) -> FileType | None:
    """The readable type that an extension stands for."""
    return next((file_type for file_type in _READABLE if file_type.goes_by(extension)), None)


def _zip_type(data: bytes) -> FileType:
    try:
        names = [name.lower().replace("\\", "/") for name in ZipFile(BytesIO(data)).namelist()]
    except Exception as error:
        raise InputError(f"truncated or damaged: its zip directory cannot be read ({error})") from error
    if "[content_types].xml" in names:
        for folder, file_type in _FOLDERS.items():
            if any(name.startswith(folder) for name in names):
                return file_type
    # OpenDocument stores its media type first and unpacked, so that it can be found here.
    if media := re.match(
        rb".{30}mimetypeapplication/vnd\.oasis\.opendocument\.(presentation|spreadsheet|text)", data, re.DOTALL
    ):
        return _OPEN_DOCUMENTS[media[1]]
    return ZIP


def _compound_type(data: bytes) -> FileType:
    import olefile

    try:
        with olefile.OleFileIO(BytesIO(data)) as compound:
            return next((file_type for stream, file_type in _STREAMS.items() if compound.exists(stream)), COMPOUND)
    except Exception as error:
        raise InputError(f"truncated or damaged Office file ({error})") from error


def _text_type(head: bytes) -> FileType:
    text = head.decode("utf-16" if head[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    if "\0" in text:
        return UNKNOWN
    if not text.lstrip().startswith("<"):
        return TEXT
    first_tag = re.search(r"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.sub(r"<!--.*?(?:-->|$)", "", text, flags=re.DOTALL))
    root = first_tag[1].lower() if first_tag else ""
    if root == "svg":
        return SVG
    return HTML if root in ("html", "head", "body", "title", "meta", "script", "div", "h1", "table") else XML
