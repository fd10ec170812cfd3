"""What is drawn: text, rectangles, lines and polygons."""

from chartloom.scene.box import Box
from chartloom.scene.elements import Color, Coordinates, Element, Line, Paint, Polygon, Rect, Scene, Shape, Text

__all__ = ["Box", "Color", "Coordinates", "Element", "Line", "Paint", "Polygon", "Rect", "Scene", "Shape", "Text"]
