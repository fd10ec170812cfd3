"""The names in a run's folder that are Chartloom's. No other file there is ever changed or deleted."""

from __future__ import annotations

import re

from chartloom.storage.local import DRAFT_NAME

RUN_FILE = "run.json"
REPORT = "report.html"
STATE = "_chartloom"
LEDGER = f"{STATE}/ledger"
LEASES = f"{STATE}/lease"
LOG = f"{STATE}/ray.log"
PART_NAME = re.compile(r"chartloom-(\d{10})-[0-9a-f]{8}\.parquet")
EMPTY_PART = "chartloom-empty.parquet"  # keeps the columns of a table that has no rows


def is_run_file(path: str) -> bool:
    """Whether a path, relative to the run's folder, is one that a run writes."""
    name = path.rpartition("/")[2]
    if path in (RUN_FILE, REPORT) or path.startswith(f"{STATE}/") or name == EMPTY_PART:
        return True
    return bool(PART_NAME.fullmatch(name) or DRAFT_NAME.fullmatch(name))
