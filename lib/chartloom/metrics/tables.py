"""Chart to table: RMS-F1, the relative mapping similarity of DePlot (Liu et al., 2023)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from chartloom.chart import Chart

_KEY_LIMIT = 0.5  # a normalised edit distance
_VALUE_LIMIT = 0.1  # a relative error
_TIE_BREAK = 1e-9  # entries under equal keys, such as a scatter's points at one x, are paired by their values


class Cell(NamedTuple):
    series: str
    x: str
    y: float


def cells_of(table: Chart | Iterable[Mapping[str, Any]]) -> list[Cell]:
    """Of a Chart, or of a factory's `table` column: rows of `series`, `x` and `y`."""
    if isinstance(table, Chart):
        return [Cell(series.name, point.x, point.y) for series in table.series for point in series.points]
    return [Cell(str(row.get("series") or ""), str(row["x"]), float(row["y"])) for row in table]


def table_score(read: Sequence[Cell], true: Sequence[Cell]) -> float:
    """From 0 to 1; missing and extra cells both cost. Series names count only where the true table has some."""
    if not read or not true:
        return 0.0
    values = _value_similarities(np.array([cell.y for cell in read]), np.array([cell.y for cell in true]))
    if any(cell.series for cell in true):
        layouts = [[_key(cell.x, cell.series) for cell in read], [_key(cell.series, cell.x) for cell in read]]
    else:
        layouts = [[_key(cell.x) for cell in read], [_key(cell.series) for cell in read]]
    true_keys = [_key(cell.x, cell.series) for cell in true]
    return 2 * max(_matched(keys, true_keys, values) for keys in layouts) / (len(read) + len(true))


def _key(*headers: str) -> str:
    return " ".join(" ".join(headers).lower().split())


def _value_similarities(read: NDArray[np.float64], true: NDArray[np.float64]) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        errors = np.where(read[:, None] == true, 0, np.abs(read[:, None] - true) / np.abs(true))
    return np.where(errors < _VALUE_LIMIT, 1 - errors, 0)


def _matched(keys: Sequence[str], true_keys: Sequence[str], values: NDArray[np.float64]) -> float:
    distances = cdist(keys, true_keys, scorer=Levenshtein.normalized_distance, dtype=np.float64)
    similarities = np.where(distances < _KEY_LIMIT, 1 - distances, 0)
    pairs = linear_sum_assignment(similarities * (1 + _TIE_BREAK * values), maximize=True)
    return float((similarities * values)[pairs].sum())
