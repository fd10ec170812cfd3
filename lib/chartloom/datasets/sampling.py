"""A seeded sample that is as even over its strata as their sizes allow."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b
from typing import TypeVar

Stratum = TypeVar("Stratum")


def lot(seed: int, *identity: object) -> int:
    """A place in the draw that depends on the seed and the thing itself, and not on the order of loading."""
    return int.from_bytes(blake2b("\0".join(map(str, (seed, *identity))).encode(), digest_size=7).digest())


def quotas(sizes: Mapping[Stratum, int], total: int, seed: int) -> dict[Stratum, int]:
    """As if one were drawn from each stratum in turn, so a larger sample holds every smaller one."""
    low, high = 0, max(sizes.values(), default=0)
    while low < high:  # the most full rounds that fit
        rounds = (low + high + 1) // 2
        low, high = (rounds, high) if sum(min(size, rounds) for size in sizes.values()) <= total else (low, rounds - 1)
    shares = {stratum: min(size, low) for stratum, size in sizes.items()}
    unspent = sorted((stratum for stratum, size in sizes.items() if size > low), key=lambda each: lot(seed, each))
    for stratum in unspent[: total - sum(shares.values())]:
        shares[stratum] += 1
    return shares
