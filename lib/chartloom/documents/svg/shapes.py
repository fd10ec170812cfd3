"""The outline of each basic shape."""

from __future__ import annotations

from chartloom.documents.svg.path_data import Contour, contours
from chartloom.documents.svg.tree import Node
from chartloom.documents.svg.values import length, numbers
from chartloom.scene import Box

SHAPES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})
(_CIRCLE,) = contours("M1 0A1 1 0 0 1 -1 0A1 1 0 0 1 1 0Z")


def outline(node: Node, tag: str, em: float, viewport: Box) -> list[Contour]:
    def across(name: str) -> float:
        return length(node.get(name), em, viewport.width)

    def down(name: str) -> float:
        return length(node.get(name), em, viewport.height)

    if tag == "path":
        return contours(node.get("d", ""))
    if tag == "line":
        return [Contour([across("x1"), down("y1"), across("x2"), down("y2")], bytes(2), False)]
    if tag == "rect":
        x, y, width, height = across("x"), down("y"), across("width"), down("height")
        radius = max(across("rx"), down("ry"))
        if width < 0 or height < 0 or not (width or height):
            return []
        if width == height <= 2 * radius:
            return _ellipse(x + width / 2, y + height / 2, width / 2, height / 2)
        return [Contour([x, y, x + width, y, x + width, y + height, x, y + height], bytes(4), True)]
    if tag in ("circle", "ellipse"):
        rx, ry = (across("r"), across("r")) if tag == "circle" else (across("rx"), down("ry"))
        return _ellipse(across("cx"), down("cy"), rx, ry) if rx > 0 and ry > 0 else []
    values = numbers(node.get("points", ""))
    count = len(values) // 2
    return [Contour(values[: 2 * count], bytes(count), tag == "polygon")] if count > 1 else []


def _ellipse(x: float, y: float, rx: float, ry: float) -> list[Contour]:
    controls = [y + ry * unit if index % 2 else x + rx * unit for index, unit in enumerate(_CIRCLE.controls)]
    return [Contour(controls, _CIRCLE.verbs, True)]
