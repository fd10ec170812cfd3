"""Round marks of several sizes."""

from __future__ import annotations

from collections.abc import Sequence

from chartloom.reading.geometry import area_and_centroid
from chartloom.reading.grouping import chains
from chartloom.scene import Polygon, Shape

_ROUND = 0.785  # the share of its box that a disc fills
_LEAST_RATIO = 1.35  # of the widest to the narrowest


def round_shapes(shapes: Sequence[Shape], em: float, slack: float) -> list[Polygon]:
    return [
        shape
        for shape in shapes
        if isinstance(shape, Polygon)
        and len(shape.points) > 7
        and 0.2 * em < shape.box.width < 15 * em
        and abs(shape.box.width / max(shape.box.height, 1e-9) - 1) < 2 * slack
        and abs(area_and_centroid(shape.points)[0] / shape.box.area - _ROUND) < slack
    ]


def are_varied(widths: Sequence[float], error: float) -> bool:
    """Whether size seems to mean something, and is not just that of two or three kinds of marker."""
    sizes = chains(widths, float, error)
    return len(sizes) > 2 and max(widths) > _LEAST_RATIO * min(widths) and max(map(len, sizes)) <= 0.6 * len(widths)
