"""Compares points and curves where x is a number line, in shares of the two axes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chartloom.chart import Axis
from chartloom.reading.marks.traces import Trace
from chartloom.reading.verify.tolerance import OF_AXIS, Tolerance
from chartloom.scene import Coordinates

_FAR = 50.0  # axis lengths
_STEPS = 4000  # points in which a curve is followed, beside its own


class Plane:
    def __init__(self, trace: Trace, x_axis: Axis, tolerance: Tolerance) -> None:
        xs = [*(datum.x_value or 0.0 for datum in trace.data), *(x_axis.limits or ())]
        self._is_log = x_axis.scale == "log" and min(xs) > 0, tolerance.is_log
        self._spans = float(np.ptp(np.log10(xs) if self._is_log[0] else xs)) or 1.0, tolerance.span
        self._origin: Coordinates | float = 0.0
        self._origin = self.place([(xs[0], trace.data[0].measured)], clip=False)

    def place(self, values: Sequence[tuple[float | None, float]], clip: bool = True) -> Coordinates:
        """A value that has no place, or an absurd one, is put far outside."""
        points = np.array(values, float).reshape(-1, 2)
        with np.errstate(all="ignore"):
            points = np.where(self._is_log, np.log10(points), points) / self._spans - self._origin
        return np.nan_to_num(points, nan=_FAR).clip(-_FAR, _FAR) if clip else points


def near_pairs(first: Coordinates, second: Coordinates, reach: float) -> list[tuple[int, int]]:
    """As many one-to-one pairs within `reach` as there can be, the nearest where there is a choice."""
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching
    from scipy.spatial import KDTree

    distances, columns = KDTree(second).query(first, k=list(range(1, 17)), p=np.inf, distance_upper_bound=reach)
    rows, ranks = np.nonzero(np.isfinite(distances))
    costs = csr_array((1 + distances[rows, ranks], (rows, columns[rows, ranks])), (len(first), len(second)))
    alone = 10 * eye_array(len(first))  # so that a full matching exists
    pairs = zip(*min_weight_full_bipartite_matching(hstack([costs, alone], "csr")), strict=True)
    return [(int(row), int(column)) for row, column in pairs if column < len(second)]


def off_curve(points: Coordinates, curve: Coordinates) -> NDArray[np.bool_]:
    """Which points are not on the line that joins those of `curve` from left to right."""
    from scipy.spatial import KDTree

    curve = curve[np.argsort(curve[:, 0], kind="stable")]
    run = np.concatenate([[0], np.hypot(*np.diff(curve, axis=0).T).cumsum()])
    steps = np.union1d(run, np.linspace(0, run[-1], _STEPS))
    followed = np.column_stack([np.interp(steps, run, curve[:, dim]) for dim in (0, 1)])
    distances: NDArray[np.float64] = KDTree(followed).query(points)[0]
    return distances > OF_AXIS
