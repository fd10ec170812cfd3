"""One HTML file for a run, or for two side by side: the figures, and the items behind them."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Collection, Sequence
from importlib.resources import files
from typing import Any

import jinja2
import pyarrow as pa
import pyarrow.compute as pc

from chartloom.evaluation.comparison import Comparison
from chartloom.evaluation.figures import BLEU, FIGURES
from chartloom.evaluation.results import Results
from chartloom.evaluation.text import interval
from chartloom.storage import Location
from chartloom.storage.tables import read_batches

_SHOWN = 20  # items in each list


def run_page(results: Results) -> str:
    figure = _per_item(results.figures)
    worth, best = _worth(results, figure), FIGURES[figure].sign * FIGURES[figure].best
    lowest = sorted((item for item in worth if worth[item] < best), key=lambda item: (worth[item], item))
    return _page([results], None, figure, {"Lowest scores": lowest})


def comparison_page(comparison: Comparison) -> str:
    runs, figure = [comparison.first, comparison.second], _per_item(comparison.figures)
    before, after = (_worth(run, figure) for run in runs)
    gains = sorted((after[item] - before[item], item) for item in before)
    lists = {
        "Worse in B": [item for gain, item in gains if gain < 0],
        "Better in B": [item for gain, item in reversed(gains) if gain > 0],
    }
    return _page(runs, comparison, figure, lists)


def _per_item(figures: Sequence[str]) -> str:
    return next(name for name in figures if name != BLEU)


def _worth(results: Results, figure: str) -> dict[str, float]:
    rows = results.rows.select(["id", figure]).drop_null()
    return dict(zip(rows["id"].to_pylist(), pc.multiply(rows[figure], FIGURES[figure].sign).to_pylist(), strict=True))


def _page(runs: Sequence[Results], comparison: Comparison | None, figure: str, lists: dict[str, list[str]]) -> str:
    shown = {item for items in lists.values() for item in items[:_SHOWN]}
    rows = [_rows(run.dest, "results", "id", shown) for run in runs]
    pictures = _rows(runs[0].dest, "pictures", "picture", {row["picture"] for row in rows[0].values()})
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"interval": interval, "base64": lambda data: b64encode(data).decode()}
    return environment.from_string((files(__package__) / "page.html").read_text("utf-8")).render(
        runs=runs,
        comparison=comparison,
        whole=comparison or runs[0],
        figures=FIGURES,
        figure=figure,
        lists=lists,
        most=_SHOWN,
        rows=rows,
        pictures=pictures,
    )


def _rows(dest: Location, table: str, key: str, wanted: Collection[str]) -> dict[str, dict[str, Any]]:
    keys = pa.array(wanted, pa.string())
    batches = read_batches(dest, table) if wanted else ()
    return {row[key]: row for batch in batches for row in batch.filter(pc.is_in(batch[key], keys)).to_pylist()}
