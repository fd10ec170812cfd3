"""What the factories' jobs share: numbered items, the fonts, and rows as outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from chartloom.errors import SetupError
from chartloom.rendering import Renderer
from chartloom.rendering.fonts import has_font
from chartloom.storage import Location
from chartloom.storage.tables import read_batches
from chartloom.synthesis.card import Card, write_card
from chartloom.synthesis.dataset import Made
from chartloom_jobs.runner.job import Counts, Item, Outcome, Status, Task
from chartloom_jobs.runner.progress import notify

Schemas = Mapping[str, pa.Schema]


def numbered_items(count: int, dest: Location) -> Iterator[Item]:
    """A sample does not depend on the count, so a larger one only adds to what is there."""
    return (Item(str(index), "", index) for index in range(count))


def missing_fonts(packages: Mapping[str, str]) -> list[str]:
    """Of families, given with their Debian packages, those that this machine lacks. It tells the user."""
    missing = sorted(family for family in packages if not has_font(family))
    if missing:
        wanted = " ".join(sorted({packages[family] for family in missing}))
        notify(f"Going without the fonts {', '.join(missing)}; for the full variety, install {wanted}")
    return missing


def outcome_of(task: Task, made: Made, schemas: Schemas, status: Status | None = None) -> Outcome:
    """By default, an item has failed where it gave no sample."""
    tables = {
        name: pa.Table.from_pylist([row | {"input": task.item.key} for row in getattr(made, name)], schema)
        for name, schema in schemas.items()
    }
    status = status or ("done" if made.samples else "failed")
    reason = "" if status == "done" or not made.rejected else "{rule}: {reason}".format_map(made.rejected[-1])
    return Outcome(task, status, reason, tables, calls=made.calls, tokens=made.tokens)


class DrawSamples:
    """Keeps one browser warm, and has `make` turn each batch of indices into rows with it."""

    def __init__(
        self, make: Callable[[Sequence[int], Renderer], list[Made]], schemas: Schemas, fonts: Sequence[str]
    ) -> None:
        require_fonts(fonts)
        self._make, self._schemas, self._renderer = make, schemas, Renderer()

    def __call__(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        for task, made in zip(tasks, self._make([task.item.value for task in tasks], self._renderer), strict=True):
            yield outcome_of(task, made, self._schemas)


def require_fonts(families: Sequence[str]) -> None:
    if lacking := [family for family in families if not has_font(family)]:
        raise SetupError(f"a worker lacks the fonts {', '.join(lacking)}, which the machine that began the job has")


def finish_with_pass_rate(dest: Location, card: Card) -> Counts:
    kept, dropped = (sum(map(len, read_batches(dest, table, ["input"]))) for table in ("samples", "rejected"))
    rate = f"{kept / max(kept + dropped, 1):.1%} of the {kept + dropped:,} charts that were tried"
    return write_card(dest, replace(card, facts={**card.facts, "Passed the filter": rate}))
