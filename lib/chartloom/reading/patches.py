"""The connected patches of a mask."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray


def patches_in(mask: NDArray[Any], connectivity: int = 8) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """Each pixel's patch, from 1, and a row for each patch in that order: left, top, width, height and area.

    OpenCV gathers these figures pixel by pixel, which takes several times as long as doing so by runs.
    """
    count, labels = cv2.connectedComponents(mask, connectivity=connectivity)
    height, width = mask.shape
    inked = cv2.copyMakeBorder(mask, 0, 0, 1, 1, cv2.BORDER_CONSTANT, value=0) > 0
    rows, columns = np.divmod(np.flatnonzero(inked[:, 1:] != inked[:, :-1]), width + 1)
    rows, starts, stops = rows[::2], columns[::2], columns[1::2]
    own: Any = labels[rows, starts]
    left, top, right, bottom = (np.full(count, first) for first in (width, height, 0, 0))
    np.minimum.at(left, own, starts)
    np.minimum.at(top, own, rows)
    np.maximum.at(right, own, stops)
    np.maximum.at(bottom, own, rows + 1)
    areas = np.bincount(own, stops - starts, count)
    return labels, np.column_stack([left, top, right - left, bottom - top, areas])[1:].astype(np.int32)
