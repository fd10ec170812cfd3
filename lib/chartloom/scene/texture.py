"""Describes a hatched or patterned fill in a few numbers, so that a bar can be matched with its legend swatch."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from chartloom.scene.elements import Color, Paint

LEAST_EDGE = 12  # grey levels from one pixel to the next; a gradient or JPEG noise stays below it
LEAST_EDGE_SHARE = 0.03  # of the pixels
HUE_WEIGHT = 0.3


def ground_of(pixels: NDArray[np.uint8]) -> Color:
    """The colour behind the pattern; for a gradient, the middle one."""
    red, green, blue = np.median(pixels.reshape(-1, 3), axis=0).round().astype(int).tolist()
    return red, green, blue


def blurred_fill(paint: Paint) -> Color | None:
    """The fill as it looks from afar, with the ink of its texture mixed in, so that white hatched bars still show."""
    if paint.fill is None or not paint.texture:
        return paint.fill
    shift = np.array(paint.texture[-3:]) / HUE_WEIGHT * np.sqrt(3) * 255 * (paint.texture[0] / 2) ** 2
    red, green, blue = (shift + paint.fill).round().clip(0, 255).astype(int).tolist()
    return red, green, blue


def texture_of(pixels: NDArray[np.uint8]) -> tuple[float, ...]:
    """Describes RGB pixels from inside a shape, clear of its outline; empty where they are flat.

    The numbers are the amount of ink, four harmonics of the direction of its edges (which tell /, \\, |, -, +, x and
    dots apart), and the way its colour differs from the ground. None depends on the scale. One pattern lies within
    about 0.3 of itself in Euclidean distance, and about 1 or more from a pattern of another direction.
    """
    if min(pixels.shape[:2]) < 4:
        return ()
    ink = pixels - np.array(ground_of(pixels), np.float32)
    strength = np.sqrt((ink**2).mean(axis=2))
    # Scharr's kernel, whose response hardly depends on direction.
    rows = (3 * strength[:-2] + 10 * strength[1:-1] + 3 * strength[2:]) / 16
    columns = (3 * strength[:, :-2] + 10 * strength[:, 1:-1] + 3 * strength[:, 2:]) / 16
    slope = (rows[:, 2:] - rows[:, :-2]) + 1j * (columns[2:] - columns[:-2])
    edges = slope[np.abs(slope) > 2 * LEAST_EDGE]
    if len(edges) < LEAST_EDGE_SHARE * slope.size:
        return ()
    weights = np.abs(edges) ** 2
    turns = edges**2 / weights
    second, fourth = np.average(turns, weights=weights), np.average(turns**2, weights=weights)
    hue = ink.sum(axis=(0, 1))
    hue *= HUE_WEIGHT / max(float(np.linalg.norm(hue)), 1.0)
    amount = 2 * np.sqrt(strength.mean() / 255)
    return tuple(round(float(n), 3) for n in (amount, second.real, second.imag, fourth.real, fourth.imag, *hue))
