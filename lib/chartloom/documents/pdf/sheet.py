"""A loaded pdfium page: where it lies on the display, and its pixels."""

from __future__ import annotations

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from chartloom.documents.drawing.matrix import Matrix
from chartloom.documents.limits import Limits
from chartloom.documents.page import pixel_size
from chartloom.documents.pdf import calls
from chartloom.scene import Box


class Sheet:
    def __init__(self, page: pypdfium2.PdfPage, limits: Limits) -> None:
        self.page = page
        self.handle = calls.address(page.raw)
        self.document = calls.address(page.pdf.raw)
        self.box = Box(0.0, 0.0, *page.get_size())
        left, bottom, right, top = page.get_bbox()
        by_rotation: dict[int, Matrix] = {
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }
        self.to_display = by_rotation[page.get_rotation()]
        self._limits = limits

    def render(self, box: Box, scale: float) -> NDArray[np.uint8]:
        width, height = pixel_size(box, scale, self._limits)
        if not self.page.raw:
            raise ValueError("the page is closed")
        pixels = np.full((height, width, 3), 255, np.uint8)
        bitmap = pdfium.FPDFBitmap_CreateEx(width, height, pdfium.FPDFBitmap_BGR, pixels.ctypes.data, 3 * width)
        matrix = pdfium.FS_MATRIX(scale, 0, 0, scale, -box.left * scale, -box.top * scale)
        window = pdfium.FS_RECTF(0, 0, width, height)
        pdfium.FPDF_RenderPageBitmapWithMatrix(bitmap, self.page.raw, matrix, window, pdfium.FPDF_REVERSE_BYTE_ORDER)
        pdfium.FPDFBitmap_Destroy(bitmap)
        return pixels

    def close(self) -> None:
        self.page.close()
