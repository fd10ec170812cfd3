"""Quantiles of small arrays. NumPy's own give the same, and spend far longer on their options than on the sorting."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def quantile_of(samples: ArrayLike, share: float) -> NDArray[Any]:
    """Along the first axis, which must not be empty."""
    samples = np.asarray(samples)
    ordered = np.sort(samples, axis=0, kind="stable" if samples.itemsize == 1 else None)  # bytes sort by radix
    below, beyond = divmod(share * (len(ordered) - 1), 1)
    low, high = (ordered[index].astype(float) for index in (int(below), int(below) + (beyond > 0)))
    return np.asarray(low + (high - low) * beyond)


def median_of(samples: ArrayLike) -> NDArray[Any]:
    return quantile_of(samples, 0.5)
