"""PDF pages as scenes, through pdfium."""

from chartloom.documents.pdf.document import PdfDocument, open_pdf

__all__ = ["PdfDocument", "open_pdf"]
