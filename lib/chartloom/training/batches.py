"""Which examples each step learns from. That follows from the seed alone, so a step's number is the data position.

The examples are cut into windows, which are read one at a time, and each window into as many lanes as a batch has
examples. A batch takes one example from each lane, and each worker owns some lanes. So a batch is the same for any
number of workers, and a picture comes back in every epoch to the worker that has it in its cache.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from chartloom.training.census import EXAMPLE, LENGTH, PART, ROW, Places
from chartloom.training.data import Part, read_rows
from chartloom.training.recipe import Row
from chartloom.training.world import World

_WINDOW_EXAMPLES = 4096

Pick = tuple[Row, int]  # a row, and which of its examples


class Order:
    def __init__(self, places: Places, batch_size: int, length_pool: int, seed: int) -> None:
        self._pool, self._seed = length_pool, seed
        self.steps_per_epoch = -(-len(places) // batch_size)
        ranks = np.random.default_rng(seed).permutation(places[:, PART].max() + 1)
        places = places[np.argsort(ranks[places[:, PART]], kind="stable")]
        filled = np.resize(places, (self.steps_per_epoch * batch_size, 4))  # the first few fill the last batch
        windows = min(self.steps_per_epoch, -(-len(filled) // _WINDOW_EXAMPLES))
        self._windows = [
            window.reshape(batch_size, -1, 4) for window in np.array_split(filled.reshape(-1, batch_size, 4), windows)
        ]

    def windows(self, steps_done: int) -> Iterator[Places]:
        """Each is (steps, batch size, 4). They never end."""
        first_epoch, skipped = divmod(steps_done, self.steps_per_epoch)
        for epoch in count(first_epoch):
            for index in np.random.default_rng([self._seed, epoch]).permutation(len(self._windows)):
                steps = self._windows[index].shape[1]
                if skipped < steps:
                    yield self._dealt(self._windows[index], np.random.default_rng([self._seed, epoch, index]))[skipped:]
                skipped = max(0, skipped - steps)

    def _dealt(self, lanes: Places, random: np.random.Generator) -> Places:
        """Each lane is sorted by length in stretches, so that a batch holds examples of like length."""
        steps = lanes.shape[1]
        lanes = np.stack([random.permutation(lane) for lane in lanes])
        stretch = np.broadcast_to(np.arange(steps) // self._pool, lanes.shape[:2])
        by_length = np.take_along_axis(lanes, np.lexsort((lanes[..., LENGTH], stretch))[..., None], axis=1)
        return by_length.transpose(1, 0, 2)[random.permutation(steps)]


def stream(
    windows: Iterator[Places], parts: Sequence[Part], columns: Sequence[str], world: World
) -> Generator[list[Pick], None, None]:
    """This worker's share of each batch. The next window is read while this one is used."""

    def read_next() -> list[list[Pick]]:
        mine = np.split(next(windows), world.size, axis=1)[world.rank]
        picks, width = fetch(mine.reshape(-1, 4), parts, columns), mine.shape[1]
        return [picks[start : start + width] for start in range(0, len(picks), width)]

    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(read_next)
        while True:
            batches, coming = coming.result(), reader.submit(read_next)
            yield from batches


def fetch(places: Places, parts: Sequence[Part], columns: Sequence[str]) -> list[Pick]:
    rows = {
        (index, number): row
        for index in np.unique(places[:, PART]).tolist()
        for number, row in read_rows(parts[index], columns, np.unique(places[places[:, PART] == index, ROW]))
    }
    return [(rows[place[PART], place[ROW]], place[EXAMPLE]) for place in places.tolist()]
