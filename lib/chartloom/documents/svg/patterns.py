"""What a pattern looks like on the page."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.documents.drawing.matrix import Matrix, magnification
from chartloom.scene import Scene
from chartloom.scene.render import render

SAMPLE_PIXELS = 192


def repeated(tile: Scene, matrix: Matrix) -> NDArray[np.uint8]:
    """A patch of the tile, repeated and turned by `matrix`, at about two pixels to the unit."""
    longer = max(tile.box.width, tile.box.height)
    pixels = render(tile, min(max(2 * longer, 16), SAMPLE_PIXELS) / longer)
    turn = np.array([(matrix[0], matrix[2], 0), (matrix[1], matrix[3], 0)]) / (magnification(matrix) or 1)
    return np.asarray(cv2.warpAffine(pixels, turn, (SAMPLE_PIXELS, SAMPLE_PIXELS), borderMode=cv2.BORDER_WRAP))
