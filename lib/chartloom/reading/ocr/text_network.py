"""A small network that marks the core of each line of text, with its size and angle.

`scripts/networks/train_detector.py` rebuilds the weights from pages that it draws itself.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_suffix(".onnx")
CORE_STRIDE, DETAIL_STRIDE, COARSEST_STRIDE = 2, 4, 16  # pixels to a cell
# The planes of details. A line and its half turn are alike, so the angle is doubled.
LOG_SIZE, COSINE, SINE = range(3)
USUAL_SIZE = 16.0  # pixels to the em, at which LOG_SIZE is 0


def planes_of(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The network's input, (RGB, rows, columns). White is 0, as the layers' padding is."""
    return np.multiply(255 - pixels.transpose(2, 0, 1), np.float32(1 / 128), order="C")
