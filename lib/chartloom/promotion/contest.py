"""A candidate against whichever model is current, and the record of how that ended."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Literal

from chartloom.errors import SetupError
from chartloom.evaluation.cases import PASSING_FAILURES
from chartloom.evaluation.comparison import Comparison
from chartloom.evaluation.page import comparison_page
from chartloom.evaluation.results import Results
from chartloom.evaluation.text import as_text, comparison_text
from chartloom.promotion.gate import Check, Gate
from chartloom.storage import Location
from chartloom.storage.pointer import Pointer, PointerMovedError

FORMAT = 1  # of decision.json
DECISION, SUMMARY, PAGE = "decision.json", "summary.md", "comparison.html"

Outcome = Literal["promoted", "rejected", "current", "rolled_back"]
_HEADINGS: dict[Outcome, str] = {
    "promoted": "Promoted",
    "rejected": "Not promoted",
    "current": "Nothing to promote: the candidate is the current model",
    "rolled_back": "Not promoted: this candidate was rolled back; `chartloom models rollback --to` restores it",
}


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    candidate: str
    incumbent: str
    checks: Sequence[Check] = ()
    comparison: Comparison | None = None

    def summary(self) -> str:
        """In Markdown."""
        blocks = [f"## {_HEADINGS[self.outcome]}"]
        blocks += [f"- Candidate: {as_text(self.candidate)}\n- Against: {as_text(self.incumbent)}"]
        if self.comparison:
            blocks += [
                "\n".join(f"- {'Passed' if c.passed else '**Failed**'}: {as_text(c.finding)}" for c in self.checks)
            ]
            blocks += [f"On {len(self.comparison.first.rows):,} items of {self.comparison.first.charts:,} charts:"]
            blocks += [comparison_text(self.comparison, ("Current", "Candidate"))]
            for role, run in (("current model", self.comparison.first), ("candidate", self.comparison.second)):
                failures = ", ".join(f"{count:,} {failure}" for failure, count in run.failures.items())
                blocks += [f"Failed items of the {role}, which count as wrong: {failures}."] * bool(failures)
        return "\n\n".join(blocks) + "\n"

    def save(self, folder: Location) -> None:
        record: dict[str, object] = {"format_version": FORMAT, "outcome": self.outcome, "candidate": self.candidate}
        record |= {"incumbent": self.incumbent, "checks": [asdict(check) for check in self.checks]}
        if comparison := self.comparison:
            record["evaluations"] = [str(comparison.first.dest), str(comparison.second.dest)]
            (folder / PAGE).write_bytes(comparison_page(comparison).encode(errors="replace"))
        (folder / DECISION).write_bytes(json.dumps(record, indent=2).encode() + b"\n")
        (folder / SUMMARY).write_bytes(self.summary().encode(errors="replace"))


def contest(candidate: str, base: str, pointer: Pointer, gate: Gate, evaluate: Callable[[str], Results]) -> Decision:
    """If the pointer moves meanwhile, the candidate must beat the new model instead."""
    while True:
        history = pointer.history()
        incumbent = history[-1].model if history else base
        if candidate == incumbent:
            return Decision("current", candidate, incumbent)
        if any(revision.action == "rollback" and revision.replaced == candidate for revision in history):
            return Decision("rolled_back", candidate, incumbent)
        comparison = _fair_comparison(evaluate(incumbent), evaluate(candidate))
        checks = gate.checks(comparison)
        if not all(check.passed for check in checks):
            return Decision("rejected", candidate, incumbent, checks, comparison)
        evidence = {
            "reason": "; ".join(check.finding.partition(", and ")[0] for check in checks[:2]),
            "evaluation": str(comparison.second.dest),
            "replaced_evaluation": str(comparison.first.dest),
        }
        with suppress(PointerMovedError):
            pointer.promote(candidate, over=history[-1] if history else base, evidence=evidence)
            return Decision("promoted", candidate, incumbent, checks, comparison)


def _fair_comparison(current: Results, candidate: Results) -> Comparison:
    """A server's failures count as wrong answers, and no model may win by the other's bad luck."""
    for run in (current, candidate):
        if unsettled := sum(run.failures.get(failure, 0) for failure in PASSING_FAILURES):
            raise SetupError(
                f"{run.dest}: a server or the judge failed on {unsettled:,} items; run again to retry them"
            )
    comparison = Comparison.of(current, candidate)
    if comparison.left_out:
        raise SetupError("the held-out set changed while the models were scored; run again")
    return comparison
