"""The cells behind a chart's references."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from chartloom.documents.office.markup import Node, find_all, is_true, number, plain, relationship_id, setting
from chartloom.documents.office.number_formats import GENERAL
from chartloom.documents.office.package import Package
from chartloom.documents.office.sheets import LAST_COLUMN, LAST_ROW, Sheet, column_number, string_of
from chartloom.errors import InputError

Value = float | str

_REFERENCE = re.compile(r"(?:\[0\])?(?:(?:'((?:[^']|'')+)'|([^'!,()\[\]]*))!)?([^,()!']+)")
_CORNER = re.compile(r"\$?([A-Za-z]{1,3})?\$?(\d{1,7})?")
# Of the formats that a workbook may use by number alone, those that are more than a plain number.
_BUILT_IN_FORMATS = {
    **dict.fromkeys([9, 10], "0%"),
    **dict.fromkeys([14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"),
    **dict.fromkeys([18, 19, 20, 21, 32, 33, 45, 46, 47], "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
}


class Cell(NamedTuple):
    value: Value | None
    format: str = GENERAL
    formula: bool = False


class _Area(NamedTuple):
    sheet: Sheet
    rows: range
    columns: range


class Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._part = package.main_part()
        self._root = package.xml(self._part)
        self._sheets: dict[str, Sheet] = {}
        self._strings: list[str] = []
        links = package.links(self._part)
        self.sheet_parts = [
            (node.get("name", ""), links[key].part if (key := relationship_id(node)) in links else None)
            for node in find_all(self._root, "sheets/sheet")
        ]
        self.from_1904 = is_true(setting(self._root, "workbookPr", attribute="date1904"))
        # Libraries that cannot calculate store 0 for each formula, and ask the application to work them out.
        self.awaits_calculation = is_true(setting(self._root, "calcPr", attribute="fullCalcOnLoad"))

    def sheet(self, part: str) -> Sheet:
        if part not in self._sheets:
            self._sheets[part] = Sheet(self.package, part)
        return self._sheets[part]

    def lines(
        self, formula: str, spend: Callable[[int], None], visible_only: bool, across: bool | None = None
    ) -> Iterator[list[Cell]]:
        """The cells of a reference, one list for each point: a category may take several, outermost first.

        `spend` is told how many cells are about to be read.
        Points run along the longer side, unless `across` says whether they run across the sheet.
        """
        for sheet, rows, columns in self._areas(formula):
            sideways = len(columns) > len(rows) if across is None or 1 in (len(rows), len(columns)) else across
            rows = range(rows.start, sheet.last_row(rows[-1]) + 1)
            spend(len(rows) * len(columns))
            shown = [column for column in columns if not (visible_only and sheet.column_is_hidden(column))]
            lines = (
                [self._cell(sheet, row, column) for column in shown]
                for row in rows
                if shown and not (visible_only and sheet.row_is_hidden(row))
            )
            yield from map(list, zip(*lines, strict=True)) if sideways else lines

    def first_format(self, formula: str) -> str:
        """The number format of a reference's first cell, which is the one that a linked axis takes."""
        sheet, rows, columns = self._areas(formula)[0]
        stored = sheet.cell(rows[0], columns[0])
        return self._formats.get(stored.style, GENERAL) if stored else GENERAL

    def runs_across(self, formula: str) -> bool:
        area = self._areas(formula)[0]
        return len(area.columns) > len(area.rows)

    def _areas(self, formula: str, through_name: bool = False) -> list[_Area]:
        if _REFERENCE.sub("", formula).strip("(), ") or re.search(r"\w\(", re.sub("'[^']*'", "", formula)):
            raise InputError(
                f"its values are not stored, and come from {formula}, which is no plain range of this file"
            )
        areas = []
        for quoted, bare, address in _REFERENCE.findall(formula.lstrip("=")):
            sheet_name = (quoted.replace("''", "'") or bare.strip()).lower()
            named = None if through_name else self._definition(address.strip(), sheet_name)
            areas += self._areas(named, through_name=True) if named else [self._area(sheet_name, address, formula)]
        if not areas:
            raise InputError("its values are not stored, and it names no cells")
        return areas

    def _area(self, sheet_name: str, address: str, formula: str) -> _Area:
        part = next((part for name, part in self.sheet_parts if name.lower() == sheet_name), None)
        corners = address.strip().split(":")
        first, last = _CORNER.fullmatch(corners[0]), _CORNER.fullmatch(corners[-1])
        if not part or not first or not last or (len(corners) == 1 and not all(first.groups())):
            raise InputError(f"its values are not stored, and the cells {formula} are not in the file")
        top, bottom = sorted([int(first[2] or 1), int(last[2] or LAST_ROW)])
        left, right = sorted([column_number(first[1] or "A"), column_number(last[1]) if last[1] else LAST_COLUMN])
        return _Area(self.sheet(part), range(top, bottom + 1), range(left, right + 1))

    def _definition(self, name: str, sheet_name: str) -> str | None:
        return self._definitions.get((name.lower(), sheet_name)) or self._definitions.get((name.lower(), ""))

    @cached_property
    def _definitions(self) -> dict[tuple[str, str], str | None]:
        scopes = {str(index): name.lower() for index, (name, _) in enumerate(self.sheet_parts)}
        return {
            (node.get("name", "").lower(), scopes.get(node.get("localSheetId", ""), "")): node.text
            for node in find_all(self._root, "definedNames/definedName")
        }

    def _cell(self, sheet: Sheet, row: int, column: int) -> Cell:
        stored = sheet.cell(row, column)
        if stored is None:
            return Cell(None)
        if stored.text is None and stored.type != "str":
            return Cell(None, formula=stored.formula)
        value: Value | None
        match stored.type:
            case "n":
                value = number(stored.text)
            case "s":
                value = self._shared_string(int(stored.text or 0))
            case "b":
                value = "TRUE" if is_true(stored.text) else "FALSE"
            case "d":  # strict files spell dates out
                value = plain(stored.text).removesuffix("Z").removesuffix("T00:00:00")
            case _:
                value = plain(stored.text)
        return Cell(value, self._formats.get(stored.style, GENERAL), stored.formula)

    def _shared_string(self, index: int) -> str:
        self._strings += map(string_of, islice(self._string_items, max(index + 1 - len(self._strings), 0)))
        if not 0 <= index < len(self._strings):
            raise InputError("damaged Office file: a cell's text is missing")
        return self._strings[index]

    @cached_property
    def _string_items(self) -> Iterator[Node]:
        part = self.package.linked(self._part, "sharedStrings")
        return self.package.stream(part, "si") if part else iter(())

    @cached_property
    def _formats(self) -> dict[int, str]:
        """Number formats by cell style."""
        part = self.package.linked(self._part, "styles")
        styles = self.package.xml(part) if part else None
        codes = {str(key): code for key, code in _BUILT_IN_FORMATS.items()}
        codes |= {node.get("numFmtId", ""): node.get("formatCode", "") for node in find_all(styles, "numFmts/numFmt")}
        return {
            i: codes.get(node.get("numFmtId", ""), GENERAL) for i, node in enumerate(find_all(styles, "cellXfs/xf"))
        }
