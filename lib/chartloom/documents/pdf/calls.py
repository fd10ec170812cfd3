"""The pdfium functions that are called for every object, point or character.

They take handles and output buffers as plain addresses and keep the interpreter lock. That is several times quicker
than pypdfium2's typed bindings, and lets `map` fill a whole array with no Python code in the loop.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import c_int, c_void_p
from typing import Any

import pypdfium2.raw as pdfium

Handle = int


def address(pointer: Any) -> Handle:
    return ctypes.cast(pointer, c_void_p).value or 0


def _plain(function: Any) -> Callable[..., Any]:
    def plain_type(kind: Any) -> Any:
        return c_void_p if hasattr(kind, "contents") else kind

    prototype = ctypes.PYFUNCTYPE(plain_type(function.restype or c_int), *map(plain_type, function.argtypes))
    return prototype(address(function))


page_object_count = _plain(pdfium.FPDFPage_CountObjects)
page_object = _plain(pdfium.FPDFPage_GetObject)
form_object_count = _plain(pdfium.FPDFFormObj_CountObjects)
form_object = _plain(pdfium.FPDFFormObj_GetObject)

object_type = _plain(pdfium.FPDFPageObj_GetType)
object_matrix = _plain(pdfium.FPDFPageObj_GetMatrix)
object_bounds = _plain(pdfium.FPDFPageObj_GetBounds)
set_active = _plain(pdfium.FPDFPageObj_SetIsActive)
fill_color = _plain(pdfium.FPDFPageObj_GetFillColor)
fill_tile = _plain(pdfium.FPDFPageObj_GetRenderedFillPattern)
stroke_color = _plain(pdfium.FPDFPageObj_GetStrokeColor)
set_stroke_color = _plain(pdfium.FPDFPageObj_SetStrokeColor)
stroke_width = _plain(pdfium.FPDFPageObj_GetStrokeWidth)
dash_count = _plain(pdfium.FPDFPageObj_GetDashCount)
dash_array = _plain(pdfium.FPDFPageObj_GetDashArray)
image_size = _plain(pdfium.FPDFImageObj_GetImagePixelSize)

draw_mode = _plain(pdfium.FPDFPath_GetDrawMode)
set_draw_mode = _plain(pdfium.FPDFPath_SetDrawMode)
segment_count = _plain(pdfium.FPDFPath_CountSegments)
segment = _plain(pdfium.FPDFPath_GetPathSegment)
segment_point = _plain(pdfium.FPDFPathSegment_GetPoint)
segment_type = _plain(pdfium.FPDFPathSegment_GetType)
segment_closes = _plain(pdfium.FPDFPathSegment_GetClose)

clip_of = _plain(pdfium.FPDFPageObj_GetClipPath)
clip_path_count = _plain(pdfium.FPDFClipPath_CountPaths)
clip_segment_count = _plain(pdfium.FPDFClipPath_CountPathSegments)
clip_segment = _plain(pdfium.FPDFClipPath_GetPathSegment)

text_render_mode = _plain(pdfium.FPDFTextObj_GetTextRenderMode)
char_code = _plain(pdfium.FPDFText_GetUnicode)
char_object = _plain(pdfium.FPDFText_GetTextObject)
char_box = _plain(pdfium.FPDFText_GetCharBox)
char_origin = _plain(pdfium.FPDFText_GetCharOrigin)
char_is_generated = _plain(pdfium.FPDFText_IsGenerated)
char_font_size = _plain(pdfium.FPDFText_GetFontSize)


class Slots:
    """A few numbers for pdfium to write to: pass `*slots.each` or `slots.start`, then read `slots.values`."""

    def __init__(self, kind: Any, count: int) -> None:
        self.values: Any = (kind * count)()
        self.start = ctypes.addressof(self.values)
        self.each = tuple(range(self.start, self.start + ctypes.sizeof(self.values), ctypes.sizeof(kind)))
