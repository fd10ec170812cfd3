"""Yellowed, stained paper, and the way that ink wears on it."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from chartloom.scene.render import Pixels

_FRESH, _AGED = np.array([247, 240, 220], np.float32), np.array([196, 163, 108], np.float32)
_COARSENESS = 4  # pixels to a cell of the stains


def _clouds(rng: Generator, width: int, height: int, size: float) -> NDArray[np.float32]:
    """Smooth noise whose blots are about `size` pixels across."""
    cells = rng.standard_normal((int(height / size) + 2, int(width / size) + 2), np.float32)
    return np.asarray(cv2.resize(cells, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)


def aged_paper(rng: Generator, width: int, height: int) -> Pixels:
    across, down = width // _COARSENESS, height // _COARSENESS
    age = rng.uniform(0.1, 0.35) + sum(_clouds(rng, across, down, size) * size**0.5 / 170 for size in (90, 25, 6))
    x, y = np.meshgrid(np.linspace(-1, 1, across), np.linspace(-1, 1, down))
    age = (age + rng.uniform(0.15, 0.4) * (x**10 + y**10)).astype(np.float32)
    if rng.random() < 0.4:  # a fold
        age += 0.14 * np.exp(-(((x - rng.uniform(-0.1, 0.1)) * across / 1.5) ** 2)).astype(np.float32)
    foxing = np.zeros_like(age)
    for _ in range(rng.integers(4, 30)):
        centre = int(rng.integers(across)), int(rng.integers(down))
        cv2.circle(foxing, centre, int(rng.exponential(1.2)), float(rng.uniform(0.15, 0.6)), cv2.FILLED)
    age = (age + cv2.GaussianBlur(foxing, (0, 0), 0.9)).clip(0, 1)
    colors = (_FRESH + age[..., None] * (_AGED - _FRESH)).astype(np.uint8)
    return np.asarray(cv2.resize(colors, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)


def worn(rng: Generator, picture: Pixels, paper: Pixels) -> Pixels:
    """Lets the paper show through unevenly, as under a wash, and gives all of it a grain."""
    height, width = picture.shape[:2]
    faded = (0.1 + 0.035 * _clouds(rng, width, height, 40) + 0.03 * _clouds(rng, width, height, 5)).clip(0, 1)
    washed = cv2.blendLinear(paper, picture, faded, 1 - faded)
    grain = cv2.cvtColor((3 * _clouds(rng, width, height, 1.5)).astype(np.float32), cv2.COLOR_GRAY2RGB)
    return np.asarray(cv2.add(washed, grain, dtype=cv2.CV_8U), np.uint8)
