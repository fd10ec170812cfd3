"""Opens a PDF and hands out its pages."""

from __future__ import annotations

from typing import Self

import pypdfium2
import pypdfium2.raw as pdfium

from chartloom.documents.limits import Limits
from chartloom.documents.page import Page
from chartloom.documents.pdf.objects import read_objects
from chartloom.documents.pdf.sheet import Sheet
from chartloom.errors import InputError


class PdfDocument:
    def __init__(self, document: pypdfium2.PdfDocument, limits: Limits) -> None:
        self._document = document
        self._limits = limits

    def __len__(self) -> int:
        return len(self._document)

    def page(self, index: int) -> Page:
        """The page at `index`, from 0, in points as it is displayed: turned, cropped, and from the top left."""
        try:
            sheet = Sheet(self._document[index], self._limits)
        except pypdfium2.PdfiumError as error:
            raise InputError("damaged PDF: the page cannot be loaded") from error
        try:
            scene, bitmaps = read_objects(sheet, self._limits)
        except BaseException:
            sheet.close()
            raise
        return Page(scene, bitmaps, sheet.render, sheet.close)

    def close(self) -> None:
        self._document.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_pdf(data: bytes, limits: Limits, password: str | None = None) -> PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data, password=password)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD and password is not None:
            return _open_without_password(data, limits)
        raise InputError(_cause(error.err_code, data)) from error
    if (pages := len(document)) > limits.pages:
        document.close()
        raise InputError(f"{pages:,} pages, past the limit of {limits.pages:,}")
    return PdfDocument(document, limits)


def _open_without_password(data: bytes, limits: Limits) -> PdfDocument:
    """A file that only restricts printing or copying opens with no password, but refuses one meant for another."""
    try:
        pypdfium2.PdfDocument(data).close()
    except pypdfium2.PdfiumError as error:
        raise InputError("encrypted, and the password given does not open it") from error
    return open_pdf(data, limits)


def _cause(code: int | None, data: bytes) -> str:
    if code == pdfium.FPDF_ERR_PASSWORD:
        return "encrypted; pass --password-env NAME"
    if code == pdfium.FPDF_ERR_SECURITY:
        return "encrypted with a certificate or a scheme that cannot be opened; save an unprotected copy"
    if b"%%EOF" not in data[-1024:]:
        return "truncated PDF: the end of the file is missing"
    return "damaged PDF: it has no readable pages"
