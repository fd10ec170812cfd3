from collections import Counter
from itertools import chain, islice

import numpy as np
import pytest

from chartloom.training.batches import Order
from chartloom.training.census import LENGTH, ROW


def places(count):
    lengths = np.random.default_rng(1).integers(100, 2000, count)
    return np.stack([np.arange(count) // 700, np.arange(count), np.zeros(count, int), lengths], axis=1)


def batches(order, steps_done, count):
    return np.stack(list(islice(chain.from_iterable(order.windows(steps_done)), count)))


@pytest.mark.parametrize("count", [3, 64, 9001])
def test_an_epoch_holds_every_example_and_repeats_only_what_fills_the_last_batch(count):
    order = Order(places(count), 8, 16, seed=0)
    for epoch in range(2):
        seen = Counter(batches(order, epoch * order.steps_per_epoch, order.steps_per_epoch)[..., ROW].flat)
        assert (set(seen), seen.total()) == (set(range(count)), -(-count // 8) * 8)


def test_the_step_is_the_data_position():
    order = Order(places(9001), 8, 16, seed=0)
    unbroken = batches(order, 0, 2400)
    for done in (1, 375, 376, 1125, 1126, 2000):
        assert np.array_equal(batches(order, done, 2400 - done), unbroken[done:])
    assert not np.array_equal(unbroken[:1126], unbroken[1126:2252])
    assert not np.array_equal(unbroken, batches(Order(places(9001), 8, 16, seed=1), 0, 2400))


def test_an_example_keeps_its_place_in_the_batch_and_so_its_worker():
    first, second = np.split(batches(Order(places(9000), 8, 16, seed=0), 0, 2250)[..., ROW], 2)
    assert np.array_equal(np.sort(first, axis=0), np.sort(second, axis=0))


def test_batching_by_length_saves_most_of_the_padding():
    def padding(pool):
        lengths = batches(Order(places(4000), 8, pool, seed=0), 0, 500)[..., LENGTH]
        return (lengths.max(axis=1, keepdims=True) - lengths).sum()

    assert padding(16) < padding(1) / 3
