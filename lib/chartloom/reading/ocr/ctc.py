"""What a recogniser's steps spell. Class 0 is the blank, which parts like characters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Recognition(NamedTuple):
    text: str
    confidence: float
    places: tuple[float, ...] = ()  # of each character, as a share of the crop's width


NOTHING = Recognition("", 0.0)


def first_steps(best: NDArray[Any]) -> list[int]:
    """Where each character starts, given the likeliest class of each step."""
    steps: list[int] = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1]))).tolist()
    return steps


def spelt(best: NDArray[Any], alphabet: Sequence[str], confidence: float) -> Recognition:
    """Without spaces at its ends."""
    characters = [(character, step) for step in first_steps(best) for character in alphabet[best[step]]]
    inked = [index for index, (character, _) in enumerate(characters) if not character.isspace()]
    if not inked:
        return NOTHING
    text, steps = zip(*characters[inked[0] : inked[-1] + 1], strict=True)
    return Recognition("".join(text), confidence, tuple((step + 0.5) / len(best) for step in steps))


def chance_of(classes: NDArray[Any], chances: NDArray[np.float32]) -> float:
    """That the steps, (steps, classes), spell just these, however they line up. A doubtful blank counts against it."""
    states = np.zeros(2 * len(classes) + 1, int)
    states[1::2] = classes
    may_skip_blank = states[2:] != states[:-2]
    reached = np.zeros(len(states))
    reached[0] = 1
    for step in chances[:, states]:
        before = reached.copy()
        reached[1:] += before[:-1]
        reached[2:] += before[:-2] * may_skip_blank
        reached *= step
    return float(reached[-2:].sum())
