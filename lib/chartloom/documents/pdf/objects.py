"""Walks the objects of a PDF page, through its forms, and paints them into a Scene."""

from __future__ import annotations

from ctypes import c_float, c_int, c_uint
from itertools import repeat
from math import hypot
from typing import NamedTuple

import pypdfium2.raw as pdfium

from chartloom.documents.drawing.canvas import Canvas
from chartloom.documents.drawing.matrix import UNIT_SQUARE, Matrix, magnification, map_box
from chartloom.documents.drawing.runs import join_runs
from chartloom.documents.drawing.subpaths import subpath
from chartloom.documents.drawing.tiles import merge_tiles
from chartloom.documents.limits import Limits
from chartloom.documents.page import Bitmap
from chartloom.documents.pdf import calls
from chartloom.documents.pdf.calls import Handle, Slots
from chartloom.documents.pdf.fills import PATTERN_GREY, WHITE, Fills
from chartloom.documents.pdf.geometry import Geometry
from chartloom.documents.pdf.sheet import Sheet
from chartloom.documents.pdf.text import TextObject, read_pieces, restore_minus_signs
from chartloom.errors import InputError
from chartloom.scene import Box, Color, Paint, Scene

PATH, TEXT, IMAGE = pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_IMAGE
SHADING, FORM = pdfium.FPDF_PAGEOBJ_SHADING, pdfium.FPDF_PAGEOBJ_FORM
UNPAINTED_TEXT = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
HAIRLINE = 0.25  # points: a stroke of width 0 is the thinnest that the device can show


class Placed(NamedTuple):
    """An object, with what it inherits from the forms around it."""

    handle: Handle
    kind: int
    outer: Matrix
    visible: Box
    opacity: float
    alone: bool  # it is all that its form holds


def read_objects(sheet: Sheet, limits: Limits) -> tuple[Scene, list[Bitmap]]:
    """Text is most of the cost, so a page of prose and ruled tables gives an empty scene."""
    return _PageReader(sheet, limits).read()


class _PageReader:
    def __init__(self, sheet: Sheet, limits: Limits) -> None:
        self._sheet, self._limits = sheet, limits
        self._geometry = Geometry()
        self._canvas = Canvas(sheet.box)
        self._objects: list[Placed] = []
        self._path_count = 0
        self._bitmaps: list[Bitmap] = []
        self._texts: dict[Handle, TextObject] = {}
        self._lone_shapes: dict[int, Box] = {}  # by place on the canvas
        self._rgba, self._mode, self._width = Slots(c_uint, 4), Slots(c_int, 2), Slots(c_float, 1)

    def read(self) -> tuple[Scene, list[Bitmap]]:
        sheet = self._sheet
        handles = list(map(calls.page_object, repeat(sheet.handle), range(calls.page_object_count(sheet.handle))))
        self._collect(handles, sheet.to_display, sheet.box, 1.0, in_form=False)
        if all(placed.kind == TEXT for placed in self._objects):
            return Scene(sheet.box, ()), []
        self._fills = Fills(sheet, [placed.handle for placed in self._objects])
        self._gradients = self._fills.of_gradients(self._gradient_suspects())
        painters = {PATH: self._path, IMAGE: self._image, SHADING: self._shading}
        texts = []
        for placed in self._objects:
            if placed.kind == TEXT:
                texts.append((placed, len(self._canvas)))
            elif placed.kind in painters and (clip := self._geometry.clip(placed.handle, placed.outer, placed.visible)):
                painters[placed.kind](placed, clip)
        if not self._bitmaps and self._canvas.is_only_ruled():
            return Scene(sheet.box, ()), []
        for placed, place in texts:
            self._text(placed, place)
        pieces, signs = restore_minus_signs(read_pieces(sheet, self._texts), self._lone_shapes)
        return self._canvas.scene(join_runs(pieces), without=signs), merge_tiles(self._bitmaps)

    def _collect(self, handles: list[Handle], outer: Matrix, visible: Box, opacity: float, in_form: bool) -> None:
        kinds = list(map(calls.object_type, handles))
        self._path_count += kinds.count(PATH)
        if self._path_count > self._limits.paths_per_page:
            raise InputError(f"a page has more than {self._limits.paths_per_page:,} paths, which is the limit")
        alone = in_form and len(handles) == 1
        for handle, kind in zip(handles, kinds, strict=True):
            if kind != FORM:
                self._objects.append(Placed(handle, kind, outer, visible, opacity, alone))
            elif clip := self._geometry.clip(handle, outer, visible):
                children = list(map(calls.form_object, repeat(handle), range(calls.form_object_count(handle))))
                self._collect(children, self._geometry.matrix(handle, outer), clip, self._within(handle, opacity), True)

    def _within(self, form: Handle, opacity: float) -> float:
        """The most opaque that the objects of a form can be. Some inherit the form's opacity and some do not."""
        calls.fill_color(form, *self._rgba.each)
        fill: int = self._rgba.values[3]
        calls.stroke_color(form, *self._rgba.each)
        stroke: int = self._rgba.values[3]
        return min(opacity, max(fill, stroke) / 255)

    def _fill(self, placed: Placed) -> tuple[Color, float]:
        calls.fill_color(placed.handle, *self._rgba.each)
        red, green, blue, alpha = self._rgba.values[:]
        return (red, green, blue), min(alpha / 255, placed.opacity)

    def _stroke(self, placed: Placed) -> tuple[Color, float]:
        calls.stroke_color(placed.handle, *self._rgba.each)
        red, green, blue, alpha = self._rgba.values[:]
        return (red, green, blue), min(alpha / 255, placed.opacity)

    def _gradient_suspects(self) -> dict[Handle, Box]:
        suspects = {}
        for placed in self._objects:
            if placed.kind == PATH and self._fill(placed)[0] == WHITE:
                calls.draw_mode(placed.handle, *self._mode.each)
                if not self._mode.values[0]:
                    continue
            elif placed.kind != SHADING:
                continue
            if box := self._geometry.bounds(placed.handle, placed.outer).intersection(placed.visible):
                suspects[placed.handle] = box
        return suspects

    def _path(self, placed: Placed, clip: Box) -> None:
        handle = placed.handle
        calls.draw_mode(handle, *self._mode.each)
        fill_rule, stroked = self._mode.values[:]
        matrix = self._geometry.matrix(handle, placed.outer)
        fill: Color | None = None
        stroke: Color | None = None
        width, opacity = 0.0, 0.0
        dashes: tuple[float, ...] = ()
        texture: tuple[float, ...] = ()
        if stroked and (pen := self._stroke(placed))[1]:
            stroke, opacity = pen
            scale = magnification(matrix)
            calls.stroke_width(handle, self._width.start)
            width = round(self._width.values[0] * scale, 3) or HAIRLINE
            if count := calls.dash_count(handle):
                lengths = Slots(c_float, count)
                calls.dash_array(handle, lengths.start, count)
                dashes = tuple(round(length * scale, 3) for length in lengths.values) * (1 + count % 2)
        if fill_rule and (brush := self._fill(placed))[1]:
            fill, opacity = brush
            if fill == PATTERN_GREY and not stroked:
                # pdfium draws a hatch with the opacity of the path's own stroke, which may be 0 where it has none.
                calls.set_stroke_color(handle, 0, 0, 0, 255)
            fill, texture = self._fills.of_tiling(handle) or (self._gradients.get(handle, fill), ())
        if not opacity or not (outline := self._geometry.outline(handle, matrix)):
            return
        if placed.alone and stroke is None and len(outline) == 1 and len(outline[0].xs) == 4:
            self._lone_shapes[len(self._canvas)] = outline[0].box
        paint = Paint(fill, stroke, width, round(opacity, 3), dashes, texture)
        self._canvas.add_path(outline, paint, clip, fill_rule == pdfium.FPDF_FILLMODE_ALTERNATE)

    def _shading(self, placed: Placed, clip: Box) -> None:
        """A gradient that is poured into the clip, which is therefore its shape."""
        outline = self._geometry.innermost_clip(placed.handle, placed.outer)
        if not outline:
            left, top, right, bottom = self._geometry.bounds(placed.handle, placed.outer)
            corners = left, top, right, top, right, bottom, left, bottom
            outline = [subpath(corners, bytes(4), True, (1, 0, 0, 1, 0, 0))]
        self._canvas.add_path(outline, Paint(self._gradients.get(placed.handle, WHITE)), clip)

    def _text(self, placed: Placed, place: int) -> None:
        clip = self._geometry.clip(placed.handle, placed.outer, placed.visible)
        mode = calls.text_render_mode(placed.handle)
        color, opacity = self._stroke(placed) if mode == pdfium.FPDF_TEXTRENDERMODE_STROKE else self._fill(placed)
        if clip and opacity and mode not in UNPAINTED_TEXT:
            matrix = self._geometry.matrix(placed.handle, placed.outer)
            self._texts[placed.handle] = TextObject(matrix, clip, color, place)

    def _image(self, placed: Placed, clip: Box) -> None:
        matrix = self._geometry.matrix(placed.handle, placed.outer)
        box = map_box(UNIT_SQUARE, matrix).intersection(clip)
        if (
            box is None
            or not box.area * magnification(matrix)
            or not calls.image_size(placed.handle, *self._rgba.each[:2])
        ):
            return
        width, height = self._rgba.values[:2]
        if width * height > self._limits.pixels:
            raise InputError(f"a bitmap has {width:,} × {height:,} pixels, past the limit of {self._limits.pixels:,}")
        self._bitmaps.append((box, max(width / hypot(*matrix[:2]), height / hypot(*matrix[2:4]))))
