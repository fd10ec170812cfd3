"""The small languages of SVG attributes: lengths, colours, transforms and view boxes."""

from __future__ import annotations

import re
from functools import lru_cache
from math import copysign, cos, radians, sin, tan

from PIL import ImageColor

from chartloom.documents.drawing.matrix import IDENTITY, Matrix, compose
from chartloom.scene import Box, Color

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_LENGTH = re.compile(rf"({NUMBER.pattern})([a-zA-Z%]*)")
_CALL = re.compile(r"(\w+)\s*\(([^()]*)\)")
_REFERENCE = re.compile(r"url\([^#()]*#([^'\")\s]+)[^)]*\)\s*(.*)")
_LARGEST = 1e15  # far beyond any page, and small enough that products stay finite
PIXELS_PER = {"pt": 96 / 72, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "rem": 16.0}


def bounded(digits: str) -> float:
    return value if -_LARGEST < (value := float(digits)) < _LARGEST else copysign(_LARGEST, value)


def numbers(text: str) -> list[float]:
    return list(map(bounded, NUMBER.findall(text)))


def lengths(text: str | None, em: float = 16.0, whole: float = 0.0) -> list[float]:
    """In user units. A percentage is of `whole`."""
    relative = {"em": em, "ex": em / 2, "%": whole / 100}
    return [bounded(n) * PIXELS_PER.get(unit, relative.get(unit, 1.0)) for n, unit in _LENGTH.findall(text or "")]


def length(text: str | None, em: float = 16.0, whole: float = 0.0, default: float = 0.0) -> float:
    if text is None:
        return default
    try:
        value = float(text)
    except ValueError:
        value = next(iter(lengths(text, em, whole)), default)
    return value if abs(value) < _LARGEST else default


def share(text: str | None) -> float:
    """An opacity."""
    return 1.0 if text is None else min(max(length(text, whole=1.0, default=1.0), 0.0), 1.0)


def reference(text: str) -> tuple[str, str] | None:
    """The id in `url(#id)`, and the fallback after it."""
    match = _REFERENCE.match(text)
    return (match[1], match[2]) if match else None


@lru_cache(maxsize=1024)
def color(text: str) -> tuple[Color, float] | None:
    """The colour and its opacity; None where nothing is painted. One that needs a browser to work out is black."""
    text = text.strip().lower()
    if text in ("", "none", "transparent"):
        return None
    call = _CALL.match(text)
    alpha = 1.0
    try:
        if call and call[1] in ("rgb", "rgba", "hsl", "hsla"):
            parts = lengths(call[2], whole=255.0 if call[1].startswith("rgb") else 100.0)
            alpha = lengths(call[2], whole=1.0)[3] if len(parts) > 3 else 1.0
            if call[1].startswith("rgb"):
                text = "rgb({},{},{})".format(*(min(max(round(part), 0), 255) for part in parts))
            else:
                text = f"hsl({parts[0] % 360:f},{parts[1]:f}%,{parts[2]:f}%)"
        red, green, blue, *rest = ImageColor.getrgb(text.partition(" ")[0])
    except (ValueError, IndexError):
        return (0, 0, 0), 1.0
    return (red, green, blue), min(max(rest[0] / 255 if rest else alpha, 0.0), 1.0)


def transform(text: str) -> Matrix:
    matrix = IDENTITY
    for name, arguments in _CALL.findall(text):
        matrix = compose(_step(name, lengths(arguments)), matrix)
    return matrix


def _step(name: str, arguments: list[float]) -> Matrix:
    match name, arguments:
        case "matrix", [a, b, c, d, e, f]:
            return a, b, c, d, e, f
        case "translate" | "translateX" | "translate3d", [x, *rest]:
            return 1, 0, 0, 1, x, rest[0] if rest else 0
        case "translateY", [y]:
            return 1, 0, 0, 1, 0, y
        case "scale", [x, *rest]:
            return x, 0, 0, rest[0] if rest else x, 0, 0
        case "rotate", [angle, *centre]:
            x, y = (*centre, 0, 0)[:2]
            c, s = cos(radians(angle)), sin(radians(angle))
            return c, s, -s, c, x - c * x + s * y, y - s * x - c * y
        case "skewX", [angle]:
            return 1, 0, tan(radians(angle)), 1, 0, 0
        case "skewY", [angle]:
            return 1, tan(radians(angle)), 0, 1, 0, 0
    return IDENTITY


def view_box(text: str | None) -> Box | None:
    match numbers(text or ""):
        case [x, y, width, height] if width > 0 and height > 0:
            return Box(x, y, x + width, y + height)
    return None


def fit(content: Box, port: Box, aspect: str | None) -> Matrix:
    """Maps `content` into `port` as the value of `preserveAspectRatio` asks."""
    aspect = aspect or ""
    across, down = port.width / content.width, port.height / content.height
    if "none" not in aspect:
        across = down = max(across, down) if "slice" in aspect else min(across, down)
    x = 0 if "xMin" in aspect else 1 if "xMax" in aspect else 0.5
    y = 0 if "YMin" in aspect else 1 if "YMax" in aspect else 0.5
    left = port.left - content.left * across + x * (port.width - content.width * across)
    top = port.top - content.top * down + y * (port.height - content.height * down)
    return across, 0, 0, down, left, top
