"""How sure a figure is, and whether one run's is better than another's.

Questions about one chart tend to fail together, so the chart is the unit that is resampled. Each chart is a row of
counts, and a figure is a function of the rows' sum: a total over a number for a mean, n-gram counts for BLEU.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Array = NDArray[np.float64]
Statistic = Callable[[Array], Array]  # from rows of sums to the figure of each

LEVEL = 0.95
_RESAMPLES = 2_000
SWAPS = 9_999  # so no p-value is below 0.0001
_CELLS = 2**22  # of the random weights in memory at once
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float


def mean(sums: Array) -> Array:
    return sums[:, 0] / sums[:, 1]


def estimate(counts: Array, statistic: Statistic, bounds: tuple[float, float]) -> Estimate:
    """Wilson's interval, for as many independent trials as would vary like the bootstrap (Korn and Graubard, 1998).

    The bootstrap's own percentiles would claim certainty where a few charts are all right or all wrong.
    """
    least, span, charts = min(bounds), abs(bounds[1] - bounds[0]), len(counts)
    value = _of_all(counts, statistic)
    share = min(max((value - least) / span, 0), 1)
    trials, z = float(charts), float(ndtri(0.5 + LEVEL / 2))
    if (deviation := _deviation(lambda weights: statistic(weights @ counts), charts) / span) > _ROUNDING:
        trials = max(share * (1 - share) / (deviation * _t(charts) / z) ** 2, 1)
    middle = (share + z**2 / (2 * trials)) / (1 + z**2 / trials)
    reach = z * sqrt(share * (1 - share) / trials + z**2 / (4 * trials**2)) / (1 + z**2 / trials)
    return Estimate(value, least + span * max(middle - reach, 0), least + span * min(middle + reach, 1))


def difference(first: Array, second: Array, statistic: Statistic, span: float) -> Estimate:
    """The second less the first, with the same charts in the same rows. `span` is the figure's whole range."""
    value, charts = _of_all(second, statistic) - _of_all(first, statistic), len(first)
    deviation = _deviation(lambda weights: statistic(weights @ second) - statistic(weights @ first), charts)
    # Where every chart gave the same difference, this share of all charts could still give another.
    unseen = 1 - (1 - LEVEL) ** (1 / charts)
    reach = deviation * _t(charts) if deviation > _ROUNDING else span * unseen
    return Estimate(value, max(value - reach, -span), min(value + reach, span))


def chance_of_gain(first: Array, second: Array, statistic: Statistic) -> float:
    """The one-sided p-value of the second's lead: how often swapping the runs chart by chart gives as large a one."""
    change, sums = second - first, (first.sum(axis=0), second.sum(axis=0))
    lead, as_large = _of_all(second, statistic) - _of_all(first, statistic), 0
    change = change[change.any(axis=1)]
    random = np.random.default_rng(0)
    for size in _batches(SWAPS, len(change)):
        moved = random.integers(0, 2, (size, len(change)), np.int8) @ change
        as_large += int((statistic(sums[1] - moved) - statistic(sums[0] + moved) >= lead - _ROUNDING).sum())
    return (1 + as_large) / (1 + SWAPS)


def _of_all(counts: Array, statistic: Statistic) -> float:
    return float(statistic(counts.sum(axis=0, keepdims=True))[0])


def _deviation(of_weights: Callable[[Array], Array], charts: int) -> float:
    if charts < 2:
        return 0.0
    random, values = np.random.default_rng(0), []
    for size in _batches(_RESAMPLES, charts):
        drawn = random.integers(0, charts, (size, charts)) + charts * np.arange(size)[:, None]
        values.append(of_weights(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(size, -1).astype(float)))
    return float(np.concatenate(values).std(ddof=1)) * sqrt(charts / (charts - 1))


def _t(charts: int) -> float:
    return float(stdtrit(charts - 1, 0.5 + LEVEL / 2))


def _batches(total: int, charts: int) -> Iterator[int]:
    size = max(1, _CELLS // max(charts, 1))
    return (min(size, total - start) for start in range(0, total, size))
