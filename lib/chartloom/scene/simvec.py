"""SimVec (from the SimVecVis paper): a Scene as text, one element a line.

{text "Title" [100, 50, 200, 30] hsl (0, 0, 18)}
{rect [100, 100, 50, 150] hsl (10, 15, 12)}
{line [(0, 0), (100, 100)] hsl (0, 0, 5)}
{polygon [(0, 0), (50, 50), (100, 0)] hsl (5, 10, 15)}
"""

from __future__ import annotations

import colorsys
import json
import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

from chartloom.errors import InputError
from chartloom.scene.box import Box
from chartloom.scene.elements import Color, Coordinates, Element, Line, Paint, Polygon, Rect, Scene, Shape, Text
from chartloom.scene.texture import blurred_fill

SIDE = 1000  # the longer side of the scene
COLOR_STEPS = 20
LINE_WIDTH = 2.0  # SimVec keeps none
INK_HEIGHT = 0.8  # of a line of text, in ems
BLANK = 250  # a fill with every channel above this is paper

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"
_POINT = rf"\s*\({_NUMBER},{_NUMBER}\)\s*"
_GRAMMAR = {
    "{": re.compile(r"\s*\{"),
    "text, rect, line or polygon": re.compile(r"\s*(text|rect|line|polygon)\b"),
    "text in double quotes": re.compile(r'\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+")'),
    "[left, top, width, height]": re.compile(rf"\s*\[{','.join([_NUMBER] * 4)}\]"),
    "[(x, y), (x, y), ...]": re.compile(rf"\s*\[({_POINT}(?:,{_POINT})+)\]"),
    "hsl (h, s, l)": re.compile(rf"\s*hsl\s*\({','.join([_NUMBER] * 3)}\)"),
    "}": re.compile(r"\s*\}"),
}


class SimVecError(InputError, ValueError):
    """The text is not SimVec."""


def to_simvec(scene: Scene) -> str:
    """Coordinates are whole numbers from the top left of `scene.box`, whose longer side becomes 1000."""
    left, top = scene.box[:2]
    scale = SIDE / (max(scene.box.width, scene.box.height) or SIDE)

    def box_of(box: Box) -> str:
        x, y = round((box.left - left) * scale), round((box.top - top) * scale)
        return f"[{x}, {y}, {round((box.right - left) * scale) - x}, {round((box.bottom - top) * scale) - y}]"

    def points_of(points: Coordinates) -> str:
        pairs = list(map(tuple, np.rint((points - (left, top)) * scale).astype(int).tolist()))
        distinct = pairs[:1] + [pair for before, pair in pairwise(pairs) if pair != before]
        return str(distinct if len(distinct) > 1 else distinct * 2)

    lines = []
    for element in scene.elements:
        if isinstance(element, Text):
            body = f"text {json.dumps(element.content, ensure_ascii=False)} {box_of(element.box)}"
            color = _hsl(element.color, 1.0)
        elif isinstance(element, Line) or _is_hollow(element.paint):
            body = f"line {points_of(_path(element))}"
            color = _hsl(element.paint.stroke or element.paint.color, element.paint.opacity)
        else:
            body = (
                f"rect {box_of(element.box)}" if isinstance(element, Rect) else f"polygon {points_of(_ring(element))}"
            )
            color = _hsl(blurred_fill(element.paint) or element.paint.color, element.paint.opacity)
        lines.append(f"{{{body} {color}}}")
    return "\n".join(lines)


def _is_hollow(paint: Paint) -> bool:
    """An element has one colour, so a shape that shows only by its outline is written as a line."""
    fill = blurred_fill(paint)
    return paint.stroke is not None and (fill is None or min(fill) > BLANK >= min(paint.stroke))


def _path(shape: Shape) -> Coordinates:
    if isinstance(shape, Rect):
        left, top, right, bottom = shape.box
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], float)
    return shape.points if isinstance(shape, Line) else np.vstack([shape.points, shape.points[:1]])


def _ring(polygon: Polygon) -> Coordinates:
    """The outline, with each hole reached by a cut of no width."""
    start = polygon.points[:1]
    detours = [part for hole in polygon.holes for part in (start, hole, hole[:1])]
    return np.vstack([polygon.points, *detours, start]) if detours else polygon.points


@lru_cache(maxsize=1024)
def _hsl(color: Color, opacity: float) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(1 - opacity * (1 - channel / 255) for channel in color))
    steps = round(hue * COLOR_STEPS) % COLOR_STEPS, round(saturation * COLOR_STEPS), round(lightness * COLOR_STEPS)
    return f"hsl {steps}"


def parse_simvec(text: str) -> Scene:
    """The scene's box is 1000 square. Text in a tall, narrow box is taken to read upwards."""
    reader, elements, end = _Reader(text), [], len(text.rstrip())
    while reader.place < end:
        elements.append(reader.element())
    return Scene(Box(0, 0, SIDE, SIDE), tuple(elements))


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self.place = 0

    def element(self) -> Element:
        self._take("{")
        kind = self._take("text, rect, line or polygon")[1]
        element: Element
        if kind == "text":
            content, box = json.loads(self._take("text in double quotes")[1], strict=False), self._box()
            turned = len(content) > 2 and box.height > 1.2 * box.width
            size = (box.width if turned else box.height) / INK_HEIGHT
            element = Text(content, box, size, self._color(), 90.0 if turned else 0.0)
        elif kind == "rect":
            element = Rect(self._box(), Paint(fill=self._color()))
        elif kind == "line":
            element = Line(self._points(), Paint(stroke=self._color(), width=LINE_WIDTH))
        else:
            element = Polygon(self._points(), Paint(fill=self._color()))
        self._take("}")
        return element

    def _box(self) -> Box:
        left, top, width, height = map(float, self._take("[left, top, width, height]").groups())
        if width < 0 or height < 0:
            raise self._error("a width or height is negative")
        return Box(left, top, left + width, top + height)

    def _points(self) -> Coordinates:
        return np.array(re.findall(_NUMBER, self._take("[(x, y), (x, y), ...]")[1]), float).reshape(-1, 2)

    def _color(self) -> Color:
        hue, saturation, lightness = shares = [
            float(step) / COLOR_STEPS for step in self._take("hsl (h, s, l)").groups()
        ]
        if min(shares) < 0 or max(shares) > 1:
            raise self._error(f"each number of a colour must be from 0 to {COLOR_STEPS}")
        red, green, blue = (round(255 * channel) for channel in colorsys.hls_to_rgb(hue, lightness, saturation))
        return red, green, blue

    def _take(self, expected: str) -> re.Match[str]:
        match = _GRAMMAR[expected].match(self._text, self.place)
        if match is None:
            rest = self._text[self.place :].lstrip()
            self.place = len(self._text) - len(rest)
            found = repr(rest[:30].partition("\n")[0]) if rest else "the end of the text"
            raise self._error(f"expected {expected}, but found {found}")
        self.place = match.end()
        return match

    def _error(self, cause: str) -> SimVecError:
        line = self._text.count("\n", 0, self.place) + 1
        return SimVecError(f"SimVec, line {line}: {cause}")
