import numpy as np
import pytest
from scipy.stats import binomtest

from chartloom.metrics.statistics import chance_of_gain, difference, estimate, mean


def counts(rights, questions=1):
    return np.array([(right, questions) for right in rights], float)


@pytest.mark.parametrize(("right", "charts"), [(0, 10), (10, 10), (60, 200)])
def test_independent_answers_get_wilsons_interval(right, charts):
    found = estimate(counts([1] * right + [0] * (charts - right)), mean, (0, 1))
    assert (found.low, found.high) == pytest.approx(binomtest(right, charts).proportion_ci(method="wilson"), abs=0.004)


def test_questions_that_fail_together_count_as_one():
    together, alone = (estimate(counts([0, size] * 20, size), mean, (0, 1)) for size in (10, 1))
    assert (together.low, together.high) == pytest.approx((alone.low, alone.high))


def test_intervals_hold_the_truth_about_as_often_as_they_claim():
    random = np.random.default_rng(1)
    found = [estimate(counts(random.binomial(4, random.beta(3, 1, 30)), 4), mean, (0, 1)) for _ in range(300)]
    assert 0.92 <= np.mean([each.low <= 0.75 <= each.high for each in found]) <= 0.98


def test_the_paired_test_is_mcnemars_where_each_chart_has_one_question():
    first, second = counts([0] * 9 + [1] * 3 + [1] * 50), counts([1] * 9 + [0] * 3 + [1] * 50)
    assert chance_of_gain(first, second, mean) == pytest.approx(
        binomtest(9, 12, alternative="greater").pvalue, abs=0.01
    )
    assert chance_of_gain(second, first, mean) > 0.95
    assert chance_of_gain(first, first, mean) == 1


def test_pairing_finds_a_small_steady_gain_and_a_few_ties_prove_nothing():
    before = np.linspace(0, 0.9, 40)
    gain = difference(counts(before), counts(before + np.tile([0.01, 0.03], 20)), mean, 1)
    assert 0.01 < gain.low < gain.value == pytest.approx(0.02)
    assert difference(counts([1, 0, 1]), counts([1, 0, 1]), mean, 1).high > 0.5
