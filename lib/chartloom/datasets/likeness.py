"""Whether two pictures show the same chart, though one was resized or saved again.

A thumbnail finds the candidates. Charts from one template have all but equal thumbnails, so a match is confirmed by
comparing the pictures everywhere: one other bar, or one other word, parts them.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from chartloom.documents.pictures import Pixels

THUMBNAIL_SIDE = 24
NEAR = 10.0  # grey levels between the thumbnails of candidates, as a root mean square

_SAME_SHAPE = 0.02
_LONGEST_SIDE = 1000  # pixels
_BLUR = 1.5  # pixels; hides what resampling and JPEG do to an edge
_SAME = 40  # levels, in any channel at any place


def thumbnail(pixels: Pixels) -> NDArray[np.float32]:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (THUMBNAIL_SIDE,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32).ravel()


def shows_the_same(first: Pixels, second: Pixels) -> bool:
    return difference(first, second) <= _SAME


def difference(first: Pixels, second: Pixels) -> int:
    (height, width), (other_height, other_width) = sorted((first.shape[:2], second.shape[:2]))
    if abs(width * other_height / (height * other_width) - 1) > _SAME_SHAPE:
        return 255
    scale = min(1, _LONGEST_SIDE / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    one, other = (
        cv2.cvtColor(
            cv2.GaussianBlur(cv2.resize(each, size, interpolation=cv2.INTER_AREA), (0, 0), _BLUR), cv2.COLOR_RGB2YCrCb
        )
        for each in (first, second)
    )
    return int((cv2.absdiff(one, other).reshape(-1, 3).max(axis=0) // (1, 2, 2)).max())  # JPEG keeps colour coarsely
