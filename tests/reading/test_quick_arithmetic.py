"""The reader's own quick routines give what the libraries' slower ones do."""

import cv2
import numpy as np
import pytest

from chartloom.reading.patches import patches_in
from chartloom.reading.quantiles import quantile_of


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("share", [0, 0.1, 0.6, 1])
def test_patches_are_opencvs(connectivity, share):
    mask = (np.random.default_rng(0).random((37, 53)) < share).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    own_labels, own_stats = patches_in(mask, connectivity)
    assert (own_labels.tolist(), own_stats.tolist()) == (labels.tolist(), stats[1:].tolist())


@pytest.mark.parametrize("count", [1, 2, 7, 100])
@pytest.mark.parametrize("share", [0, 0.5, 0.93, 1])
def test_quantiles_are_numpys(count, share):
    samples = np.random.default_rng(count).integers(0, 256, (count, 3), np.uint8)
    assert quantile_of(samples, share) == pytest.approx(np.quantile(samples, share, axis=0))
