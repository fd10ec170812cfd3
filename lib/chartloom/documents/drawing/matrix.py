"""Affine maps as PDF and SVG write them: (a, b, c, d, e, f) takes (x, y) to (ax + cy + e, bx + dy + f)."""

from math import sqrt

from chartloom.scene import Box

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
UNIT_SQUARE = Box(0, 0, 1, 1)


def compose(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    p, q, r, s, t, u = then
    return a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, e * p + f * r + t, e * q + f * s + u


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    area = a * d - b * c
    return d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area


def magnification(matrix: Matrix) -> float:
    return sqrt(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))


def map_box(box: Box, matrix: Matrix) -> Box:
    """The upright box around the mapped corners."""
    a, b, c, d, e, f = matrix
    left, top, right, bottom = box
    ax, cy = (a * left, a * right), (c * top, c * bottom)
    bx, dy = (b * left, b * right), (d * top, d * bottom)
    return Box(min(ax) + min(cy) + e, min(bx) + min(dy) + f, max(ax) + max(cy) + e, max(bx) + max(dy) + f)
