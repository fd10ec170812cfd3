"""One worksheet's cells and grid, parsed only as far down as anything asks."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from chartloom.documents.office.markup import Node, is_true, name_of, number, rich_text
from chartloom.documents.office.package import Package
from chartloom.errors import InputError

LAST_COLUMN, LAST_ROW = 16_384, 1_048_576
_POINTS_PER_CHARACTER = 5.25  # a column's width counts digits of the default font, 7 pixels each
_DEFAULT_WIDTH, _DEFAULT_HEIGHT = 48.0, 15.0  # points


class StoredCell(NamedTuple):
    text: str | None
    type: str  # "n" for a number, "s" for an index into the shared strings
    style: int
    formula: bool


class _Columns(NamedTuple):
    first: int
    last: int
    width: float  # points; 0 where hidden


class Sheet:
    """Rows and columns count from 1."""

    def __init__(self, package: Package, part: str) -> None:
        self._nodes: Iterator[Node] = package.stream(part, "sheetFormatPr", "col", "row", "sheetData")
        self._failure: InputError | None = None
        self._reached = 0
        self._finished = False
        self._rows: list[int] = []
        self._cells: dict[int, dict[int, StoredCell]] = {}
        self._heights: dict[int, float] = {}
        self._columns: list[_Columns] = []
        self._width, self._height = _DEFAULT_WIDTH, _DEFAULT_HEIGHT

    def cell(self, row: int, column: int) -> StoredCell | None:
        self._reach(row)
        return self._cells.get(row, {}).get(column)

    def last_row(self, at_most: int) -> int:
        """The last row in use, so that a reference to a whole column costs only what is there."""
        self._reach(at_most)
        used = bisect_right(self._rows, at_most)
        return self._rows[used - 1] if used else 0

    def row_is_hidden(self, row: int) -> bool:
        self._reach(row)
        return self._heights.get(row) == 0

    def column_is_hidden(self, column: int) -> bool:
        self._reach(1)
        return any(first <= column <= last and width == 0 for first, last, width in self._columns)

    def corner(self, row: int, column: int) -> tuple[float, float]:
        """A cell's top left corner, in points."""
        self._reach(row)
        wider = sum(
            (width - self._width) * max(min(last + 1, column) - first, 0) for first, last, width in self._columns
        )
        taller = sum(height - self._height for above, height in self._heights.items() if above < row)
        return (column - 1) * self._width + wider, (row - 1) * self._height + taller

    def _reach(self, row: int) -> None:
        while self._reached < row and not self._finished:
            if self._failure:  # a stream that has failed looks finished, which would pass for empty cells
                raise self._failure
            try:
                self._take(next(self._nodes, None))
            except InputError as error:
                self._failure = error
                raise

    def _take(self, node: Node | None) -> None:
        if node is None or name_of(node) == "sheetData":
            self._finished = True
            return
        if len(self._rows) >= LAST_ROW or len(self._columns) > LAST_COLUMN:
            raise InputError("damaged Office file: a sheet has more rows or columns than a sheet can")
        hidden = is_true(node.get("hidden"))
        match name_of(node):
            case "sheetFormatPr":
                self._height = number(node.get("defaultRowHeight")) or self._height
                self._width = (number(node.get("defaultColWidth")) or 0) * _POINTS_PER_CHARACTER or self._width
            case "col":
                width = (number(node.get("width")) or 0) * _POINTS_PER_CHARACTER or self._width
                self._columns.append(
                    _Columns(int(node.get("min", "1")), int(node.get("max", "1")), width * (not hidden))
                )
            case _:
                self._reached = int(node.get("r") or self._reached + 1)
                self._rows.append(self._reached)
                self._cells[self._reached] = _cells_of(node)
                if hidden or node.get("ht"):
                    self._heights[self._reached] = 0 if hidden else number(node.get("ht")) or self._height


def _cells_of(row: Node) -> dict[int, StoredCell]:
    cells = {}
    column = 0
    for cell in row:
        address = cell.get("r")
        column = column_number(address.rstrip("0123456789")) if address else column + 1
        text, formula = None, False
        for child in cell:
            name = name_of(child)
            formula = formula or name == "f"
            text = child.text if name == "v" else string_of(child) if name == "is" else text
        if text is not None or formula:
            cells[column] = StoredCell(text, cell.get("t", "n"), int(cell.get("s") or 0), formula)
    return cells


def string_of(item: Node) -> str:
    for reading_aid in list(item.iter("{*}rPh")):  # furigana, which the cell does not show
        reading_aid.clear()
    return rich_text(item)


@lru_cache(maxsize=LAST_COLUMN)
def column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise InputError(f"damaged Office file: {letters[:20]!r} is not a column")
    return sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(reversed(letters.upper())))
