"""Puts the markers that the network found in place of whatever tracing made of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from chartloom.reading.marks.markers import Spotted
from chartloom.reading.ocr.detector import Image
from chartloom.reading.pixels.false_spots import writing_in
from chartloom.reading.pixels.marker_network import FORMS, LIKELY, Spot, ground_of
from chartloom.scene import Box, Color, Line, Paint, Rect, Scene, Shape

_MODELS, _ONE_COLOR = 300, 60.0  # markers that the others are compared with, and levels between their colours
_COVERED = 0.8  # of a shape, from which it is only markers
# Each form as tracing would describe it: twice the share of its box that it fills, and where its weight lies.
_AS_TRACED = {
    "round": (1.6, 0, 0),
    "square": (2, 0, 0),
    "diamond": (1, 0, 0),
    "up": (1, 0, 0.5),
    "down": (1, 0, -0.5),
    "left": (1, 0.5, 0),
    "right": (1, -0.5, 0),
    "star": (0.6, 0, 0.2),
    "plus": (0.1, 0, 0),
    "cross": (0.1, 0.5, 0),
    "fork": (0.1, 0, 0.5),
    "dash": (0.1, -0.5, 0),
    "bar": (0.1, 0, -0.5),
}


def with_spots(scene: Scene, pixels: Image, spots: Sequence[Spot]) -> Scene:
    spots = [spot for spot in spots if spot.score >= LIKELY]
    depth = np.zeros(pixels.shape[:2], np.uint8)  # how many markers lie over each pixel
    for spot in spots:
        depth[spot.window(0.5)] += 1
    cover = cv2.dilate(np.minimum(depth, 1), np.ones((5, 5), np.uint8))
    ground = ground_of(pixels)
    writing = set(writing_in(scene))
    texts = [text for text in scene.texts if text in writing or _share_of(text.box, cover) < _COVERED]
    colors = [_color_of(spot, pixels, ground, depth) for spot in spots]
    markers = [_as_shape(spot, color) for spot, color in zip(_in_accord(spots, colors), colors, strict=True)]
    return replace(scene, elements=(*_uncovered(scene.shapes, cover), *markers, *texts))


def _share_of(box: Box, cover: Image) -> float:
    under = cover[max(int(box.top), 0) : int(box.bottom) + 1, max(int(box.left), 0) : int(box.right) + 1]
    return float(under.mean()) if under.size else 0.0


def _inked(shape: Shape, cover: Image) -> tuple[int, int]:
    """How many pixels the shape has, and how many of them are under markers."""
    left, top = max(int(shape.box.left), 0), max(int(shape.box.top), 0)
    under = cover[top : int(shape.box.bottom) + 1, left : int(shape.box.right) + 1]
    if isinstance(shape, Rect) or not under.any():
        return max(under.size if not isinstance(shape, Line) else max(under.shape), 1), int(under.sum())
    own = np.zeros_like(under)
    outline = [(shape.points - (left, top)).astype(np.int32)]
    if isinstance(shape, Line):
        cv2.polylines(own, outline, False, 1)
    else:
        cv2.fillPoly(own, outline, 1)
    return max(int(own.sum()), 1), int((own & under).sum())


def _uncovered(shapes: Sequence[Shape], cover: Image) -> list[Shape]:
    """A line that shows between its markers is kept whole, even where they crowd over it."""
    counts = {shape: _inked(shape, cover) for shape in shapes}
    strokes: dict[Color, list[tuple[int, int]]] = defaultdict(list)
    for shape, count in counts.items():
        if isinstance(shape, Line) and count[1] and len(shape.points) > 2:
            strokes[shape.paint.color].append(count)
    showing = {color for color, own in strokes.items() if np.sum(own, axis=0) @ (0.7, -1) > 0}
    return [
        shape
        for shape, (whole, covered) in counts.items()
        if covered < _COVERED * whole
        or (isinstance(shape, Line) and shape.paint.color in showing and shape.box.width > 8 and len(shape.points) > 2)
    ]


def _color_of(spot: Spot, pixels: Image, ground: Image, depth: Image) -> Color:
    """The middle of a solid marker, or else its strongest ink, from where no other marker lies if there is room."""
    solid = spot.hollow < 0.5 and FORMS[int(spot.forms.argmax())] in FORMS[: FORMS.index("star")]
    window = spot.window(0.2 if solid else 0.5)
    colors, alone = pixels[window].reshape(-1, 3).astype(int), depth[window].ravel() <= 1
    if not len(colors):
        return 0, 0, 0
    contrast = np.abs(colors - np.median(ground[window].reshape(-1, 3), axis=0)).sum(axis=1)
    if alone.mean() > 0.3:
        colors, contrast = colors[alone], contrast[alone]
    strong = contrast >= (np.median(contrast) if solid else 0.85 * contrast.max())
    red, green, blue = np.median(colors[strong], axis=0).astype(int).tolist()
    return red, green, blue


def _in_accord(spots: Sequence[Spot], colors: Sequence[Color]) -> list[Spot]:
    """Markers of one colour mostly share a form, so one that is partly covered takes that of the others."""
    if not spots:
        return []
    forms = np.stack([np.outer((1 - spot.hollow, spot.hollow), spot.forms).ravel() for spot in spots]) + 0.01
    own, models = np.array(colors, np.float32), np.argsort([-spot.score for spot in spots])[:_MODELS]
    kin = np.exp(-((np.linalg.norm(own[:, None] - own[models], axis=2) / _ONE_COLOR) ** 2)) + 1e-9
    beliefs = forms
    for _ in range(4):
        beliefs = forms * (kin @ beliefs[models]) ** 1.2
        beliefs /= beliefs.sum(axis=1, keepdims=True)
    return [
        spot._replace(hollow=float(belief[1].sum()), forms=belief.sum(axis=0))
        for spot, belief in zip(spots, beliefs.reshape(len(spots), 2, -1), strict=True)
    ]


def _as_shape(spot: Spot, color: Color) -> Spotted:
    name, hollow = FORMS[int(spot.forms.argmax())], spot.hollow > 0.5
    half = spot.size / 2
    reach = min(half, 1.3) if name == "bar" else half, min(half, 1.3) if name == "dash" else half
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * reach + (spot.x, spot.y)
    paint = Paint(stroke=color, width=1) if hollow else Paint(fill=color)
    return Spotted(corners, paint, form=(*_AS_TRACED[name], 0.6 * hollow))
