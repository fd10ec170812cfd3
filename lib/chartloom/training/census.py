"""One pass over the data before a stage: where each usable example is, and why the others are not used."""

from __future__ import annotations

import json
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chartloom.documents.limits import Limits
from chartloom.documents.pictures import Picture
from chartloom.errors import InputError
from chartloom.storage import Location
from chartloom.training.data import Part, read_rows
from chartloom.training.recipe import Example, Recipe, Row
from chartloom.training.settings import Stage
from chartloom.training.world import World

Places = NDArray[np.int64]  # (examples, 4)
PART, ROW, EXAMPLE, LENGTH = range(4)


@dataclass(frozen=True)
class Census:
    train: Places
    validation: Places
    left_out: dict[str, int]  # by reason

    @property
    def counts(self) -> dict[str, int]:
        return {"train": len(self.train), "validation": len(self.validation)} | self.left_out

    def save(self, file: Location) -> None:
        with file.writing() as stream:
            np.savez_compressed(stream, train=self.train, validation=self.validation, left=json.dumps(self.left_out))

    @classmethod
    def load(cls, file: Location) -> Census:
        saved = np.load(BytesIO(file.read_bytes()))
        return cls(saved["train"], saved["validation"], json.loads(saved["left"].item()))


def take_census(
    recipe: Recipe[Any, Any], stage: Stage, parts: Sequence[Part], world: World, on_row: Callable[[], None]
) -> Census:
    """The workers share the rows, and all get the same result, however many they are."""
    found = {"train": array("q"), "validation": array("q")}
    left_out = Counter[str]()
    for index, part in enumerate(parts):
        share = slice((world.rank + index) % world.size, None, world.size)
        for number, row in read_rows(part, recipe.columns(stage), share):
            on_row()
            try:
                if row["split"] not in found:
                    raise InputError(f"in the split `{row['split']}`")
                examples = _examples(recipe, row, stage)
            except InputError as error:
                left_out[str(error).partition(" (")[0]] += 1
                continue
            for place, example in enumerate(examples):
                if example.length > recipe.settings.max_length:
                    left_out["longer than max_length"] += 1
                else:
                    found[row["split"]].extend((index, number, place, example.length))
    shares = world.collect((found, left_out))
    train, validation = (
        np.unique(np.concatenate([np.array(each[split], np.int64) for each, _ in shares]).reshape(-1, 4), axis=0)
        for split in found
    )
    return Census(train, validation, dict(sorted(sum((each for _, each in shares), Counter[str]()).items())))


def _examples(recipe: Recipe[Any, Any], row: Row, stage: Stage) -> Sequence[Example[Any]]:
    """The picture is decoded now, so that a damaged one cannot end the run later."""
    if "image" in row:
        if not isinstance(row["image"], bytes):
            raise InputError("`image` holds no picture file")
        Picture(row["image"], Limits()).pixels()
    if not (examples := recipe.examples(row, stage)):
        raise InputError("nothing to learn from")
    return examples
