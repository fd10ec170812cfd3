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
    lines = [f"Finished in {took}: {attempt.worked:,} worked on, {attempt.unchanged:,} unchanged{removed}"]
    for table, length in info.counts["rows"].items():
        statuses = ", ".join(f"{count:,} {status}" for status, count in info.counts.get(table, {}).items())
        lines.append(f"  {table}: {length:,}" + (f" ({statuses})" if statuses else ""))
    return "\n".join([*lines, f"Tables: {dest}", *(f"Open: {dest / name}" for name in job.extras)])
