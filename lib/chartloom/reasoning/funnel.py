"""What became of a distillation's questions, counted from its tables."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from chartloom.reasoning.tables import COSTS
from chartloom.storage import Location
from chartloom.storage.tables import open_part, table_parts

STAGES = ("load", "duplicate", "image", "exclude", "code", "teacher", "trace", "answer", "code_talk")

_DETAIL = re.compile(r"(?<!malformed)[:;].*", re.DOTALL)
_WITH_CAUSES = ("code", "teacher", "trace")  # the other stages have one cause, or begin with a path


@dataclass
class Funnel:
    loaded: int
    not_sampled: int
    rejected: Counter[str] = field(default_factory=Counter)  # by stage
    causes: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    kept: Counter[tuple[str, str]] = field(default_factory=Counter)  # by reasoning type and chart type
    splits: Counter[str] = field(default_factory=Counter)  # of those kept
    rewritten: int = 0
    pictures: Counter[str] = field(default_factory=Counter)  # verified, unverified and without code
    costs: Counter[str] = field(default_factory=Counter)

    @property
    def waiting(self) -> int:
        """Sampled, and not yet worked on."""
        return max(0, self.loaded - self.not_sampled - self.rejected.total() - self.kept.total())

    def counts(self) -> dict[str, dict[str, int]]:
        questions = {"loaded": self.loaded, "not_sampled": self.not_sampled, "waiting": self.waiting}
        return {
            "questions": questions | {"rejected": self.rejected.total(), "kept": self.kept.total()},
            "rejected": {stage: self.rejected[stage] for stage in STAGES if self.rejected[stage]},
            "pictures": dict(self.pictures),
            "costs": dict(self.costs),
        }


def count_funnel(dest: Location, loaded: int, not_sampled: int) -> Funnel:
    funnel = Funnel(loaded, not_sampled)
    for row in _rows(dest, "rejected", "stage", "reason"):
        funnel.rejected[row["stage"]] += 1
        if row["stage"] in _WITH_CAUSES:
            funnel.causes[row["stage"]][re.sub(r"\d[\d,.]*", "N", _DETAIL.sub("", row["reason"]))[:80]] += 1
    for row in _rows(dest, "pictures", "code_verified", "kept", *COSTS):
        funnel.pictures[{True: "verified", False: "unverified", None: "without code"}[row["code_verified"]]] += 1
        funnel.costs.update({cost: row[cost] for cost in COSTS})
        for sample in row["kept"]:
            funnel.kept[sample["reasoning_type"], sample["chart_type"]] += 1
            funnel.splits[sample["split"]] += 1
            funnel.rewritten += sample["rewritten"]
    return funnel


def kept_ids(dest: Location) -> Iterator[str]:
    return (sample["id"] for row in _rows(dest, "pictures", "kept") for sample in row["kept"])


def _rows(dest: Location, table: str, *columns: str) -> Iterator[dict[str, Any]]:
    for part in table_parts(dest, table):
        for batch in open_part(part).iter_batches(columns=columns):
            yield from batch.to_pylist()
