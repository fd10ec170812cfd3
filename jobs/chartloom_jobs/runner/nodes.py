"""The nodes of a cluster: those that are up, and those that it says it will have."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from chartloom.errors import SetupError


@dataclass(frozen=True)
class Node:
    cpus: float = 0
    gpus: float = 0
    labels: Mapping[str, str] = field(default_factory=dict)
    count: int = 1  # of nodes like this


def live_nodes() -> dict[str, Node]:
    """By Ray's id."""
    import ray

    return {
        node["NodeID"]: Node(node["Resources"].get("CPU", 0), node["Resources"].get("GPU", 0), node["Labels"])
        for node in ray.nodes()  # type: ignore[no-untyped-call]
        if node["Alive"]
    }


def promised_nodes() -> list[Node]:
    """The workers at full size, which the Helm chart puts in CHARTLOOM_NODES. Some may not have started yet."""
    try:
        return TypeAdapter(list[Node]).validate_json(os.environ.get("CHARTLOOM_NODES") or "[]")
    except ValidationError:
        raise SetupError('CHARTLOOM_NODES must be JSON such as [{"count": 2, "cpus": 8, "gpus": 1}]') from None
