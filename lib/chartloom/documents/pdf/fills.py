"""Fills that are not one colour. pdfium reports a stand-in colour for them, so they are drawn and looked at."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from chartloom.documents.pdf import calls
from chartloom.documents.pdf.calls import Handle, Slots
from chartloom.documents.pdf.sheet import Sheet
from chartloom.scene import Box, Color
from chartloom.scene.texture import ground_of, texture_of

WHITE = (255, 255, 255)  # also what pdfium reports for a gradient
PATTERN_GREY = (191, 191, 191)  # what it reports for a repeating pattern that has colours of its own
SURVEY_SCALE = 0.4  # pixels per point
SAMPLE_PIXELS = 24
MOST_SAMPLES = 400  # for one page, since each costs a pass over its objects

Fill = tuple[Color, tuple[float, ...]]  # the ground colour and the texture


class Fills:
    """`painters` are all the objects of the page that paint something."""

    def __init__(self, sheet: Sheet, painters: Sequence[Handle]) -> None:
        self._sheet = sheet
        self._painters = painters
        self._tiles: dict[bytes, Fill] = {}

    def of_tiling(self, path: Handle) -> Fill | None:
        """None where the path is not filled with a repeating pattern."""
        handle = calls.fill_tile(self._sheet.document, path)
        if not handle:
            return None
        bitmap = ctypes.cast(handle, pdfium.FPDF_BITMAP)
        height, width = pdfium.FPDFBitmap_GetHeight(bitmap), pdfium.FPDFBitmap_GetWidth(bitmap)
        depth = 1 if pdfium.FPDFBitmap_GetFormat(bitmap) == pdfium.FPDFBitmap_Gray else 4
        rows = ctypes.string_at(pdfium.FPDFBitmap_GetBuffer(bitmap), height * pdfium.FPDFBitmap_GetStride(bitmap))
        pdfium.FPDFBitmap_Destroy(bitmap)
        tile = np.frombuffer(rows, np.uint8).reshape(height, -1)[:, : width * depth].reshape(height, width, depth)
        key = tile.tobytes()
        if key not in self._tiles:
            pixels = _on_white(tile)
            repeats = 1 + SAMPLE_PIXELS // min(pixels.shape[:2])
            self._tiles[key] = ground_of(pixels), texture_of(np.tile(pixels, (repeats, repeats, 1)))
        return self._tiles[key]

    def of_gradients(self, suspects: dict[Handle, Box]) -> dict[Handle, Color]:
        """The middle colour of each suspect that proves not to be white. One rendering clears most pages."""
        colors: dict[Handle, Color] = {}
        if not suspects:
            return colors
        with _switched(self._painters, False), _without_strokes(list(suspects)):
            with _switched(list(suspects), True):
                region = Box.around(suspects.values())
                scale = min(SURVEY_SCALE, 1000 / max(region.width, region.height, 1))
                tinted = self._sheet.render(region, scale) < 250
            if not tinted.any():
                return colors
            for handle, box in suspects.items():
                left, top, right, bottom = (int((edge - region[side % 2]) * scale) for side, edge in enumerate(box))
                if len(colors) < MOST_SAMPLES and tinted[top : bottom + 1, left : right + 1].any():
                    with _switched([handle], True):
                        pixels = self._sheet.render(box, SAMPLE_PIXELS / max(box.width, box.height, 1))
                    colors[handle] = _middle_color(pixels)
        return colors


def _middle_color(pixels: NDArray[np.uint8]) -> Color:
    painted = pixels[pixels.min(axis=2) < 250]
    return ground_of(painted) if len(painted) else WHITE


def _on_white(tile: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """RGB from pdfium's BGRA, or from the mask of a pattern that has no colours of its own."""
    if tile.shape[2] == 1:
        return np.repeat(255 - tile, 3, axis=2)
    alpha = tile[..., 3:] / 255
    blended: NDArray[np.uint8] = (tile[..., 2::-1] * alpha + 255 * (1 - alpha)).round().astype(np.uint8)
    return blended


@contextmanager
def _without_strokes(objects: Sequence[Handle]) -> Iterator[None]:
    mode = Slots(ctypes.c_int, 2)
    stroked = [(path, mode.values[0]) for path in objects if calls.draw_mode(path, *mode.each) and mode.values[1]]
    for path, fill_rule in stroked:
        calls.set_draw_mode(path, fill_rule, False)
    try:
        yield
    finally:
        for path, fill_rule in stroked:
            calls.set_draw_mode(path, fill_rule, True)


@contextmanager
def _switched(objects: Sequence[Handle], active: bool) -> Iterator[None]:
    for handle in objects:
        calls.set_active(handle, active)
    try:
        yield
    finally:
        for handle in objects:
            calls.set_active(handle, not active)
