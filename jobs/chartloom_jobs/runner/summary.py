"""The few lines that end a run."""

from __future__ import annotations

from datetime import timedelta

from chartloom.storage import locate
from chartloom.storage.provenance import RunInfo
from chartloom_jobs.runner.job import Job


def summary(job: Job, info: RunInfo) -> str:
    attempt, dest = info.attempts[-1], locate(job.config.out)
    took = timedelta(seconds=round(attempt.seconds or 0))
    removed = f", {attempt.removed:,} removed" if attempt.removed else ""
    ended = "Finished in" if info.state == "finished" else "Stopped at the token limit after"
    lines = [f"{ended} {took}: {attempt.worked:,} worked on, {attempt.unchanged:,} unchanged{removed}"]
    for table, length in info.counts["rows"].items():
        statuses = ", ".join(f"{count:,} {status}" for status, count in info.counts.get(table, {}).items())
        lines.append(f"  {table}: {length:,}" + (f" ({statuses})" if statuses else ""))
    if tokens := info.counts.get("tokens"):
        lines.append(f"  tokens: {tokens['total']:,}")
    if info.state != "finished":
        lines.append("To go on, run it again with a higher --max-tokens-total, or with none")
    return "\n".join([*lines, f"Tables: {dest}", *(f"Open: {dest / name}" for name in job.extras)])
