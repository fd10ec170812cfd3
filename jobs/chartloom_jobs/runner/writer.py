"""Gathers outcomes into parts. Only the driver writes, so no worker of a killed run can add rows to the next."""

from __future__ import annotations

import time
from collections import Counter, defaultdict

import pyarrow as pa

from chartloom.errors import SetupError
from chartloom.storage.ledger import PART_BYTES, Ledger, Record
from chartloom_jobs.runner.job import Outcome

# A kill loses the work since the last part: a twentieth of the time so far, within these bounds.
_SHARE_AT_RISK = 0.05
_MIN_SECONDS, _MAX_SECONDS = 1.0, 60.0
_MAX_PART_ITEMS = 20_000
_MAX_UNREACHABLE = 1_000


class Writer:
    def __init__(self, ledger: Ledger, settings: str, code: str, calls_at_risk: int) -> None:
        """Model calls cost money, so a part is also due as soon as `calls_at_risk` of them are unsaved."""
        self.statuses: Counter[str] = Counter()
        self._ledger, self._settings, self._code = ledger, settings, code
        self._outcomes: list[Outcome] = []
        self._size = self._calls = 0
        self._calls_at_risk = calls_at_risk
        self._has_reached = False
        self._started = self._saved = time.monotonic()

    def add(self, outcomes: list[Outcome]) -> None:
        """Call often, even with none: it saves whenever that is due."""
        for outcome in outcomes:
            self.statuses[outcome.status] += 1
            self._size += sum(rows.get_total_buffer_size() for rows in outcome.tables.values())
            self._calls += outcome.calls
            self._has_reached |= not outcome.unreachable
        self._outcomes += outcomes
        if not self._has_reached and len(self._outcomes) >= _MAX_UNREACHABLE:
            raise self._nothing_reachable()
        now = time.monotonic()
        interval = min(max((now - self._started) * _SHARE_AT_RISK, _MIN_SECONDS), _MAX_SECONDS)
        is_full = self._size > PART_BYTES or len(self._outcomes) > _MAX_PART_ITEMS
        if is_full or now - self._saved > interval or self._calls >= self._calls_at_risk:
            self.save()

    def save(self) -> None:
        """Inputs that could not be fetched are held back until one could, since the set-up may be at fault."""
        if not self._outcomes or not self._has_reached:
            return
        records: dict[str, Record] = {}
        tables: dict[str, list[pa.Table]] = defaultdict(list)
        for outcome in self._outcomes:
            item = outcome.task.item
            before = self._ledger.records.get(item.key)
            tokens = outcome.tokens + (before.tokens if before and before.settings == self._settings else 0)
            records[item.key] = Record(item.version, outcome.digest, outcome.status, self._settings, self._code, tokens)
            for name, rows in outcome.tables.items():
                tables[name].append(rows)
        self._ledger.commit(records, tables)
        self._outcomes, self._size, self._calls, self._saved = [], 0, 0, time.monotonic()

    def finish(self) -> None:
        if self._outcomes and not self._has_reached and not self._ledger.records:
            raise self._nothing_reachable()
        self._has_reached = True
        self.save()

    def _nothing_reachable(self) -> SetupError:
        first = self._outcomes[0]
        return SetupError(
            f"the workers could open none of the {len(self._outcomes):,} inputs that they tried; "
            f"{first.task.item.key}: {first.reason}"
        )
