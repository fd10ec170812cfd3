"""Reads the `d` attribute of a path into straight and cubic segments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from math import atan2, ceil, cos, hypot, pi, radians, sin, sqrt, tan
from typing import NamedTuple

from chartloom.documents.drawing.subpaths import CURVED, STRAIGHT
from chartloom.documents.svg.values import NUMBER, bounded, numbers

_COMMAND = re.compile(r"([MmLlHhVvCcSsQqTtAaZz])([^MmLlHhVvCcSsQqTtAaZz]*)")
# The two flags of an arc may be written with nothing after them.
_ARC = re.compile(r"[\s,]*".join([f"((?>{NUMBER.pattern}))"] * 3 + ["([01])"] * 2 + [f"((?>{NUMBER.pattern}))"] * 2))
_ARITY = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}
_CURVE = bytes([CURVED] * 3)


class Contour(NamedTuple):
    controls: list[float]
    verbs: bytes
    closed: bool


def contours(data: str) -> list[Contour]:
    return _parse(data) if len(data) > 2000 else _remembered(data)


def _parse(data: str) -> list[Contour]:
    found: list[Contour] = []
    controls, verbs = [0.0, 0.0], bytearray([STRAIGHT])
    previous, handle = "", (0.0, 0.0)  # the last command, and the control point that S and T reflect

    def restart(closed: bool, x: float, y: float) -> None:
        nonlocal controls, verbs
        if len(verbs) > 1:
            found.append(Contour(controls, bytes(verbs), closed))
        controls, verbs = [x, y], bytearray([STRAIGHT])

    for command, relative, values in _segments(data):
        x, y = controls[-2:]
        if relative and command in "MLCSQT":
            values = [value + (y if index % 2 else x) for index, value in enumerate(values)]
        if command == "L":
            controls += values
            verbs.append(STRAIGHT)
        elif command == "M":
            restart(False, *values)
        elif command == "Z":
            restart(True, *controls[:2])
        elif command in "HV":
            controls += (values[0] + relative * x, y) if command == "H" else (x, values[0] + relative * y)
            verbs.append(STRAIGHT)
        elif command == "A":
            end = values[5] + relative * x, values[6] + relative * y
            curves = _arc((x, y), end, *values[:5])
            controls += curves or end
            verbs += _CURVE * (len(curves) // 6) or bytes([STRAIGHT])
        else:
            if command in "ST":
                smooth = previous in (("C", "S") if command == "S" else ("Q", "T"))
                values = [2 * x - handle[0], 2 * y - handle[1], *values] if smooth else [x, y, *values]
            handle = values[-4], values[-3]
            if command in "QT":
                hx, hy, ex, ey = values
                values = [(x + 2 * hx) / 3, (y + 2 * hy) / 3, (ex + 2 * hx) / 3, (ey + 2 * hy) / 3, ex, ey]
            controls += values
            verbs += _CURVE
        previous = command
    restart(False, 0, 0)
    return found


_remembered = lru_cache(maxsize=1024)(_parse)  # markers and glyphs repeat


def _segments(data: str) -> Iterator[tuple[str, bool, list[float]]]:
    for letter, text in _COMMAND.findall(data):
        command, relative = letter.upper(), letter.islower()
        if command == "Z":
            yield command, False, []
            continue
        values = [bounded(n) for arc in _ARC.findall(text) for n in arc] if command == "A" else numbers(text)
        arity = _ARITY[command]
        for start in range(0, len(values) - arity + 1, arity):
            yield "L" if command == "M" and start else command, relative, values[start : start + arity]


def _arc(start: tuple[float, float], end: tuple[float, float], *shape: float) -> list[float]:
    """Cubic curves of at most a quarter turn each, by appendix B.2.4 of SVG 2; empty for a straight line."""
    rx, ry, tilt, large, sweep = shape
    rx, ry, c, s = abs(rx), abs(ry), cos(radians(tilt)), sin(radians(tilt))
    dx, dy = (start[0] - end[0]) / 2, (start[1] - end[1]) / 2
    if not rx or not ry or hypot(dx, dy) < 1e-9:
        return []
    # From here on the ellipse is a unit circle.
    u, v = (c * dx + s * dy) / rx, (c * dy - s * dx) / ry
    if (reach := hypot(u, v)) > 1:
        rx, ry, u, v, reach = rx * reach, ry * reach, u / reach, v / reach, 1.0
    offset = sqrt(1 - reach**2) / reach * (1 if large != sweep else -1)
    cu, cv = offset * v, -offset * u
    first = atan2(v - cv, u - cu)
    turn = (atan2(-v - cv, -u - cu) - first) % (2 * pi) - (0 if sweep else 2 * pi)
    count = max(ceil(abs(turn) / (pi / 2) - 1e-3), 1)
    pull = 4 / 3 * tan(turn / count / 4)
    curves: list[float] = []
    for index in range(count):
        before, after = first + turn * index / count, first + turn * (index + 1) / count
        for angle, lean in ((before, pull), (after, -pull), (after, 0)):
            p, q = rx * (cu + cos(angle) - lean * sin(angle)), ry * (cv + sin(angle) + lean * cos(angle))
            curves += c * p - s * q + end[0] + dx, s * p + c * q + end[1] + dy
    curves[-2:] = end
    return curves
