"""Tables as text: a header of series names, and a row for each category."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence

from chartloom.metrics.answers import number_in
from chartloom.metrics.tables import Cell

_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")


def cells_in_csv(text: str) -> list[Cell]:
    return _cells(list(csv.reader(text.splitlines())))


def cells_in_markdown(text: str) -> list[Cell]:
    """Also DePlot's form, which has no rule under the header and may open with a title."""
    lines = (line.strip() for line in text.replace("<0x0A>", "\n").splitlines() if "|" in line)
    kept = (line for line in lines if not _RULE.fullmatch(line) and not line.startswith("TITLE"))
    return _cells([(line[1:-1] if line[0] == line[-1] == "|" else line).split("|") for line in kept])


def as_markdown(cells: Sequence[Cell]) -> str:
    """For people to read. Of several values under one key, each gets a row."""
    names = list(dict.fromkeys(cell.series for cell in cells))
    rows: dict[str, list[dict[str, str]]] = {}
    for cell in cells:
        under = rows.setdefault(cell.x, [])
        if (row := next((row for row in under if cell.series not in row), None)) is None:
            under.append(row := {})
        row[cell.series] = f"{cell.y:.10g}"
    grid = [["", *names], *([x, *(row.get(name, "") for name in names)] for x, under in rows.items() for row in under)]
    return "\n".join(f"| {' | '.join(row)} |" for row in grid) if cells else ""


def _cells(grid: Sequence[Sequence[str]]) -> list[Cell]:
    header, *rows = [[text.strip().strip("*") for text in row] for row in grid] or [[]]
    texts = ((name, row[0], text) for row in rows for name, text in zip(header[1:], row[1:], strict=False))
    return [Cell(name, x, value) for name, x, text in texts if (value := number_in(text)) is not None]
