"""Two runs on the items that they share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import pyarrow.compute as pc

from chartloom.errors import SetupError
from chartloom.evaluation.figures import FIGURES
from chartloom.evaluation.results import Results, statistic_of
from chartloom.metrics.statistics import Estimate, chance_of_gain, difference


@dataclass(frozen=True)
class Comparison:
    first: Results
    second: Results
    left_out: int = 0  # items that only one run has

    @classmethod
    def of(cls, first: Results, second: Results) -> Comparison:
        protocols = [run.info.settings["protocol"] for run in (first, second)]
        if protocols[0] != protocols[1]:
            raise SetupError(f"the runs were scored by different protocols: {' and '.join(protocols)}")
        pairs = (first, second), (second, first)
        shared = [run.where(pc.field("id").isin(other.rows["id"].unique())) for run, other in pairs]
        if not len(shared[0].rows):
            raise SetupError(f"{first.dest} and {second.dest} have no item in common; use one benchmark for both")
        return cls(
            shared[0], shared[1], sum(len(run.rows) for run in (first, second)) - sum(len(s.rows) for s in shared)
        )

    @property
    def figures(self) -> list[str]:
        """Two judges' scores do not compare."""
        has_one_judge = self.first.info.models.get("judge") == self.second.info.models.get("judge")
        return [
            name for name in self.first.figures if name in self.second.figures and (name != "judge" or has_one_judge)
        ]

    @cached_property
    def changes(self) -> dict[str, Estimate]:
        """The second's figure less the first's."""
        spans = {name: abs(FIGURES[name].best - FIGURES[name].worst) for name in self.figures}
        return {
            name: difference(self.first.counts(name), self.second.counts(name), statistic_of(name), span)
            for name, span in spans.items()
        }

    @cached_property
    def groups(self) -> dict[str, dict[str, Comparison]]:
        """Items are grouped by the first run's labels."""
        return {
            grouping: {name: Comparison.of(group, self.second) for name, group in named.items()}
            for grouping, named in self.first.groups.items()
        }

    def gain(self, figure: str) -> float:
        """Above 0 where the second is better, also for a distance."""
        return FIGURES[figure].sign * self.changes[figure].value

    def p_value(self, figure: str) -> float:
        """Of the second being better."""
        worse, better = (self.first, self.second)[:: FIGURES[figure].sign]
        return chance_of_gain(worse.counts(figure), better.counts(figure), statistic_of(figure))

    def verdict(self, figure: str) -> str:
        change = self.changes[figure]
        return "unclear" if change.low <= 0 <= change.high else "better" if self.gain(figure) > 0 else "worse"
