"""A run's results as figures with intervals: of the whole, of each part and of each chart type."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chartloom.errors import SetupError
from chartloom.evaluation.figures import BLEU, FIGURES
from chartloom.metrics.statistics import LEVEL, Array, Estimate, Statistic, estimate, mean
from chartloom.metrics.summaries import BLEU_COUNTS, check_summary_scorers, corpus_bleu
from chartloom.storage import Location, locate
from chartloom.storage.provenance import RunInfo, load_run_info
from chartloom.storage.tables import read_batches

SCORES = "scores.json"
FORMAT = 1  # of that file
GROUPINGS = ("part", "chart_type")


def statistic_of(figure: str) -> Statistic:
    if figure != BLEU:
        return mean
    check_summary_scorers()
    return lambda sums: np.array([corpus_bleu(row) for row in np.rint(sums).astype(int).tolist()])


@dataclass(frozen=True)
class Results:
    """Holds the scores of every item, and none of the texts."""

    dest: Location
    info: RunInfo
    rows: pa.Table

    @classmethod
    def load(cls, dest: str | Location, *, finished: bool = True) -> Results:
        dest = locate(dest)
        if not (info := load_run_info(dest)) or info.job != "evaluate":
            raise SetupError(f"{dest}: there is no evaluation here; give the --out of `chartloom evaluate`")
        if finished and info.state != "finished":
            raise SetupError(f"{dest}: this evaluation has not finished; run its command again")
        columns = ["id", "picture", "failure", *GROUPINGS, *FIGURES]
        return cls(dest, info, pa.Table.from_batches(list(read_batches(dest, "results", columns))))

    @property
    def model(self) -> str:
        return self.info.models["model"]

    @property
    def figures(self) -> list[str]:
        """The main one first."""
        return [name for name in FIGURES if self.rows[name].null_count < len(self.rows)]

    @property
    def charts(self) -> int:
        return len(self.rows["picture"].unique())

    @property
    def failures(self) -> dict[str, int]:
        return dict(Counter(filter(None, self.rows["failure"].to_pylist())).most_common())

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return {
            name: estimate(self.counts(name), statistic_of(name), (FIGURES[name].worst, FIGURES[name].best))
            for name in self.figures
        }

    @cached_property
    def groups(self) -> dict[str, dict[str, Results]]:
        """By grouping, and then by name."""
        return {
            grouping: {
                name: self.where(pc.field(grouping) == name)
                for name in sorted(filter(None, self.rows[grouping].unique().to_pylist()))
            }
            for grouping in GROUPINGS
        }

    def where(self, condition: pc.Expression) -> Results:
        return replace(self, rows=self.rows.filter(condition))

    def counts(self, figure: str) -> Array:
        """A row for each chart, in the order of their digests."""
        rows = self.rows.select(["picture", figure]).drop_null()
        if figure == BLEU:
            each = pc.list_flatten(rows[figure]).to_numpy().reshape(-1, BLEU_COUNTS)
        else:
            each = np.column_stack([rows[figure].to_numpy(), np.ones(len(rows))])
        charts = pc.index_in(rows["picture"], rows["picture"].unique().sort()).to_numpy()
        return np.column_stack([np.bincount(charts, column) for column in each.T]).astype(np.float64)

    def scores(self) -> dict[str, Any]:
        run = {name: self.info.settings[name] for name in ("benchmark", "protocol")} | {"model": self.model}
        groups = {
            f"by_{grouping}": {name: group._summary() for name, group in named.items()}
            for grouping, named in self.groups.items()
        }
        return {"format_version": FORMAT, **run, "confidence": LEVEL, **self._summary(), **groups}

    def save_scores(self) -> None:
        (self.dest / SCORES).write_bytes(json.dumps(self.scores(), indent=2).encode() + b"\n")

    def _summary(self) -> dict[str, Any]:
        figures = {name: asdict(found) for name, found in self.estimates.items()}
        return {"items": len(self.rows), "charts": self.charts, "failures": self.failures, "figures": figures}
