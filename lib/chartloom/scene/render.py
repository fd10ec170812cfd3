"""Draws a Scene as pixels."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil, floor

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from chartloom.scene.box import Box
from chartloom.scene.elements import Color, Coordinates, Line, Rect, Scene, Shape, Text
from chartloom.scene.texture import blurred_fill

Pixels = NDArray[np.uint8]

OVERSAMPLING = 4
MOST_SAMPLES = 16_000_000  # for one shape: a larger one is oversampled less
MOST_DASHES = 5000  # in one stroke: a longer one is drawn solid
FONT_PIXELS = 48
# Pillow's own font is little more than ASCII.
STAND_INS = str.maketrans("−–—×⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "---x0123456789-+")


def render(scene: Scene, scale: float = 1.0, background: Pixels | None = None) -> Pixels:
    """The RGB pixels of `scene.box` at `scale` pixels per scene unit, on white or over an earlier rendering.

    Text is drawn in one built-in font, fitted to its box, and a textured fill in its mean colour.
    """
    width, height = (max(ceil(scene.box.size(dim) * scale - 1e-3), 1) for dim in (0, 1))
    picture = np.full((height, width, 3), 255, np.uint8) if background is None else background.copy()
    origin = np.array(scene.box[:2])
    for element in scene.elements:
        if isinstance(element, Text):
            left, top, right, bottom = ((np.reshape(element.box, (2, 2)) - origin) * scale).ravel().tolist()
            _draw_text(picture, element, Box(left, top, right, bottom))
        else:
            _draw_shape(picture, element, [(ring - origin) * scale for ring in _rings(element)], scale)
    return picture


def _rings(shape: Shape) -> list[Coordinates]:
    if isinstance(shape, Rect):
        left, top, right, bottom = shape.box
        return [np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)]
    return [shape.points] if isinstance(shape, Line) else [shape.points, *shape.holes]


def _draw_shape(picture: Pixels, shape: Shape, rings: list[Coordinates], scale: float) -> None:
    paint = shape.paint
    if (fill := blurred_fill(paint)) and not isinstance(shape, Line):
        _cover(picture, rings, fill, paint.opacity, 0.0)
    if paint.stroke is not None:
        strokes = rings if isinstance(shape, Line) else [np.vstack([ring, ring[:1]]) for ring in rings]
        if sum(paint.dashes) * scale >= 2:
            strokes = [dash for stroke in strokes for dash in _dashes(stroke, np.array(paint.dashes) * scale)]
        opacity = paint.opacity if paint.fill in (None, paint.stroke) else 1.0
        _cover(picture, strokes, paint.stroke, opacity, max(paint.width * scale, 0.5))


def _dashes(points: Coordinates, pattern: NDArray[np.float64]) -> Iterator[Coordinates]:
    reach = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    if reach[-1] > MOST_DASHES * pattern.sum():
        yield points
        return
    cuts = np.concatenate([[0], np.cumsum(np.tile(pattern, 2 * ceil(reach[-1] / pattern.sum() / 2)))])
    for start, end in zip(cuts[::2], cuts[1::2], strict=False):
        if start < reach[-1]:
            stops = [start, *reach[slice(*np.searchsorted(reach, (start, end)))], end]
            yield np.stack([np.interp(stops, reach, column) for column in points.T], axis=1)


def _cover(picture: Pixels, paths: Sequence[Coordinates], color: Color, opacity: float, pen: float) -> None:
    """Fills the paths, or strokes them where `pen` (a width in pixels) is not 0."""
    if not paths:
        return
    points, size = np.concatenate(paths), picture.shape[1::-1]
    low = np.floor(points.min(axis=0) - pen).clip(0, size).astype(int)
    width, height = ((np.floor(points.max(axis=0) + pen) + 1).clip(0, size).astype(int) - low).tolist()
    if not width or not height:
        return
    samples = OVERSAMPLING if width * height * OVERSAMPLING**2 <= MOST_SAMPLES else 2
    mask = np.zeros((height * samples, width * samples), np.uint8)
    fixed = [(((path - low) * samples - 0.5) * 16).round().clip(-(2**28), 2**28).astype(np.int32) for path in paths]
    if pen:
        cv2.polylines(mask, fixed, False, 255, min(max(round(pen * samples - 0.5), 1), 1000), cv2.LINE_8, 4)
    else:
        cv2.fillPoly(mask, fixed, 255, cv2.LINE_8, 4)
    coverage = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
    _blend(picture, np.asarray(coverage), int(low[0]), int(low[1]), color, opacity)


def _blend(picture: Pixels, coverage: Pixels, left: int, top: int, color: Color, opacity: float) -> None:
    coverage = coverage[max(-top, 0) :, max(-left, 0) :]
    left, top = max(left, 0), max(top, 0)
    window = picture[top : top + coverage.shape[0], left : left + coverage.shape[1]]
    if window.size:
        alpha = coverage[: window.shape[0], : window.shape[1]] * np.float32(opacity / 255)
        solid = np.empty_like(window)
        cv2.rectangle(solid, (0, 0), window.shape[1::-1], color, cv2.FILLED)
        window[:] = cv2.blendLinear(solid, window, alpha, 1 - alpha)


@lru_cache(maxsize=1)
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(FONT_PIXELS)


def _draw_text(picture: Pixels, text: Text, box: Box) -> None:
    content = " ".join(re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", r"^\g<0>", text.content).translate(STAND_INS).split())
    left, top, right, bottom = _font().getbbox(content)
    ink = Image.new("L", (max(int(right - left), 1), max(int(bottom - top), 1)))
    ImageDraw.Draw(ink).text((-left, -top), content, fill=255, font=_font())
    ink = ink.rotate(text.angle, Image.Resampling.BILINEAR, expand=True)
    size = max(round(box.width), 1), max(round(box.height), 1)
    if ink.getbbox() and size[0] * size[1] <= picture.size:
        coverage = np.asarray(ink.crop(ink.getbbox()).resize(size, Image.Resampling.LANCZOS))
        _blend(picture, coverage, floor(box.left + 0.5), floor(box.top + 0.5), text.color, 1.0)
